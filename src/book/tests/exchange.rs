//! Other programs' books, written here byte by byte from their layouts.

use std::io::{self, BufReader, Read};

use super::*;
use crate::book::BookError;

fn imported(bytes: &[u8]) -> Book {
    let imported = Book::import(bytes).unwrap();
    assert_eq!(imported.illegal_moves, 0);
    imported.book
}

fn number(name: &str) -> u8 {
    square(name).index() as u8
}

fn discs(transcript: &str) -> [u64; 2] {
    let board = after(transcript).board();
    [board.mover.0, board.opponent.0]
}

/// The last of the `moves` is the leaf.
fn edax_record(transcript: &str, value: i16, moves: &[(i8, u8)]) -> Vec<u8> {
    let mut bytes: Vec<_> = discs(transcript).into_iter().flat_map(u64::to_le_bytes).collect();
    bytes.extend([0; 16]);
    bytes.extend([value, value - 2, value + 2].into_iter().flat_map(i16::to_le_bytes));
    bytes.extend([moves.len() as u8 - 1, 18]);
    bytes.extend(moves.iter().flat_map(|&(score, number)| [score as u8, number]));
    bytes
}

fn edax_file(records: &[Vec<u8>]) -> Vec<u8> {
    let numbers = [18, 24, 2, 1, 0, records.len() as i32].map(i32::to_le_bytes).concat();
    [b"XADEKOOB\x04\x06", &[0; 8][..], &numbers, &records.concat()].concat()
}

/// Its bit 63 is a1.
fn egaroucid_record(transcript: &str, value: i8, rest: &[u8]) -> Vec<u8> {
    let boards = discs(transcript).map(|bits| bits.reverse_bits().to_le_bytes()).concat();
    [&boards, &[value as u8, 17][..], rest].concat()
}

fn egaroucid_leaf(value: i8, name: &str) -> [u8; 7] {
    [1, 0, 0, 0, value as u8, 63 - number(name), 15]
}

const NO_EGAROUCID_LEAF: [u8; 7] = [1, 0, 0, 0, -126_i8 as u8, 125, 255];

fn egaroucid_file(version: u8, records: &[Vec<u8>]) -> Vec<u8> {
    let count = (records.len() as u32).to_le_bytes();
    [b"DICUORAGE", &[version][..], &count, &records.concat()].concat()
}

fn small_edax_file() -> Vec<u8> {
    edax_file(&[
        edax_record("f5", 1, &[(1, number("d6")), (-7, number("f4")), (-2, number("f6"))]),
        edax_record("f5d6", -1, &[(-1, number("c3"))]),
    ])
}

fn small_egaroucid_file() -> Vec<u8> {
    egaroucid_file(
        3,
        &[
            egaroucid_record("f5", 1, &egaroucid_leaf(-2, "f6")),
            egaroucid_record("f5d6", -1, &egaroucid_leaf(-1, "c3")),
            egaroucid_record("f5f4", 7, &NO_EGAROUCID_LEAF),
        ],
    )
}

#[test]
fn edax_s_links_and_leaves_keep_their_values_even_without_a_record_behind_them() {
    let book = imported(&small_edax_file());
    assert_eq!(
        shown(book.moves(after("f5"))),
        ["d6 +1.00 at 18", "f6 -2.00 at 18", "f4 -7.00 at 18"]
    );
    assert_eq!(shown(book.moves(after("f5d6"))), ["c3 -1.00 at 18"]);
}

#[test]
fn egaroucid_s_values_and_leaves_keep_their_own_depths() {
    let book = imported(&small_egaroucid_file());
    assert_eq!(
        shown(book.moves(after("f5"))),
        ["d6 +1.00 at 17", "f6 -2.00 at 15", "f4 -7.00 at 17"]
    );
    assert_eq!(shown(book.moves(after("f5d6"))), ["c3 -1.00 at 17"]);

    let older = egaroucid_file(2, &[egaroucid_record("f5", 1, &[1, 1, 63 - number("d6")])]);
    assert_eq!(shown(imported(&older).moves(after("f5"))), ["d6 +1.00 at 17"]);
}

#[test]
fn a_partly_scored_position_keeps_its_value_and_has_no_sure_move() {
    for value in [0, -7] {
        let records = [("f5", value), ("f5f4", 7)]
            .map(|(line, value)| egaroucid_record(line, value, &NO_EGAROUCID_LEAF));
        let book = imported(&egaroucid_file(3, &records));
        assert_eq!(book.score(after("f5")).unwrap().0.discs(), f64::from(value));
        assert_eq!(book.sure_moves(after("f5")), []);
    }
}

