//! Repertoires and drills, against the book that they come from.

use std::collections::HashSet;

use outflank::book::{Book, Repertoire, opening_named};
use outflank::openings::{Drill, DrillError, DrillMemory, DrillStatus, Turn};
use outflank::{Color, Game, Move, Position};

fn within(book: &Book, position: Position, discs: f64) -> Vec<Move> {
    let known = book.moves(position);
    let good =
        known.iter().filter(|it| known[0].score().discs() - it.score().discs() <= discs + 1e-9);
    good.map(|it| it.choice()).collect()
}

fn repertoire(opening: &str, color: Option<Color>, max_loss: f64, plies: u32) -> Repertoire {
    Repertoire { opening: opening.parse().unwrap(), color, max_loss, plies }
}

#[test]
fn a_cut_keeps_the_good_short_lines_with_their_scores() {
    let book = Book::embedded();
    for wanted in [
        repertoire("f5", None, 1.5, 7),
        repertoire("f5f4", None, 0.0, 9),
        repertoire("f5f6", Some(Color::Black), 4.0, 9),
    ] {
        let cut = Book::from_bytes(book.cut(&wanted).to_bytes()).unwrap();
        let (mut waiting, mut seen) = (vec![wanted.opening.position()], HashSet::new());
        while let Some(position) = waiting.pop() {
            let score = |book: &Book| book.score(position).map(|(score, _)| score);
            assert_eq!(score(&cut), score(&book), "{position}");
            if score(&book).is_none() || !seen.insert(position) {
                continue;
            }
            assert!(cut.score(position).unwrap().1 <= book.score(position).unwrap().1);
            let is_own = wanted.color == Some(position.side_to_move());
            let most = if is_own { 0.0 } else { wanted.max_loss };
            let good = within(&book, position, most);
            let onward = good.iter().map(|&choice| position.play(choice).unwrap());
            if 60 - position.empties() < wanted.plies {
                assert_eq!(
                    HashSet::<_>::from_iter(within(&cut, position, most)),
                    HashSet::from_iter(good.clone())
                );
                waiting.extend(onward);
            } else {
                assert!(good.contains(&cut.moves(position)[0].choice()) || most > 0.0);
                assert!(onward.into_iter().all(|beyond| cut.score(beyond).is_none()));
            }
        }
        // Nothing else is kept but the way to the opening.
        assert!(cut.len() > 4 && cut.len() <= seen.len() + wanted.opening.plies().len());
        assert_eq!(cut.score(Position::START).unwrap().0, book.score(Position::START).unwrap().0);
        assert_eq!((cut.summary().open, cut.cut(&wanted).len()), (0, cut.len()));
    }
}

struct Learner {
    drill: Drill,
    memory: DrillMemory,
    seed: u64,
}

impl Learner {
    fn new(color: Color, seed: u64) -> Self {
        let drill = Drill { color, max_loss: 3.0, plies: 7, ..Drill::default() };
        Self { drill, memory: DrillMemory::default(), seed }
    }

    fn answer(&mut self, game: &Game, choice: Move) -> Result<Turn, DrillError> {
        self.drill.answer(&Book::embedded(), &mut self.memory, game, choice, self.seed)
    }

    /// Plays one line with the best moves, and then stores and loads the memory.
    fn line(&mut self, mut before_each: impl FnMut(&mut Self, &Game)) -> Turn {
        self.seed += 1;
        let mut turn = self.drill.start(&Book::embedded(), &mut self.memory, self.seed);
        while turn.status == DrillStatus::YourMove {
            before_each(self, &turn.game);
            let best = Book::embedded().moves(turn.game.position())[0].choice();
            turn = self.answer(&turn.game, best).unwrap();
        }
        self.memory = serde_json::from_str(&serde_json::to_string(&self.memory).unwrap()).unwrap();
        turn
    }
}

