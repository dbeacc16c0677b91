//! Prints each player's worst moves in the games of a file.
//!
//! `cargo run --release --example review samples/game.sgf`

use outflank::formats::Reader;
use outflank::{Color, Engine, Limits, Options, review};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let path = std::env::args().nth(1).ok_or("usage: review FILE")?;
    let mut engine = Engine::new(Options::default())?;
    for record in Reader::open(path)? {
        let record = record?;
        let judgements = review::game(&mut engine, &record, Limits::default().depth(8));
        for color in [Color::Black, Color::White] {
            println!("{} ({color})", record.player(color).name);
            for mistake in review::worst_mistakes(&judgements, color) {
                let (played, best) = (mistake.played, mistake.best);
                println!("  {played} lost {:.1} discs; {best} was best", mistake.loss());
            }
        }
    }
    Ok(())
}
