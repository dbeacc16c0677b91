//! A book of version 1, from release 2.

use std::fs;

use outflank::Game;
use outflank::book::Book;

use crate::common::run;

const STORED: &[u8] = include_bytes!("release-2/small.book");

#[test]
fn a_book_has_the_positions_and_scores_that_it_had() {
    let book = Book::from_bytes(STORED).unwrap();
    let moves = book.moves("f5d6".parse::<Game>().unwrap().position());
    let shown = moves.iter().map(|m| format!("{} {} {}", m.choice(), m.score(), m.depth()));
    assert_eq!(Vec::from_iter(shown), ["c3 +0.10 5", "c4 +0.10 5", "c5 -1.82 5", "c6 -4.87 5"]);
    assert_eq!((book.len(), book.summary().open), (24, 0));
}

#[test]
fn an_unfinished_book_is_resumed_and_costs_no_other() {
    let folder = tempfile::tempdir().unwrap();
    let path = |name| folder.path().join(name);
    fs::write(path("a"), "precious").unwrap();
    fs::write(path("a.unfinished"), STORED).unwrap();
    let (words, out) =
        ("book build --positions 26 --depth 5 --threads 1 --resume --out", path("a"));
    let resumed = run(&Vec::from_iter(words.split(' ').chain(out.to_str())), "");
    assert!(resumed.stderr.contains("a.old.1"), "{resumed:?}");
    assert_eq!(Book::read(out).unwrap().len(), 26);
    assert_eq!(fs::read(path("a.old.1")).unwrap(), b"precious");
}
