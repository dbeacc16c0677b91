//! Plays a short match between two settings of this engine. Give `cmd=` to put yours in.
//!
//! `cargo run --release --example match`

use outflank::Control;
use outflank::matches::{Match, MatchEvent};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let engines = vec!["depth=4".parse()?, "depth=3".parse()?];
    let short = Match { engines, games: Some(20), concurrency: 2, ..Match::default() };
    let result = short.play(&Control::new(), |event| match event {
        MatchEvent::Game(game, _) => println!("{} v {}: {:+}", game.black, game.white, game.score),
        MatchEvent::Warning(text) => eprintln!("{text}"),
        MatchEvent::Started { .. } => {}
    })?;
    let first = result.first;
    println!("{} leads by {} Elo, {:?} at 95%", first.name, first.elo, first.elo_95);
    Ok(())
}
