//! What is written is read back.

use std::time::Duration;

use super::*;
use crate::board::Color;
use crate::clock::Clock;

/// A random game, which may start and end anywhere.
fn game() -> impl Strategy<Value = Game> {
    let start = prop_oneof![3 => Just(0), 1 => 0..62_usize];
    (prop::collection::vec(any::<Index>(), 0..90), start).prop_map(|(choices, start)| {
        let mut game = Game::default();
        for (ply, choice) in choices.iter().enumerate() {
            if ply == start {
                game = Game::new(game.position());
            }
            if !game.position().is_over() {
                game.play(*choice.get(&game.position().legal_moves())).unwrap();
            }
        }
        game
    })
}

fn text() -> impl Strategy<Value = String> {
    const PIECES: [&str; 24] = [
        "a", "É", "名", "Ｆ", " ", "[", "]", "(", ")", "{", "}", "\"", "'", "\\", ";", ",", "%",
        "5D", "25", "#", "//", "B[f5]", "\"]", "(;GM[2]",
    ];
    prop::collection::vec(select(&PIECES[..]), 0..6).prop_map(|it| it.concat().trim().to_owned())
}

fn result() -> impl Strategy<Value = Option<GameResult>> {
    let ending = select(&[Ending::Played, Ending::Resignation, Ending::Time][..]);
    let win = (select(&[Color::Black, Color::White][..]), ending);
    prop::option::of(prop_oneof![
        (-32..=32).prop_map(|half| GameResult::by_margin(2 * half)),
        win.prop_map(|(winner, ending)| GameResult::won_by(winner).ended_by(ending)),
    ])
}

pub(super) fn record() -> impl Strategy<Value = Record> {
    (game(), [text(), text(), text(), text()], result(), 0..12_usize).prop_map(
        |(game, [black, white, event, date], result, given)| {
            // What is a date is respelt.
            let date = if date::Date::parse(&date).is_some() { String::new() } else { date };
            let (black, white) = (Player::named(black), Player::named(white));
            let record = Record { black, white, event, date, result, given, ..game.into() };
            Record { result: record.settled_result(), ..record }
        },
    )
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn a_file_of_records_comes_back_unchanged(records in prop::collection::vec(record(), 1..4)) {
        for &format in Format::ALL.iter().filter(|&&format| format != Format::Obf) {
            let file: String = records.iter().map(|record| record.to_text(format) + "\n").collect();
            let read: Vec<_> = Reader::from_text(&file).map(Result::unwrap).collect();
            prop_assert_eq!(read.len(), records.len());
            for (read, record) in read.into_iter().zip(&records) {
                if format == Format::Transcript {
                    prop_assert_eq!(&read.game, &record.game);
                } else {
                    prop_assert_eq!(&Record { line: 0, ..read }, record, "{}", file);
                }
            }
        }
    }

    #[test]
    fn obf_keeps_the_position_and_its_scores(game in game(), score in -64..=64) {
        let score = crate::score::Score::exact(crate::score::Discs(score));
        let known = game.position().legal_moves().into_iter().map(|it| (it, score)).collect();
        let record = Record { known, ..game.into() };
        let read = first(&record.to_text(Format::Obf));
        prop_assert_eq!((read.game.position(), read.known), (record.game.position(), record.known));
    }
}

fn clock(main: u64, increment: u64) -> Option<Clock> {
    Some(Clock::new(Duration::from_secs(main), Duration::from_secs(increment)))
}

#[test]
fn ggf_clocks_and_notes_are_read_in_every_spelling() {
    let read = first("(;GM[Othello]TI[05:00/2/02:00]B[F5/1,50/0.25]W[d6//1:02]B[c3];)");
    assert_eq!([read.black.clock, read.white.clock], [clock(300, 2); 2]);
    assert_eq!(read.white.grace, Some(Duration::from_secs(120)));
    let written = read.to_text(Format::Ggf);
    assert!(written.contains("TI[05:00/00:02/02:00]"));
    assert!(written.ends_with("B[f5/1.50/0.250]W[d6//62.000]B[c3];)"));

    let read = first("(;GM[Othello]BT[00:01:00]TW[1.01:00:00,N30//2:00];)");
    assert_eq!([read.black.clock, read.white.clock], [clock(60, 0), clock(90_000, 0)]);
    assert_eq!(first(&read.to_text(Format::Ggf)), read);
    assert_eq!(first("(;GM[Othello]TI[1e400]TB[-1];)").black.clock, None);
}

#[test]
fn a_ggf_clock_is_written_in_whole_seconds() {
    let clock = Some(Clock::new(Duration::from_millis(2975), Duration::from_millis(20)));
    let player = Player { clock, ..Player::default() };
    let record = Record { black: player.clone(), white: player, ..Record::default() };
    let mut dropped = Dropped::default();
    assert!(record.write(Format::Ggf, &mut dropped).contains("RE[?]TI[00:02]TY[8]"));
    assert_eq!(dropped.to_string(), "fractions of a second in clocks");
}

#[test]
fn comments_and_variations_stand_at_their_move() {
    let mut record = first("f5d6c3");
    let moves = ["f6", "e6"].map(|name| name.parse().unwrap());
    let variations = vec![Variation::new(record.game.plies()[1].0, &moves, "")];
    let note = Note { score: Some(1.5), comment: "Hm]".into(), variations, ..Note::default() };
    record.notes = vec![Note::default(), note];
    for (format, end) in [
        (Format::Sgf, ";B[fe](;W[df]V[-1.50]C[Hm\\]];B[cc])(;W[ff];B[ef]))"),
        (Format::Ggf, "B[f5]W[d6/1.50]CO[Hm%5D]B[c3];)"),
        (Format::Pgn, "\n\n1. f5 d6 {[%eval -1.50] Hm]} (1... f6 2. e6) 2. c3 *"),
    ] {
        assert!(record.to_text(format).ends_with(end), "{}", record.to_text(format));
    }
}