#[test]
fn a_leaf_that_is_a_pass_gives_the_position_its_value() {
    let line = crate::board::samples::BEFORE_PASS;
    let book = imported(&edax_file(&[edax_record(line, -12, &[(-12, 64)])]));
    assert_eq!(shown(book.moves(after(line))), ["pass -12.00 at 26"]);
}

#[test]
fn an_illegal_move_is_counted_and_left_out() {
    let file = edax_file(&[edax_record("f5", 1, &[(1, number("a1")), (0, number("f6"))])]);
    let imported = Book::import(&file[..]).unwrap();
    assert_eq!(imported.illegal_moves, 1);
    assert_eq!(shown(imported.book.moves(after("f5"))), ["f6 +0.00 at 18"]);
}

#[test]
fn a_foreign_book_that_is_cut_anywhere_is_refused() {
    for file in [small_edax_file(), small_egaroucid_file()] {
        for length in 9..file.len() {
            let error = Book::import(&file[..length]).err().unwrap();
            assert_eq!(error.to_string(), "the book is cut off");
        }
    }
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn a_book_comes_back_from_edax_s_format(seed: u64) {
        let book = random_graph(seed, 10).to_book();
        let back = imported(&book.to_edax().0);
        prop_assert_eq!(back.len(), book.len());
        let plain = |book: &Book, position| {
            let mut moves: Vec<_> = book.moves(position).iter().map(|m| (m.choice().to_string(), m.score().value, (position.empties() > 20).then(|| m.depth()))).collect();
            moves.sort();
            moves
        };
        for position in positions(&book) {
            let is_exact = |book: &Book| book.score(position).unwrap().0.is_exact();
            prop_assert!(is_exact(&book) || !is_exact(&back));
            prop_assert_eq!(plain(&back, position), plain(&book, position));
        }
    }

    #[test]
    fn a_changed_foreign_book_is_refused_or_gives_a_sound_one(noise: [(usize, u8); 2]) {
        for mut file in [small_edax_file(), small_egaroucid_file()] {
            let length = file.len();
            noise.iter().for_each(|&(at, byte)| file[at % length] = byte);
            if let Ok(imported) = Book::import(&file[..]) {
                prop_assert!(Book::from_bytes(imported.book.to_bytes()).is_ok());
            }
        }
    }
}

/// A book of one position with so many empty squares, whose leaf scores +2 at `level`.
fn edax_line(empties: u32, level: u32) -> (Position, String) {
    let position =
        random_positions(3, empties).find(|position| position.legal_moves().len() > 1).unwrap();
    (position, format!("{position},{level},{},2\n", position.legal_moves()[0]))
}

#[test]
fn only_a_level_at_which_edax_solves_exactly_gives_an_exact_score() {
    for (empties, level, depth, confidence) in [
        (16, 8, 16, 100.0),
        (17, 8, 8, 73.0),
        (21, 12, 21, 100.0),
        (22, 18, 22, 98.0),
        (24, 21, 24, 100.0),
        (26, 21, 26, 98.0),
        (30, 21, 30, 87.0),
        (31, 21, 21, 73.0),
        (40, 60, 40, 100.0),
    ] {
        let (position, line) = edax_line(empties, level);
        let text = imported(line.as_bytes());
        // The bounds of this record meet, as they do above any proven link.
        let Move::Place(best) = position.legal_moves()[0] else { unreachable!() };
        let mut record = edax_record("", 2, &[(2, best.index() as u8)]);
        record[..8].copy_from_slice(&position.board().mover.0.to_le_bytes());
        record[8..16].copy_from_slice(&position.board().opponent.0.to_le_bytes());
        record[34..40].copy_from_slice(&[2, 0, 2, 0, 0, level as u8]);
        for book in [imported(&edax_file(&[record])), imported(&text.to_edax().0), text] {
            let known = book.moves(position)[0];
            assert_eq!(known.score().is_exact(), confidence == 100.0, "{line}");
            assert_eq!(
                (known.depth(), known.confidence().percent()),
                (depth, confidence),
                "{line}"
            );
        }
    }
}

