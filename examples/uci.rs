//! Drives a UCI session line by line, as a GUI that embeds the engine would.
//!
//! `cargo run --release --example uci`

use outflank::protocol::Session;
use outflank::{Engine, Options};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut session =
        Session::new(Engine::new(Options::default())?, |line, _| println!("< {line}"));
    for line in
        ["setoption name Confidence value 90", "position startpos moves f5 d6", "go depth 8"]
    {
        println!("> {line}");
        session.send(line);
    }
    Ok(())
}
