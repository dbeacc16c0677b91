//! Solves each position of a file exactly, on all cores.
//!
//! `cargo run --release --example solve samples/endgames.obf`

use outflank::formats::Reader;
use outflank::{Engine, Limits, Options};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let path = std::env::args().nth(1).ok_or("usage: solve FILE")?;
    let mut engine = Engine::new(Options::on_all_cores())?;
    for record in Reader::open(path)? {
        let position = record?.game.position();
        let report = engine.search(position, Limits::solve());
        match report.best_move() {
            Some(best) => println!("{position}  {best} {}", report.score()),
            None => println!("{position}  ended at {}", report.score()),
        }
    }
    Ok(())
}