#[test]
fn an_estimate_is_exported_at_no_level_that_edax_takes_for_a_solve() {
    for (empties, depth, level) in [(20, 14, 9), (20, 20, 9), (28, 20, 18), (40, 20, 20)] {
        let (position, _) = edax_line(empties, 0);
        let (board, mut graph) = (position.board(), BookGraph::default());
        let value =
            Value::searched(Estimate::discs(2), effort_on(board, depth, Confidence::DEFAULT));
        let covered = board.moves(Portable);
        graph.offer(board, Some(BookLeaf { covered, best: covered.into_iter().next(), value }));
        assert_eq!(graph.to_book().to_edax().0[42 + 39], level, "{empties} at {depth}");
    }
}

#[test]
fn edax_s_text_is_read_however_it_was_saved_and_a_wrong_line_is_named() {
    let pass = after(crate::board::samples::BEFORE_PASS);
    let rows = [(after("f5"), "F6,-2"), (after("f5d6"), "C3,-1"), (pass, "PA,-12")];
    let text = rows.map(|(position, leaf)| format!("{position},18,{leaf}\n")).concat();
    let book = imported(text.as_bytes());
    assert_eq!(shown(book.moves(after("f5"))), ["d6 +1.00 at 18", "f6 -2.00 at 18"]);
    assert_eq!(book.moves(pass)[0].score().discs(), -12.0);

    let saved = format!("\u{feff}My book\nboard,level,move,score\n\n{text},,,\n").to_lowercase();
    let saved = saved.replace(',', ";").replace('\n', "\r\n");
    assert_eq!(imported(saved.as_bytes()), book);
    assert_eq!(imported(&Vec::from_iter(saved.encode_utf16().flat_map(u16::to_le_bytes))), book);
    for (wrong, line) in
        [(text.replace("C3,", ""), 2), (text[1..].into(), 1), (text.replace(",18", ",61"), 1)]
    {
        assert!(matches!(Book::import(wrong.as_bytes()), Err(BookError::Line(at)) if at == line));
    }
}

#[test]
fn every_exported_position_has_a_leaf_or_links_for_all_its_moves() {
    let values =
        [("", 0), ("f5", 0), ("f5d6", 0), ("f5f6", 1), ("f5f6e6", -1), ("f5f4", 7), ("f5f4e3", 9)];
    let mut records = values.map(|(line, value)| egaroucid_record(line, value, &NO_EGAROUCID_LEAF));
    records[2] = egaroucid_record("f5d6", 0, &egaroucid_leaf(0, "c3"));
    let (file, left_out) = imported(&egaroucid_file(3, &records)).to_edax();
    // Two positions have no move with a score, and in one the only such move is far from the best.
    assert_eq!(left_out, 3);

    let (back, mut rest) = (imported(&file), &file[42..]);
    while !rest.is_empty() {
        let discs = |at: usize| {
            crate::board::SquareSet(u64::from_le_bytes(rest[at..at + 8].try_into().unwrap()))
        };
        let (board, links) = (Board { mover: discs(0), opponent: discs(8) }, usize::from(rest[38]));
        assert!(rest[41 + 2 * links] < 64 || links == board.moves(Portable).len() as usize);
        rest = &rest[42 + 2 * links..];
    }
    // A link without a record would have come back as a position.
    assert_eq!(back.len(), 4);
    assert_eq!(shown(back.moves(after("f5")))[0], "d6 +0.00 at 17");
}

#[test]
fn a_file_without_end_is_refused() {
    struct Cycle<'a>(std::iter::Cycle<std::slice::Iter<'a, u8>>);
    impl Read for Cycle<'_> {
        fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
            buffer.fill_with(|| *self.0.next().unwrap());
            Ok(buffer.len())
        }
    }
    let (edax, line) = (edax_file(&[]), edax_line(30, 5).1);
    let egaroucid = b"DICUORAGE\x03\xff\xff\xff\xff";
    for (start, repeated) in [
        (&edax[..], &[0][..]),
        (&edax, &edax_record("f5", 1, &[(1, number("d6"))])),
        (egaroucid, &[0]),
        (egaroucid, &egaroucid_record("f5", 1, &NO_EGAROUCID_LEAF)),
        (b"", &[0]),
        (b"", b"\n"),
        (b"", line.as_bytes()),
        (line.as_bytes(), b"\n"),
    ] {
        assert!(Book::import(BufReader::new(start.chain(Cycle(repeated.iter().cycle())))).is_err());
    }
}
