//! The book's own file.

use super::*;
use crate::book::BookError;

/// The header, and the start with f5 at +0.25 from depth 20.
const VERSION_1: [&[u8]; 7] = [
    b"OUTFLNKB\x01\0\0\0\x01\0\0\0",
    b"CRC!",
    b"\0\0\0\x10\x08\0\0\0",
    b"\0\0\0\x08\x10\0\0\0",
    b"\0\0\x08\x04\x20\x10\0\0\x25",
    b"\x19\0\x14\x84\x1c",
    b"\x19\0\x14\x84\x1c",
];

fn with_checksum(mut bytes: Vec<u8>) -> Vec<u8> {
    let checksum = crc32fast::hash(&bytes[20..]);
    bytes[16..20].copy_from_slice(&checksum.to_le_bytes());
    bytes
}

#[test]
fn a_file_of_version_1_opens() {
    let book = Book::from_bytes(with_checksum(VERSION_1.concat())).unwrap();
    let expected = ["d3", "c4", "f5", "e6"].map(|choice| format!("{choice} +0.25 at 20"));
    assert_eq!(shown(book.moves(Position::START)), expected);
}

#[test]
fn a_position_that_no_look_up_can_find_is_refused() {
    let (mut rotated, mut moveless) = (VERSION_1, VERSION_1);
    rotated.swap(2, 3);
    moveless[3] = &[0; 8];
    for parts in [rotated, moveless] {
        let book = Book::from_bytes(with_checksum(parts.concat()));
        assert!(matches!(book, Err(BookError::Damaged(_))));
    }
}

#[test]
fn every_cut_and_every_changed_byte_is_refused() {
    let book = book_of(&[("", "f5", 0, 9), ("f5d6", "c3", 1, 9)]);
    let bytes = &book.to_bytes()[..];
    for at in 0..bytes.len() {
        assert!(matches!(Book::from_bytes(&bytes[..at]), Err(BookError::CutOff)));
        let mut changed = bytes.to_vec();
        changed[at] ^= 4;
        assert!(Book::from_bytes(changed).is_err());
    }
    assert!(matches!(Book::from_bytes([bytes, b"\n"].concat()), Err(BookError::Damaged(_))));
    let later = [&bytes[..8], &[3], &bytes[9..]].concat();
    assert!(matches!(Book::from_bytes(later), Err(BookError::Version(3))));
}

#[test]
fn twenty_thousand_positions_fit_in_a_megabyte() {
    let book = random_graph(1, 10).to_book();
    assert!(book.to_bytes().len() * 20_000 / book.len() < 1_000_000);
}

#[test]
fn the_embedded_book_is_backed_up_and_knows_its_best_moves() {
    let book = Book::embedded();
    assert_eq!(Book::merged([&*book]), *book);
    assert!(Book::from_bytes(include_bytes!("../book.bin")).unwrap() == *book);
    assert_eq!(book.summary().open, 0);
    assert!(!book.moves(Position::START).is_empty());
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn a_book_comes_back_from_its_bytes(seed: u64) {
        let book = random_graph(seed, 10).to_book();
        prop_assert_eq!(Book::from_bytes(book.to_bytes()).unwrap(), book);
    }

    #[test]
    fn nonsense_under_a_right_checksum_gives_no_illegal_move(seed: u64, noise: [(usize, u8); 4]) {
        let mut bytes = random_graph(seed, 10).to_book().to_bytes();
        for (at, byte) in noise {
            // The leaf's moves, which leave the order of the records alone.
            let record = at % (bytes.len() / 38);
            bytes[20 + 38 * record + 16 + at % 9] = byte;
        }
        // Moves in a record that had no leaf give it one with no confidence.
        let book = Book::from_bytes(with_checksum(bytes));
        prop_assume!(book.is_ok());
        let book = book.unwrap();
        for position in positions(&book) {
            for known in book.moves(position) {
                prop_assert!(position.legal_moves().contains(&book.line(position, known)[0]));
            }
        }
        prop_assert!(Book::import(&book.to_edax().0[..]).is_ok());
    }
}