#[test]
fn a_drill_goes_through_all_the_lines_that_it_counts() {
    let book = Book::embedded();
    for color in [Color::Black, Color::White] {
        let mut learner = Learner::new(color, 0);
        let (at_first, mut asked) =
            (learner.drill.progress(&book, &learner.memory), HashSet::new());
        assert!(at_first.lines > 3 && at_first.learned == 0, "{at_first:?}");
        for round in 0.. {
            let turn = learner.line(|_, game| _ = asked.insert(game.position()));
            for &(position, choice) in turn.game.plies() {
                assert!(within(&book, position, 3.0).contains(&choice));
            }
            assert!(turn.game.plies().len() <= 7 && turn.game.position().side_to_move() != color);
            assert!(turn.progress.lines == at_first.lines && round < 4 * at_first.lines);
            if turn.progress.learned == at_first.lines {
                break;
            }
        }
        assert_eq!(asked.len() as u64, at_first.positions);
    }
}

#[test]
fn the_seed_varies_the_lines_and_repeats_them() {
    let first = |seed| Learner::new(Color::Black, seed).line(|_, _| ()).game.to_string();
    assert!(HashSet::<_>::from_iter((0..12).map(first)).len() > 2 && first(3) == first(3));
}

#[test]
fn a_missed_line_comes_back_after_one_other_and_a_known_one_later() {
    let book = Book::embedded();
    let comes_back_after = |slips: bool| {
        let (mut learner, mut last) = (Learner::new(Color::Black, 0), None);
        learner.line(|_, game| last = Some(game.clone()));
        let (last, mut learner) = (last.unwrap(), Learner::new(Color::Black, 0));
        let right = within(&book, last.position(), 1.0);
        let done = learner.line(|learner, game| {
            if slips && *game == last {
                let wrong =
                    game.position().legal_moves().into_iter().find(|it| !right.contains(it));
                let slip = learner.answer(game, wrong.unwrap()).unwrap();
                assert_eq!(
                    (slip.status, &slip.game, &slip.expected),
                    (DrillStatus::Slip, game, &right)
                );
            }
        });
        // The answer that was shown is not yet known.
        assert_eq!((done.progress.missed, done.progress.learned == 0), (slips.into(), slips));
        (0..99)
            .position(|_| learner.line(|_, _| ()).game.positions().any(|it| it == last.position()))
    };
    assert_eq!(comes_back_after(true), Some(1));
    assert!(comes_back_after(false) > Some(1));
}

#[test]
fn a_drill_notes_nothing_of_a_move_that_it_did_not_ask_for() {
    let mut learner = Learner::new(Color::White, 0);
    let mut answer =
        |game: &str, choice: &str| learner.answer(&game.parse().unwrap(), choice.parse().unwrap());
    assert!(matches!(answer("f5", "a1"), Err(DrillError::Illegal(_))));
    assert_eq!(answer("", "f5"), Err(DrillError::NotAsked));
    assert_eq!(answer("f5d6c3d3c4f4f6", "f3"), Err(DrillError::NotAsked));
    assert_eq!(learner.memory, DrillMemory::default());

    let beyond = Drill { opening: opening_named("Rose").unwrap(), ..learner.drill };
    let turn = beyond.start(&Book::embedded(), &mut learner.memory, 0);
    assert_eq!((turn.status, turn.progress.lines), (DrillStatus::Done, 0));
}

#[test]
fn a_memory_of_version_1_is_read_and_a_later_one_refused() {
    const STORED: &str = r#"{"version":1,"round":3,"cards":{
        "---------------------------OX------XO--------------------------- X":
        {"move":"f5","streak":2,"due":35}}}"#;
    let drill: Drill = serde_json::from_str(r#"{"color":"black","plies":1}"#).unwrap();
    let progress = drill.progress(&Book::embedded(), &serde_json::from_str(STORED).unwrap());
    assert_eq!((progress.lines, progress.learned), (1, 1));
    let later = serde_json::from_str::<DrillMemory>(&STORED.replace(":1,", ":2,"));
    assert!(later.unwrap_err().to_string().contains("version 2"));
}
