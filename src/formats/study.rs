//! A record as a tree of positions, for editing.

use std::mem::take;

use super::note::{Mark, Note, Variation, append_line};
use super::record::{Player, Record};
use super::tags::Tag;
use crate::board::{Game, IllegalMove, Move, Position};

/// The tag that holds a study's title. It is SGF's `GN`.
const TITLE: &str = "GameName";

/// A [`Record`] that is being edited. Each of its nodes is named by a *path*: the moves from the
/// start, passes included.
///
/// Lines that begin with the same moves share their nodes. No edit gives a game's players or its
/// result a move that was not theirs without saying so: see [`add`](Self::add) and
/// [`promote`](Self::promote).
///
/// ```
/// use outflank::formats::{Format, Record, Study};
/// use outflank::Game;
///
/// let mut study = Study::from("1. f5 d6 {Usual}".parse::<Record>()?);
/// let path = Vec::from_iter("f5f6e6".parse::<Game>()?.moves());
/// study.add(&path)?;
/// study.set_comment(&path[..2], "Diagonal");
/// assert!(study.record().to_text(Format::Pgn).ends_with("d6 {Usual} (1... f6 {Diagonal} 2. e6) *"));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct Study {
    /// The record as it came, without its notes.
    heading: Record,
    root: StudyNode,
    /// The main line takes the first child so many times. Variations may go on from its end.
    length: usize,
}

/// A position of a [`Study`], with the move that led to it.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct StudyNode {
    /// None at the start.
    pub choice: Option<Move>,
    /// The position after the move.
    pub position: Position,
    /// What is said before the move, where a variation starts with it.
    pub preface: String,
    /// What is said about the move. Its variations are the node's siblings instead.
    pub note: Note,
    /// The moves from here. The first goes on with this line.
    pub children: Vec<StudyNode>,
}

impl StudyNode {
    fn new(choice: Option<Move>, position: Position) -> Self {
        Self { choice, position, preface: String::new(), note: Note::default(), children: vec![] }
    }

    fn index_of(&self, choice: Move) -> Option<usize> {
        self.children.iter().position(|child| child.choice == Some(choice))
    }

    fn at(&mut self, path: &[Move]) -> Option<&mut Self> {
        path.iter().try_fold(self, |node, &it| node.index_of(it).map(|at| &mut node.children[at]))
    }

    /// The index of the child for `choice`, which is made if it is new.
    fn grow(&mut self, choice: Move, position: Position) -> usize {
        self.index_of(choice).unwrap_or_else(|| {
            self.children.push(Self::new(Some(choice), position));
            self.children.len() - 1
        })
    }

    /// Adds `line`, and then its variations, which so come after it.
    fn graft(&mut self, Variation { game, comment, notes }: Variation) {
        let steps = Vec::from_iter(game.moves().zip(game.positions().skip(1)));
        steps.iter().fold(&mut *self, |node, &(choice, position)| {
            let index = node.grow(choice, position);
            &mut node.children[index]
        });
        let (mut node, mut notes, mut preface) = (self, notes.into_iter(), comment);
        for (choice, position) in steps {
            let mut note = notes.next().unwrap_or_default();
            let (index, variations) = (node.grow(choice, position), take(&mut note.variations));
            append_line(&mut node.children[index].preface, &take(&mut preface));
            node.children[index].merge(note);
            for variation in variations {
                if variation.game.start() == node.position {
                    node.graft(variation);
                }
            }
            node = &mut node.children[index];
        }
    }

    fn merge(&mut self, other: Note) {
        let note = &mut self.note;
        (note.score, note.mark) = (note.score.or(other.score), note.mark.or(other.mark));
        (note.time, note.time_left) =
            (note.time.or(other.time), note.time_left.or(other.time_left));
        note.add_comment(&other.comment);
        note.tags.extend(other.tags);
    }

    /// At most `length` plies of the line that goes on with the child at `first`.
    fn line(&self, first: usize, length: usize) -> Variation {
        let mut line = Variation::from(Game::new(self.position));
        let (mut parent, mut index) = (self, first);
        while let Some(node) = parent.children.get(index).filter(|_| line.notes.len() < length) {
            let mut note = node.note.clone();
            if index > 0 {
                line.comment.clone_from(&node.preface);
            } else {
                note.comment.clone_from(&node.preface);
                append_line(&mut note.comment, &node.note.comment);
                let others = 1..parent.children.len();
                note.variations.extend(others.map(|other| parent.line(other, usize::MAX)));
            }
            if line.notes.len() + 1 == length && !node.children.is_empty() {
                // Each variation replaces a move, so one that goes on from the end repeats the last.
                let mut repeated = Self::new(None, parent.position);
                let children = node.children.clone();
                repeated.children.push(Self { children, ..Self::new(node.choice, node.position) });
                note.variations.push(repeated.line(0, usize::MAX));
            }
            line.game = line.game.with_legal(node.choice.as_slice());
            line.notes.push(note);
            (parent, index) = (node, 0);
        }
        line.trim_notes();
        line
    }
}

impl From<Record> for Study {
    fn from(mut record: Record) -> Self {
        let mut line = record.take_line();
        let (mut root, length) = (StudyNode::new(None, line.game.start()), line.game.plies().len());
        root.note.comment = take(&mut line.comment);
        let game = line.game.clone();
        root.graft(line);
        Self { heading: Record { game, ..record }, root, length }
    }
}

