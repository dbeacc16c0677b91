//! Checks the tree of a proof by the rules of the game.
//!
//! The result decides which bound each later line must have, and the rules decide its position. So
//! the check knows each line before it reads it, but for the reason, and no line can be left out,
//! added or changed unseen.

use std::collections::HashSet;
use std::io::Read;

use super::error::ProofError;
use super::leaf::ProofLeaf;
use super::statement::{Interval, Statement};
use super::text::ProofText;
use crate::board::{Move, Position};

const VERSION: &str = "1";

/// The position, its score, and the leaves that this rests on.
pub(super) fn check(
    text: ProofText<impl Read>,
) -> Result<(Position, Interval, Vec<ProofLeaf>), ProofError> {
    let mut checker = Checker { text, shown: HashSet::new(), leaves: Vec::new() };
    let position = checker.head()?;
    let score = checker.result(position)?;
    if checker.text.words() != ["end"] {
        return Err(checker.text.unexpected("\"end\""));
    }
    checker.text.advance()?;
    if !checker.text.words().is_empty() {
        return Err(checker.text.unexpected("nothing after \"end\""));
    }
    Ok((position, score, checker.leaves))
}

struct Checker<R> {
    /// At the first line that is not checked yet.
    text: ProofText<R>,
    shown: HashSet<(Position, Statement)>,
    leaves: Vec<ProofLeaf>,
}

/// A line whose bound rests on later ones.
#[derive(Clone, Copy)]
struct Parent<'a> {
    line: u64,
    /// The moves that lead to `position`.
    path: &'a str,
    position: Position,
}

impl<R: Read> Checker<R> {
    fn head(&mut self) -> Result<Position, ProofError> {
        let text = &mut self.text;
        text.advance()?;
        match text.words()[..] {
            ["outflank", "proof", VERSION] => text.advance()?,
            ["outflank", "proof", other] => {
                return Err(
                    text.fault(format!("this program reads version {VERSION}, not {other}"))
                );
            }
            _ => return Err(text.fault("it is not a proof, which begins with \"outflank proof\"")),
        }
        let ["position", cells, mover] = text.words()[..] else {
            return Err(text.unexpected("the position"));
        };
        let position = format!("{cells} {mover}").parse().map_err(|cause| text.fault(cause))?;
        text.advance().map(|()| position)
    }

    /// Checks the scores of the listed moves, and that no other move beats the last of them.
    fn result(&mut self, position: Position) -> Result<Interval, ProofError> {
        if position.is_over() {
            return Ok(Interval::exactly(position.final_score(position.side_to_move())));
        }
        let listed = self.listed_moves(position)?;
        let Some(&(_, last_line, last)) = listed.last() else {
            return Err(self.text.unexpected("a result"));
        };
        let mut best = Interval::exactly(Interval::ANY.lower);
        for choice in position.legal_moves() {
            let unlisted = (choice, last_line, Interval { upper: last.upper, ..Interval::ANY });
            let (_, line, score) = *listed.iter().find(|it| it.0 == choice).unwrap_or(&unlisted);
            for statement in score.statements() {
                self.step(Parent { line, path: "", position }, choice, statement)?;
            }
            best.lower = best.lower.max(score.lower);
            best.upper = best.upper.max(score.upper);
        }
        Ok(best)
    }

    /// Each with its line and its score.
    fn listed_moves(
        &mut self,
        position: Position,
    ) -> Result<Vec<(Move, u64, Interval)>, ProofError> {
        let (text, mut listed) = (&mut self.text, Vec::<(Move, u64, Interval)>::new());
        while let ["result", choice, score] = text.words()[..] {
            let choice: Move = choice.parse().map_err(|cause| text.fault(cause))?;
            position.play(choice).map_err(|cause| text.fault(cause))?;
            let score: Interval = score.parse().map_err(|cause| text.fault(cause))?;
            if listed.iter().any(|&(earlier, _, its)| earlier == choice || its.upper < score.upper)
            {
                return Err(text.fault("the results must name each move once, the best first"));
            }
            listed.push((choice, text.number(), score));
            text.advance()?;
        }
        Ok(listed)
    }

    /// Checks the lines which show that the score of `choice`, for the side that plays it, is as
    /// `stated`.
    fn step(&mut self, parent: Parent, choice: Move, stated: Statement) -> Result<(), ProofError> {
        let line = self.text.number();
        let position =
            parent.position.play(choice).map_err(|it| ProofError::at(parent.line, it))?;
        let (path, statement) = (&format!("{}{choice}", parent.path), -stated);
        let reason = match self.text.words()[..] {
            [moves, bound, reason] if moves == path && bound.parse() == Ok(statement) => {
                reason.to_owned()
            }
            _ => {
                let wanted = format!("\"{path} {statement}\", which line {} needs", parent.line);
                return Err(self.text.unexpected(&wanted));
            }
        };
        self.text.advance()?;

        let here = Parent { line, path, position };
        let fault = |cause: &str| Err(ProofError::at(line, cause));
        match (reason.as_str(), statement) {
            ("over", _) if !position.is_over() => return fault("the game is not over here"),
            ("over", _) if statement.holds_for(position.final_score(position.side_to_move())) => {}
            ("over", _) => return fault("the game ends with another score"),
            _ if position.is_over() => return fault("the game is over here"),
            ("seen", _) if self.shown.contains(&(position, statement)) => {}
            ("seen", _) => return fault("no earlier line shows this"),
            ("leaf", _) => {
                self.leaves.push(ProofLeaf { line, before: parent.position, choice, statement });
            }
            ("all", Statement::AtMost(_)) => {
                for reply in position.legal_moves() {
                    self.step(here, reply, statement)?;
                }
            }
            (_, Statement::AtMost(_)) => return fault("an upper bound needs all moves"),
            (reply, Statement::AtLeast(_)) => {
                let reply = reply.parse().map_err(|cause| ProofError::at(line, cause))?;
                self.step(here, reply, statement)?;
            }
        }
        self.shown.insert((position, statement));
        Ok(())
    }
}
