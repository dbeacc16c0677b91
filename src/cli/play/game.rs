//! One game between a person and the engine, turn by turn.

use std::io::{self, Write};
use std::sync::Arc;

use anstream::{AutoStream, ColorChoice};
use anyhow::{Context, Result, ensure};
use parking_lot::Mutex;

use super::diagram;
use crate::cli::interrupt;
use crate::cli::output::print_line;
use crate::formats::{self, LineError, Record};
use crate::review::{self, Judgement, ReviewEvent};
use crate::{Color, Control, Engine, Event, Game, Level, Limits, Line, Move, Options, Position};

const HELP: &str = "Type a square marked *, or hint, undo, review, help or quit.";
const HINTED_MOVES: usize = 3;

pub(super) struct TerminalGame {
    game: Game,
    /// The plies of the game that are nobody's mistake.
    given: usize,
    person: Color,
    engine: Engine,
    limits: Limits,
    has_quit: bool,
}

impl TerminalGame {
    pub(super) fn new(start: Record, person: Color, engine: Engine, limits: Limits) -> Self {
        Self { game: start.game, given: start.given, person, engine, limits, has_quit: false }
    }

    /// Plays until the game or the input ends. The transcript is printed in any case.
    pub(super) fn play(
        mut self,
        mut input: impl Iterator<Item = Result<String, LineError>>,
    ) -> Result<()> {
        let saved = print_transcript_on_interrupt(self.game.clone())?;
        self.greet()?;
        while !self.has_quit && !self.game.position().is_over() {
            let position = self.game.position();
            if position.must_pass() {
                self.pass()?;
            } else if position.side_to_move() == self.person {
                self.take_persons_turn(&mut input)?;
            } else {
                self.take_engines_turn()?;
            }
            *saved.lock() = Some(self.game.clone());
        }
        let offers_review = !self.has_quit && !self.game.plies().is_empty();
        if !self.has_quit {
            self.draw()?;
        }
        if self.given > 0 {
            print_line(format!("To review it later, add --given {}.", self.given))?;
        }
        if offers_review {
            print_line("Type review to see what each move lost, or press Enter to leave.")?;
        }
        print_transcript(&self.game)?;
        *saved.lock() = None;
        if offers_review && input.next().is_some_and(|line| line.is_ok_and(|line| agrees(&line))) {
            self.review()?;
        }
        Ok(())
    }

    fn greet(&self) -> io::Result<()> {
        let Options { level, elo, seed, .. } = self.engine.options();
        let level = self.limits.level_in_force(*level);
        let strength = level.map_or_else(String::new, |level| format!(" at level {level}"));
        let strength = elo.map_or(strength, |elo| format!(" at {elo} Elo"));
        print_line(format!("You play {} against Outflank{strength}, seed {seed}.", self.person))?;
        print_line(HELP)
    }

    fn pass(&mut self) -> Result<()> {
        let is_person = self.game.position().side_to_move() == self.person;
        self.game.play(Move::Pass)?;
        let who = if is_person { "You have no move and pass." } else { "Outflank must pass." };
        Ok(print_line(who)?)
    }

    fn take_engines_turn(&mut self) -> Result<()> {
        self.draw()?;
        let report = self.engine.play(self.game.position(), self.limits, &Control::new(), |_| ());
        let choice = report.best_move().context("the game is over")?;
        self.game.play(choice)?;
        Ok(print_line(format!("Outflank plays {choice}."))?)
    }

    /// Obeys commands until one changes the game or leaves it.
    fn take_persons_turn(
        &mut self,
        input: &mut impl Iterator<Item = Result<String, LineError>>,
    ) -> io::Result<()> {
        self.draw()?;
        let position = self.game.position();
        while !self.has_quit && self.game.position() == position {
            print_styled("> ")?;
            let Some(line) = input.next() else {
                self.has_quit = true;
                return print_line("");
            };
            match line.map_err(Into::into).and_then(|line| self.obey(&line)) {
                Ok(None) => {}
                Ok(Some(reply)) => print_line(reply)?,
                Err(error) => print_line(format!("{error}."))?,
            }
        }
        Ok(())
    }

    /// Gives the reply, if the command has one.
    fn obey(&mut self, command: &str) -> Result<Option<String>> {
        match command.trim().to_ascii_lowercase().as_str() {
            "" | "?" | "help" => return Ok(Some(HELP.into())),
            "h" | "hint" => return self.hint().map(Some),
            "r" | "review" => self.review()?,
            "u" | "undo" => self.undo()?,
            "q" | "quit" | "exit" => self.has_quit = true,
            choice => self.game.play(choice.parse()?)?,
        }
        Ok(None)
    }

