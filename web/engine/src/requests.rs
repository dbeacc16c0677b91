//! The page's requests. Each is a line of JSON, and a file to be read follows it. Each answer is
//! posted as `{"news":..}`, and a refusal as `{"error":..}`. `requests.ts` has their types.

use outflank::formats::PlayerFilter;
use outflank::openings::{Drill, DrillMemory};
use outflank::review::{Judgement, Overview};
use outflank::{Elo, Game, Move, Position};
use serde::Deserialize;
use serde_json::{Value, json};

use crate::games::{self, Moves};
use crate::searches::{self, Attempt, Limit, Settings};
use crate::studies::{self, Edit};
use crate::{Outcome, host, openings};

#[derive(Deserialize)]
#[serde(rename_all = "lowercase")]
enum Request {
    Replay { game: Moves },
    Entry { record: String },
    Tree { record: String },
    Edit { record: String, path: Vec<Move>, edit: Edit },
    Write { record: String, formats: Vec<String> },
    Read {},
    Ratings {},
    Analyse { position: Position, settings: Settings, limit: Limit },
    Choose { position: Position, settings: Settings },
    Review { game: Moves, before: usize, given: usize, settings: Settings },
    Overview { judgements: Vec<Judgement> },
    Puzzle { mistake: Judgement, settings: Settings },
    Answer(Box<Attempt>),
    Opening { seed: usize },
    Names {},
    Book {},
    Count { records: Vec<String>, is_first: bool },
    Continuations { position: Position, filter: PlayerFilter },
    Progress { drill: Drill, memory: Option<DrillMemory> },
    Drill { drill: Drill, memory: Option<DrillMemory>, answer: Option<(Game, Move)>, seed: u64 },
}

pub(crate) fn answer_input() {
    if let Err(cause) = answer(&host::input()) {
        host::post(&json!({ "error": cause.to_string() }).to_string());
    }
}

fn answer(input: &[u8]) -> Outcome {
    let mut parts = input.splitn(2, |&byte| byte == b'\n');
    let (request, file) = (parts.next().unwrap_or_default(), parts.next().unwrap_or_default());
    let tell = |news: Value| host::post(&format!("{{\"news\":{news}}}"));
    tell(match serde_json::from_slice(request)? {
        Request::Replay { game } => games::replay(&game.played()?),
        Request::Entry { record } => games::entry(&record.parse()?),
        Request::Tree { record } => studies::tree(record.parse()?),
        Request::Edit { record, path, edit } => studies::edit(record.parse()?, &path, edit)?,
        Request::Write { record, formats } => games::write(&record.parse()?, &formats)?,
        Request::Read {} => return games::read(file, tell),
        Request::Ratings {} => Elo::highest().number().into(),
        Request::Analyse { position, settings, limit } => {
            searches::analyse(position, &settings, limit, tell)?
        }
        Request::Choose { position, settings } => searches::choose(position, &settings)?,
        Request::Review { game, before, given, settings } => {
            searches::review(game.played()?, before, given, &settings)?
        }
        Request::Overview { judgements } => json!(Overview::of(&judgements)),
        Request::Puzzle { mistake, settings } => searches::puzzle(&mistake, &settings)?,
        Request::Answer(attempt) => searches::answer(&attempt)?,
        Request::Opening { seed } => openings::even(seed)?,
        Request::Names {} => openings::names(),
        Request::Book {} => openings::set_book(file).map(|()| Value::Null)?,
        Request::Count { records, is_first } => {
            openings::count(&records, is_first);
            Value::Null
        }
        Request::Continuations { position, filter } => openings::continuations(position, &filter),
        Request::Progress { drill, memory } => {
            openings::progress(&drill, &memory.unwrap_or_default())
        }
        Request::Drill { drill, memory, answer, seed } => {
            openings::drill(&drill, memory.unwrap_or_default(), answer, seed)?
        }
    });
    Ok(())
}
