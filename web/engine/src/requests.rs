//! The page's requests. Each is a line of JSON, and a file to be read follows it. Each answer is
//! posted as `{"news":..}`, and a refusal as `{"error":..}`. `web/src/requests.ts` has their types.

use serde::Deserialize;
use serde_json::{Value, json};

use crate::games::{self, Moves};
use crate::searches::{self, Limit, Settings};
use crate::{Outcome, host};

#[derive(Deserialize)]
#[serde(rename_all = "lowercase")]
enum Request {
    Replay { game: Moves },
    Write { game: Moves, record: String, format: Option<String> },
    Read {},
    Analyse { position: String, settings: Settings, limit: Limit },
    Choose { position: String, settings: Settings },
    Review { game: Moves, record: String, settings: Settings },
}

pub(crate) fn answer_input() {
    if let Err(cause) = answer(&host::input()) {
        host::post(&json!({ "error": cause.to_string() }).to_string());
    }
}

fn answer(input: &[u8]) -> Outcome {
    let mut parts = input.splitn(2, |&byte| byte == b'\n');
    let (request, file) = (parts.next().unwrap_or_default(), parts.next().unwrap_or_default());
    let tell = |news: Value| host::post(&json!({ "news": news }).to_string());
    match serde_json::from_slice(request)? {
        Request::Replay { game } => tell(games::replay(&game.played()?)),
        Request::Write { game, record, format } => {
            tell(games::write(&game.in_record(&record)?, format.as_deref())?);
        }
        Request::Read {} => games::read(file, tell)?,
        Request::Analyse { position, settings, limit } => {
            searches::analyse(position.parse()?, &settings, limit, tell)?;
        }
        Request::Choose { position, settings } => {
            tell(searches::choose(position.parse()?, &settings)?);
        }
        Request::Review { game, record, settings } => {
            searches::review(&game.in_record(&record)?, &settings, tell)?;
        }
    }
    Ok(())
}
