//! Other programs' books, written here byte by byte from their layouts.

use super::*;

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
    assert_eq!(shown(book.moves(after(line))), ["pass -12.00 at 18"]);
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
        let back = imported(&book.to_edax());
        prop_assert_eq!(back.len(), book.len());
        let plain = |book: &Book, position| {
            let mut moves: Vec<_> = book.moves(position).iter().map(|m| (m.choice().to_string(), m.score().value, m.depth())).collect();
            moves.sort();
            moves
        };
        for position in positions(&book) {
            prop_assert_eq!(plain(&back, position), plain(&book, position));
        }
    }

    #[test]
    fn a_changed_foreign_book_is_refused_or_gives_a_sound_one(noise: [(usize, u8); 2]) {
        for mut file in [small_edax_file(), small_egaroucid_file()] {
            let length = file.len();
            noise.iter().for_each(|&(at, byte)| file[at % length] = byte);
            if let Ok(imported) = Book::import(&file[..]) {
                prop_assert!(Book::from_bytes(imported.book.as_bytes()).is_ok());
            }
        }
    }
}
