//! Plays a game between two levels, and prints it as PGN. Put your own player in place of one.
//!
//! `cargo run --release --example play`

use outflank::formats::{Format, Player, Record};
use outflank::{Color, Control, Engine, Game, Level, Limits, Options};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let [black, white]: [Level; 2] = ["3".parse()?, "6".parse()?];
    let (mut engine, mut game) = (Engine::new(Options::default())?, Game::default());
    loop {
        let position = game.position();
        let level = if position.side_to_move() == Color::Black { black } else { white };
        let report = engine.play(position, Limits::default().level(level), &Control::new(), |_| ());
        let Some(choice) = report.best_move() else { break };
        game.play(choice)?;
    }

    let mut record = Record::from(game);
    record.black = Player::named(format!("Outflank level {black}"));
    record.white = Player::named(format!("Outflank level {white}"));
    println!("{}", record.to_text(Format::Pgn));
    Ok(())
}
