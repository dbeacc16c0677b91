//! A program that uses every public item of release 1.

use std::error::Error;
use std::fmt::{Debug, Display};
use std::hash::Hash;
use std::panic::{RefUnwindSafe, UnwindSafe};
use std::process::ExitCode;
use std::time::Duration;

use outflank::{
    Color, Confidence, ConfidenceError, Control, Engine, EngineError, Event, IllegalMove, Limits,
    Line, Move, OptionError, Options, ParseMoveError, ParsePositionError, Position, Report, Score,
    Square,
};

use crate::common::SMALL_ENDGAME;

trait Plain: Debug + Send + Sync + Unpin + UnwindSafe + RefUnwindSafe + 'static {}
impl<T: Debug + Send + Sync + Unpin + UnwindSafe + RefUnwindSafe + 'static> Plain for T {}

// This has only to compile.
const _: () = {
    const fn key<T: Plain + Copy + Eq + Hash + Display>() {}
    const fn ordered<T: Plain + Copy + Ord + Display>() {}
    const fn value<T: Plain + Copy + Eq>() {}
    const fn data<T: Plain + Clone + PartialEq>() {}
    const fn handle<T: Plain + Clone + Default>() {}
    const fn error<T: Plain + Error>() {}
    const fn comparable_error<T: Plain + Error + Clone + Eq>() {}
    const fn shared<T: Send + Sync>() {}
    let _ = (key::<Color>, key::<Move>, key::<Position>, key::<Square>);
    let _ = (ordered::<Square>, ordered::<Confidence>, value::<Score>, value::<Limits>);
    let _ = (data::<Options>, data::<Report>, data::<Line>, handle::<Control>, shared::<Engine>);
    let _ = (error::<EngineError>, comparable_error::<OptionError>);
    let _ = (comparable_error::<IllegalMove>, comparable_error::<ConfidenceError>);
    let _ = (comparable_error::<ParseMoveError>, comparable_error::<ParsePositionError>);
    let _: fn() -> ExitCode = outflank::main;
};

#[test]
fn positions_and_moves() -> Result<(), Box<dyn Error>> {
    const F5: Option<Square> = Square::new(5, 4);
    let square = F5.ok_or("no square")?;
    let position = Position::START.play(Move::Place(square))?;
    assert_eq!((square.column(), square.row(), position.disc(square)), (5, 4, Some(Color::Black)));
    assert_eq!((position.side_to_move(), position.is_over()), (!Color::Black, false));
    let name = |choice: Move| match choice {
        Move::Place(square) => square.to_string(),
        Move::Pass => "pass".into(),
    };
    assert_eq!(Vec::from_iter(position.legal_moves().into_iter().map(name)), ["f4", "d6", "f6"]);
    assert_eq!(position.to_string().parse(), Ok(position));
    assert_eq!("pass".parse(), Ok(Move::Pass));
    assert_eq!("X".parse::<Position>(), Err(ParsePositionError::CellCount(0)));
    assert_eq!("?".parse::<Position>(), Err(ParsePositionError::BadCell('?')));
    assert_eq!(SMALL_ENDGAME[..64].parse::<Position>(), Err(ParsePositionError::NoMover));
    Ok(())
}

#[test]
fn searching() -> Result<(), Box<dyn Error>> {
    let mut options = Options::default();
    options.set("hash", "1")?;
    let mut engine = Engine::new(options)?;
    let mut options = engine.options().clone();
    options.set("MultiPV", "2")?;
    engine.configure(options)?;
    engine.new_game();

    let report = engine.search(SMALL_ENDGAME.parse()?, Limits::solve());
    let [best, second]: &[Line; 2] = report.lines().try_into()?;
    assert_eq!((report.best_move(), best.moves()[0]), (Some("b7".parse()?), best.first_move()));
    assert_eq!((report.score().discs(), (-second.score()).to_string()), (0.0, "+2".into()));
    assert_eq!((report.depth(), report.confidence()), (7, Confidence::CERTAIN));
    assert!(report.score().is_exact() && report.nodes() > 0 && report.elapsed() > Duration::ZERO);

    let (hour, control) = (Duration::from_secs(3600), Control::new());
    let limits = Limits::infinite().depth(30).nodes(1 << 40).move_time(hour).clock(hour, hour);
    let report = engine.search_with(Position::START, limits, &control, |event| match event {
        Event::Finished(report) if report.depth() == 3 => control.clone().stop(),
        Event::Progress { nodes, elapsed, .. } => println!("{nodes} {elapsed:?}"),
        _ => {}
    });
    assert!((3..30).contains(&report.depth()) && report.confidence() < Confidence::new(100.0)?);
    assert_eq!("96.5%".parse::<Confidence>()?.percent(), 96.5);
    Ok(())
}