impl Study {
    /// All of it, to be written in any format.
    pub fn record(&self) -> Record {
        let line = self.root.line(0, self.length);
        // This drops what held only for the main line as it was, such as the result.
        let heading = self.heading.with_game(&line.game);
        heading.with_line(Variation { comment: self.root.note.comment.clone(), ..line })
    }

    /// The start. Its comment is the record's.
    pub fn root(&self) -> &StudyNode {
        &self.root
    }

    /// Adds the line `path`, and the pass after it if one is forced. Gives the path to its end.
    ///
    /// Moves after the end of the main line make it longer, unless the game has a result.
    ///
    /// # Errors
    /// If a move is illegal. Nothing is added then.
    pub fn add(&mut self, path: &[Move]) -> Result<Vec<Move>, IllegalMove> {
        let path = self.add_variation(path)?;
        if self.heading.result.is_none() && self.first_line().take(path.len()).eq(path.clone()) {
            self.length = self.length.max(path.len());
        }
        Ok(path)
    }

    /// Like [`add`](Self::add), for moves that are not the players': they never make a game longer.
    /// Only a record without moves, which can have no variation, gets them as its main line.
    ///
    /// # Errors
    /// Those of `add`.
    pub fn add_variation(&mut self, path: &[Move]) -> Result<Vec<Move>, IllegalMove> {
        let mut game = Game::new(self.root.position);
        path.iter().try_for_each(|&choice| game.play(choice))?;
        let game = game.with_legal(&[Move::Pass]);
        let path = Vec::from_iter(game.moves());
        self.root.graft(game.into());
        if self.length == 0 {
            self.length = self.first_line().count();
        }
        Ok(path)
    }

    /// Deletes the last move of `path` and all after it. A game that is cut short loses its result.
    pub fn delete(&mut self, path: &[Move]) {
        let Some((&last, before)) = path.split_last() else { return };
        let is_main = Vec::from_iter(self.main_line()).starts_with(path);
        let Some(parent) = self.root.at(before) else { return };
        parent.children.retain(|child| child.choice != Some(last));
        if is_main {
            self.length = before.len();
            if self.length == 0 || !self.is_a_game() {
                self.lengthen();
            }
        }
    }

    /// Makes the line through `path` the main line.
    ///
    /// That is no longer the game that was played. So its players and its result move to a comment
    /// on the move that they chose, and their names to the title if there is none.
    pub fn promote(&mut self, path: &[Move]) {
        let shared = self.main_line().zip(path).take_while(|(main, it)| main == *it).count();
        if shared == path.len() || self.root.at(path).is_none() {
            return;
        }
        if self.is_a_game() {
            let result = self.heading.result.map(|it| format!(", {it}")).unwrap_or_default();
            let words = format!("As played in {}{result}.", self.players());
            let played = Vec::from_iter(self.main_line().take(shared + 1));
            self.root.at(&played).into_iter().for_each(|node| node.note.add_comment(&words));
        }
        let mut node = &mut self.root;
        for &choice in path {
            let index = node.index_of(choice).unwrap_or_default();
            node.children[..=index].rotate_right(1);
            node = &mut node.children[0];
        }
        self.lengthen();
    }

    /// Replaces what is said about the last move of `path`, or before the first move.
    pub fn set_comment(&mut self, path: &[Move], comment: &str) {
        if let Some(node) = self.root.at(path) {
            (node.preface, node.note.comment) = (String::new(), comment.to_owned());
        }
    }

    /// Replaces the mark of the last move of `path`.
    pub fn set_mark(&mut self, path: &[Move], mark: Option<Mark>) {
        if let Some(StudyNode { note, choice: Some(_), .. }) = self.root.at(path) {
            let tags = take(&mut note.tags);
            note.tags = tags.into_iter().filter(|tag| !note.is_mark(tag)).collect();
            note.mark = mark;
        }
    }

    /// The first child at each step: the main line, and perhaps a variation after its end.
    fn first_line(&self) -> impl Iterator<Item = Move> {
        let nodes = std::iter::successors(self.root.children.first(), |it| it.children.first());
        nodes.filter_map(|node| node.choice)
    }

    fn main_line(&self) -> impl Iterator<Item = Move> {
        self.first_line().take(self.length)
    }

    fn has_names(&self) -> bool {
        !self.heading.black.name.is_empty() || !self.heading.white.name.is_empty()
    }

    /// Whether it tells more of a game than its board does.
    fn is_a_game(&self) -> bool {
        self.has_names() || self.heading.result.is_some() && !self.heading.game.position().is_over()
    }

    fn players(&self) -> String {
        let name = |player: &Player, nameless: &str| match &*player.name {
            "" => nameless.to_owned(),
            name => name.to_owned(),
        };
        format!("{} – {}", name(&self.heading.black, "Black"), name(&self.heading.white, "White"))
    }

    /// Takes the first line to its end as the main line, which is then nobody's game.
    fn lengthen(&mut self) {
        if self.has_names() && self.first_line().count() > 0 {
            if self.heading.title().is_none() {
                self.heading.set_title(&format!("Analysis of {}", self.players()));
            }
            self.heading.black.name.clear();
            self.heading.white.name.clear();
        }
        self.length = self.first_line().count();
    }
}

impl Record {
    /// The name that somebody gave it.
    pub fn title(&self) -> Option<&str> {
        self.tag(TITLE)
    }

    /// An empty `title` takes it away.
    pub fn set_title(&mut self, title: &str) {
        self.tags.retain(|tag| !tag.is(TITLE));
        self.tags.extend((!title.is_empty()).then(|| Tag::new(TITLE, title)));
    }
}
