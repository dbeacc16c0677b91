//! The book in play, under every protocol.

use std::collections::HashSet;

use outflank::book::Book;
use tempfile::TempDir;

use crate::client::{matching, pipe, position_after, word_after};
use crate::common::run;

/// A folder with a book at depth 3, and the flag that names it.
fn small_book() -> (TempDir, String) {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("book").display().to_string();
    let words = "book build --positions 30 --depth 3 --threads 1 --hash 1 --out".split(' ');
    assert_eq!(run(&words.chain([&*path]).collect::<Vec<_>>(), "").status, Some(0));
    (folder, format!("--book {path}"))
}

fn last_info(flags: &str, script: &str) -> String {
    matching("info depth ...", &pipe(flags, script)).pop().unwrap().to_owned()
}

#[test]
fn the_book_plays_on_a_clock_and_from_level_8_but_under_no_other_limit() {
    let (_folder, book) = small_book();
    for (script, is_used) in [
        ("go btime 900 wtime 900", true),
        ("go movetime 50", true),
        ("go", true),
        ("setoption name Level value 8\ngo", true),
        ("setoption name Level value 7\ngo", false),
        ("go depth 3", false),
        ("go nodes 500 btime 900 wtime 900", false),
        ("setoption name Book value off\ngo movetime 50", false),
        ("position startpos moves f5 f4 g3 g4\ngo movetime 50", false),
    ] {
        assert_eq!(word_after("nodes", &last_info(&book, script)) == "0", is_used, "{script}");
    }
    assert_eq!(word_after("nodes", &last_info("", "go")), "0");
}

#[test]
fn every_protocol_plays_the_book_s_best_move_if_it_may_lose_nothing() {
    let (folder, book) = small_book();
    let best = Book::read(folder.path().join("book")).unwrap().moves(position_after("f5"))[0];
    let (choice, discs) = (best.choice(), best.score().discs());
    // No search at this level would ever end.
    let flags = format!("{book} --max-loss 0 --level 60");
    for (script, reply) in [
        ("position startpos moves f5\ngo", format!("bestmove {choice}")),
        ("ugi\nposition startpos moves f5\ngo", format!("bestmove {choice}")),
        ("play black f5\ngenmove white", format!("= {choice}")),
        ("nboard 2\nmove F5\ngo", format!("=== {choice}/{discs:.2}/...").to_uppercase()),
    ] {
        assert_eq!(matching(&reply, &pipe(&flags, script)).len(), 1, "{script}");
    }
    let sitting = pipe(&format!("play {flags}"), "f5\nquit");
    assert!(sitting.contains(&format!("Outflank plays {choice}.")), "{sitting:#?}");
}

#[test]
fn equal_moves_vary_and_searchmoves_holds() {
    let (_folder, book) = small_book();
    let replies = pipe(&book, "go\n".repeat(40));
    assert_eq!(HashSet::<_>::from_iter(matching("bestmove ...", &replies)).len(), 4);
    let replies = pipe(&book, "go searchmoves e6\n".repeat(9));
    assert_eq!(matching("bestmove e6", &replies).len(), 9);
}

#[test]
fn hints_mark_book_moves_and_search_the_others() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("book").display().to_string();
    run(&["book", "build", "--games", "f5", "--depth", "3", "--out", &path], "");
    let hints = |count| {
        let replies = pipe(&format!("--book {path} --level 8"), format!("move F5\nhint {count}"));
        assert_eq!(replies.last().unwrap(), "status");
        let moves = |kind| -> HashSet<_> {
            let lines = matching(kind, &replies).into_iter();
            lines.map(|line| line.split([' ', '-']).nth(1).unwrap().to_owned()).collect()
        };
        (moves("book ... 0 3"), moves("search ..."))
    };
    let ((first, none), (marked, searched)) = (hints(1), hints(64));
    assert!(first.len() == 1 && none.is_empty() && first == marked);
    assert!(searched.len() == 2 && searched.is_disjoint(&marked));
}