    /// An engine of its own keeps the results of advice from strengthening a weak opponent, and the
    /// opponent's handicaps from weakening the advice.
    fn adviser(&self) -> Result<Engine> {
        let (opponents, mut options) = (self.engine.options(), Options::default());
        options.hash_mb = opponents.hash_mb.min(options.hash_mb);
        (options.threads, options.kernel) = (opponents.threads, opponents.kernel);
        options.weights.clone_from(&opponents.weights);
        Ok(Engine::new(options)?)
    }

    fn review(&self) -> Result<()> {
        ensure!(!self.game.plies().is_empty(), "There is no move to review");
        let mut record = Record::from(self.game.clone());
        record.given = self.given;
        print_line(format!("\nReview at level {}\n{}", Level::REVIEW, Judgement::HEADING))?;
        let (games, unobserved) = ([Ok(&record)].into_iter(), |_: &_, _| |_: Event<'_>| ());
        let show = |event: ReviewEvent<'_, _, ()>| match event {
            ReviewEvent::Ply(_, judged) => print_line(judged),
            ReviewEvent::Game(_, judgements) => print_line(format!(
                "\n{}",
                review::conclusion(&record, judgements, &Default::default())
            )),
            ReviewEvent::Skipped(()) => Ok(()),
        };
        let (limits, control) = (Limits::default(), &Control::new());
        Ok(review::games(&mut self.adviser()?, games, limits, control, unobserved, show)?)
    }

    fn hint(&mut self) -> Result<String> {
        let level = self.engine.options().level.unwrap_or(Level::DEFAULT).max(Level::REVIEW);
        // A high level that the opponent's limits keep in check would take too long.
        let highest = if self.limits == Limits::default() { Level::MAX } else { Level::DEFAULT };
        let limits = Limits::default().level(level.min(highest));
        let report = self.adviser()?.search(self.game.position(), limits.lines(HINTED_MOVES));
        let describe = |line: &Line| format!("{} {}", line.first_move(), line.score());
        let moves: Vec<_> = report.lines().iter().map(describe).collect();
        let basis = if report.score().is_exact() {
            "exact".to_owned()
        } else {
            format!("depth {}, confidence {}%", report.depth(), report.confidence())
        };
        Ok(format!("Best moves, in discs: {} ({basis}).", moves.join(", ")))
    }

    /// Goes back to the person's last choice.
    fn undo(&mut self) -> Result<()> {
        let is_chosen = |&(position, choice): &(Position, Move)| {
            position.side_to_move() == self.person && choice != Move::Pass
        };
        let last = self.game.plies().iter().rposition(is_chosen);
        let last = last.context("You have no move to take back")?;
        self.game.truncate(last);
        self.given = self.given.min(last);
        Ok(())
    }

    fn draw(&self) -> io::Result<()> {
        let position = self.game.position();
        let last_move = self.game.plies().iter().rev().find_map(|&(_, choice)| match choice {
            Move::Place(square) => Some(square),
            Move::Pass => None,
        });
        let board = match AutoStream::choice(&io::stdout()) {
            ColorChoice::Never => formats::diagram::plain(position),
            _ => diagram::colored(position, last_move),
        };
        print_styled(&format!("\n{board}\n"))
    }
}

fn agrees(answer: &str) -> bool {
    ["review", "r", "yes", "y"].iter().any(|word| answer.trim().eq_ignore_ascii_case(word))
}

fn print_styled(text: &str) -> io::Result<()> {
    let mut stdout = anstream::stdout();
    stdout.write_all(text.as_bytes())?;
    stdout.flush()
}

fn print_transcript(game: &Game) -> io::Result<()> {
    if game.start() != Position::START {
        print_line(format!("From: {}", game.start()))?;
    }
    print_line(format!("Transcript: {game}"))
}

/// Sees to it that Ctrl-C does not lose the game that is kept in the returned cell.
fn print_transcript_on_interrupt(game: Game) -> io::Result<Arc<Mutex<Option<Game>>>> {
    let saved = Arc::new(Mutex::new(Some(game)));
    let game = Arc::clone(&saved);
    interrupt::exit_after(move || {
        let _ = print_line("").and_then(|()| game.lock().iter().try_for_each(print_transcript));
    })?;
    Ok(saved)
}
