//! A study's tree and its edits. The page keeps each study as the text of its record.

use outflank::formats::{Ending, Format, GameResult, Mark, Record, Study, StudyNode};
use outflank::review::{self, Judgement};
use outflank::{Color, Move};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::{Outcome, games};

/// All but the last four are made at the end of a path.
#[derive(Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Edit {
    Add,
    AddVariation,
    Delete,
    Promote,
    Comment(String),
    Mark(Option<Mark>),
    /// The path is the game as it stands now.
    Game,
    Annotate(Vec<Judgement>),
    Describe(Description),
    Lose {
        is_black: bool,
        on_time: bool,
    },
}

#[derive(Deserialize)]
pub(crate) struct Description {
    title: String,
    black: String,
    white: String,
    event: String,
    date: String,
    given: usize,
}

pub(crate) fn edit(record: Record, path: &[Move], edit: Edit) -> Outcome<Value> {
    let mut study = Study::from(record);
    match &edit {
        Edit::Add => _ = study.add(path)?,
        Edit::AddVariation => _ = study.add_variation(path)?,
        Edit::Delete => study.delete(path),
        Edit::Promote => study.promote(path),
        Edit::Comment(text) => study.set_comment(path, text),
        Edit::Mark(mark) => study.set_mark(path, *mark),
        _ => {}
    }
    let mut record = study.record();
    match edit {
        Edit::Game => record = record.with_game(&games::played(record.game.start(), path)?),
        Edit::Annotate(judgements) => review::annotate(&mut record, &judgements),
        Edit::Describe(Description { title, black, white, event, date, given }) => {
            if record.title().unwrap_or_default() != title {
                record.set_title(title.trim());
            }
            (record.black.name, record.white.name) = (black, white);
            (record.event, record.date, record.given) = (event, date, given);
        }
        Edit::Lose { is_black, on_time } => {
            let winner = if is_black { Color::White } else { Color::Black };
            let ending = if on_time { Ending::Time } else { Ending::Resignation };
            record.result = Some(GameResult::won_by(winner).ended_by(ending));
        }
        _ => {}
    }
    // What could not be read back, as a record of over 1 MiB, must never replace what can.
    Ok(games::entry(&record.to_text(Format::Json).parse()?))
}

#[derive(Serialize)]
struct Node {
    #[serde(rename = "move")]
    choice: Option<Move>,
    mark: Option<Mark>,
    comment: String,
    children: Vec<Node>,
}

impl Node {
    fn of(node: &StudyNode) -> Self {
        let said = [&*node.preface, &node.note.comment].into_iter().filter(|it| !it.is_empty());
        let (comment, mark) = (Vec::from_iter(said).join("\n"), node.note.mark);
        let children = node.children.iter().map(Self::of).collect();
        Self { choice: node.choice, mark, comment, children }
    }
}

pub(crate) fn tree(record: Record) -> Value {
    json!(Node::of(Study::from(record).root()))
}
