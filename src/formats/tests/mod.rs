//! The readers together, from bytes to records.

mod families;
mod keeping;
mod people;
mod trees;
mod writing;

use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::RngSeed;

use super::*;
use crate::board::samples::{BEFORE_PASS, FORCED_PASS};
use crate::board::{Game, Position, Square};

const START_BOARD: &str = "---------------------------O*------*O---------------------------";

const GAME_FORMATS: [Format; 4] = [Format::Transcript, Format::Ggf, Format::Sgf, Format::Pgn];

/// The game `f5d6c3d3`, in every text format.
const SPELLINGS: [&str; 19] = [
    "f5d6c3d3",
    "F5 D6, C3-D3; % a comment",
    "\"f5d6c3d3\"",
    "startpos moves f5 d6 c3 d3",
    "17. f5d6c3d3 34-30",
    "1. F5 d6 2. C3 d3",
    "1. f5 d6 % first\n\n2. c3 d3 # second\n*",
    "1.f5 2.d6 3.c3\n4.d3 {50% of games}",
    "[Event \"a \\\"b\\\"\"]\n[Result \"1-0\"]\n\n1. f5! d6 {two\n\nlines} 2. c3 (2. c5 (f4)) $1\nd3 1-0\n{Black wins}",
    "[Black \"A \"B\" C\"] [Result \"34-30\"]\n1. F5 D6 ; so far\n3. C3 D3\n",
    "[FEN \"8/8/8/3pP3/3Pp3/8/8/8 b - - 0 1\"]\n\nf5 d6 c3 d3 *",
    "(;GM[Othello]PB[C:\\engines\\]BT[1:00]TY[8]B[F5//0.01]W[d6/2,39/1]B[c3]W[d3];)",
    "1 (;GM[Othello]TY[s8r4]BO[8 -------- -------- -------- ---O*---\n---*O--- -------- -------- -------- *]B[f5]W[d6]B[c3]W[d3];)",
    "(;GM[2]FF[4]\nSZ[8]C[a \\] ;B[aa\\] )\n(;b]\n;B[fe]BL[300.0];W[df]\n;B[cc];W[dc])",
    "(\n;GM[2];B[fe](;W[df];B[cc](;W[dc])(;W[gg]))(;W[fd]))",
    "(;GM[2]AB[ed][de]AW[dd][ee]PL[B];B[fe];W[df];B[cc];W[dc])",
    "(;FF[4]SZ[8];B[fd];W[dc];B[cf];W[df])",
    "(;GM[2];B[fe];W[df]\n# a comment\n;B[cc];W[dc]) % and another",
    "\u{a0}f5\td6 c3d3 // moves",
];

/// Each record as `LINE GAME`, or as its error.
fn read(bytes: impl AsRef<[u8]>) -> Vec<String> {
    let describe = |record: Result<Record, RecordError>| match record {
        Ok(Record { line, game, .. }) if game.start() == Position::START => {
            format!("{line} {game}")
        }
        Ok(Record { line, game, .. }) => format!("{line} {}", game.position()),
        Err(error) => error.to_string(),
    };
    match Reader::new(bytes.as_ref()) {
        Ok(records) => records.map(describe).collect(),
        Err(error) => vec![error.to_string()],
    }
}

fn first(text: &str) -> Record {
    text.parse().unwrap_or_else(|error| panic!("{error}: {text}"))
}

fn remarks(reader: &Reader<'_>) -> Vec<String> {
    reader.remarks().iter().map(Remark::to_string).collect()
}

fn wthor(transcripts: &[&str]) -> Vec<u8> {
    let mut bytes =
        vec![20, 24, 10, 13, transcripts.len() as u8, 0, 0, 0, 0, 0, 232, 7, 8, 0, 22, 0];
    for transcript in transcripts {
        let squares = transcript.as_bytes().chunks(2).filter_map(Square::from_name);
        let codes = squares.map(|square| 10 * square.row() + square.column() + 11);
        bytes.extend([0; 8].into_iter().chain(codes).chain([0; 60]).take(68));
    }
    bytes
}

#[test]
fn every_format_gives_the_same_game_alone_and_among_the_others() {
    let (mut file, mut expected) = (String::new(), Vec::new());
    for spelling in SPELLINGS {
        assert_eq!(read(spelling), ["1 f5d6c3d3"], "{spelling}");
        expected.push(format!("{} f5d6c3d3", file.lines().count() + 1));
        file.extend([spelling, "\n"]);
    }
    assert_eq!(read(file), expected);
}

#[test]
fn encodings_and_line_endings_change_nothing() {
    let clean = format!("% Problèmes\n{FORCED_PASS}; PS:-48;\n\n{}\n", SPELLINGS.join("\n"));
    let utf16 =
        |text: &str, to_bytes: fn(u16) -> [u8; 2]| text.encode_utf16().flat_map(to_bytes).collect();
    let marked = format!("\u{feff}{clean}");
    let variants: [Vec<u8>; 6] = [
        clean.replace('\n', "\r\n").into(),
        clean.replace('\n', "\r").into(),
        clean.replace('\u{a0}', " ").chars().map(|latin1| latin1 as u8).collect(),
        utf16(&marked, u16::to_le_bytes),
        utf16(&marked, u16::to_be_bytes),
        marked.into(),
    ];
    for variant in variants {
        assert_eq!(read(variant), read(&clean));
    }
    assert!(read(utf16(&clean, u16::to_le_bytes))[0].contains("--encoding utf-16le"));
}

#[test]
fn boards_are_read_in_the_usual_characters() {
    let cells = &FORCED_PASS[..64];
    for board in [
        FORCED_PASS.replace('X', "*").replace('-', "."),
        FORCED_PASS.replace('X', "b").replace('O', "W").replace(' ', ""),
        FORCED_PASS.replace('X', "0").replace('O', "1"),
        format!("{cells}\tBlack; pass:-48; --:-127; # a comment"),
    ] {
        assert_eq!(read(board), [format!("1 {FORCED_PASS}")]);
    }
}

#[test]
fn what_a_spreadsheet_or_a_forum_adds_changes_nothing() {
    let clean = format!("{START_BOARD} X; F5:+0; D3:-2;");
    let quoted = format!("\"{}\"", clean.replace(';', "\";\""));
    let all = |text: &str| -> Vec<_> {
        Reader::from_text(text).map(|record| record.unwrap().known).collect()
    };
    for line in [clean.replace(';', ","), clean.replace(';', "\t"), quoted] {
        assert_eq!(all(&format!("```text\n\"\"\n{line}\n,,,\n```")), all(&clean));
    }
}

#[test]
fn known_scores_and_names_are_kept() {
    let first = |bytes: &[u8]| Reader::new(bytes).unwrap().next().unwrap().unwrap();
    let known = first(format!("{START_BOARD} X; F5:+0; d3 : -2; --:-127;").as_bytes()).known;
    let known: Vec<_> = known.iter().map(|(choice, score)| format!("{choice}{score}")).collect();
    assert_eq!(known, ["f5+0", "d3-2"]);
    let names = |bytes| [first(bytes).black.name, first(bytes).white.name];
    assert_eq!(names(b"[Black \"Andr\xc3\xa9\"]\n[White \"a\\\"b\"]\nf5"), ["André", "a\"b"]);
    assert_eq!(names(b"(;GM[2]PB[a\\]b]PW[c])"), ["a]b", "c"]);
}

#[test]
fn a_pass_may_be_written_or_left_out_in_every_format() {
    let expected: Game = format!("{BEFORE_PASS}b2").parse().unwrap();
    let written = Record::from(expected.clone()).to_text(Format::Ggf);
    assert_eq!(first(&written.replace("B[PA]", "")).game, expected);
    let before = written.replace("Othello", "2").replace(";)", ")");
    for pass in ["", ";B[]", ";B[tt]"] {
        assert_eq!(first(&before.replace("B[PA]", pass)).game, expected);
    }
    assert_eq!(read(wthor(&[&expected.to_string()])), [format!("1 {expected}")]);
}

#[test]
fn an_sgf_set_up_gives_its_position() {
    let game = first("(;GM[2]AE[dd:ee]AB[aa:ba]AW[ca];B[da])").game;
    assert_eq!(game.position().to_string(), format!("XXXX{} O", "-".repeat(60)));
}

#[test]
fn games_that_share_a_line_are_all_read() {
    assert_eq!(read("2 (;GM[Othello]B[f5];)(;GM[Othello]B[d3];)\nc4"), ["1 f5", "1 d3", "2 c4"]);
}

#[test]
fn a_numbered_list_of_games_is_not_one_game() {
    assert_eq!(read("1. f5d6c3d3\n2. c4e3f6e6\n"), ["1 f5d6c3d3", "2 c4e3f6e6"]);
    assert_eq!(read("1. f5 d6\n1. c4 c3\n"), ["1 f5d6", "2 c4c3"]);
}

#[test]
fn a_title_is_skipped_and_told_of() {
    let mut records = Reader::from_text("\nFFO tests, 40-59\n=====\nf5\nMore tests\nd3\n");
    assert_eq!(records.next().unwrap().unwrap().line, 4);
    assert_eq!(remarks(&records), ["line 2: skipped as a title", "line 3: skipped as a title"]);
    assert!(records.next().unwrap().is_err());
}

#[test]
fn a_bad_record_names_its_cause_and_costs_no_other() {
    let deep = NESTING_LIMIT + 1;
    let many_lines = "z".repeat(1000) + "\n";
    let cases: [(String, &str); _] = [
        (FORCED_PASS[1..].into(), "63 cells, expected 64"),
        (format!("O{FORCED_PASS}"), "65 cells, expected 64"),
        (FORCED_PASS[..64].into(), "no side to move"),
        (format!("Z{}", &FORCED_PASS[1..]), "'Z' is not a cell"),
        (FORCED_PASS.replace('O', "0"), "'0' is not a cell"),
        (format!("{START_BOARD} X; A1:+2;"), "listed move a1 is illegal"),
        (format!("{START_BOARD} X; F5:+66;"), "a score from -64 to +64"),
        (format!("{START_BOARD} X; F5 +2;"), "a move and its score"),
        (format!("{START_BOARD} X; F5:0; f5:2"), "f5 is listed twice"),
        (format!("{START_BOARD} X{}", " F5:+0".repeat(9)), "a move and its score"),
        ("garbage".into(), "\"garbage\" is not a move"),
        ("Z9 F5 D6 and so on".into(), "\"Z9\" is not a move"),
        ("F5 and so on".into(), "ply 2: \"and\" is not a move"),
        ("f5 pa".into(), "ply 2: pass is illegal"),
        ("f5d6;c3".into(), "ply 3: \";c3\" is not a move"),
        ("3. c4 c3".into(), "the moves start at number 3"),
        ("f5 1-0 d6".into(), "nothing after the result"),
        ("f5 {d6".into(), "\"{\" is never closed"),
        ("34-30".into(), "found no moves and no position"),
        ("[Event \"x]\n1. f5 *".into(), "a tag such as"),
        ("[Event \"x\"]\n1. f5 a1\n2. c3 *".into(), "ply 2: a1 is illegal"),
        ("[FEN \"8/8/9 b\"]\n*".into(), "a FEN of 8 rows"),
        ("(;GM[Othello]B[f5]".into(), "\"(\" is never closed"),
        ("(;GM[Othello]W[f5];)".into(), "f5 is given to white, but it is black's turn"),
        ("(;GM[Othello]B[f5]Wd6];)".into(), "a property name"),
        ("(;GM[Othello]TY[8a];)".into(), "the usual rules"),
        ("(;GM[Othello]TY[10];)".into(), "size 8"),
        ("(;GM[Othello]BO[10 -- *];)".into(), "size 8"),
        ("(;GM[1]SZ[8];B[fe])".into(), "GM[2], for Othello"),
        ("(;GM[2]SZ[10])".into(), "size 8"),
        ("(;GM[2]AB[aa])".into(), "no side to move"),
        ("(;GM[2];B[fe];AB[aa])".into(), "no set-up after the first move"),
        ("(;".repeat(deep) + &")".repeat(deep), "nest more than 1000 deep"),
        (format!("f5 {}{}", "(".repeat(deep), ")".repeat(deep)), "nest more than 1000 deep"),
        ("x".repeat(SIZE_LIMIT + 1), "the line is longer than 1 MiB"),
        (format!("(;GM[2]C[{}])", many_lines.repeat(1100)), "the record is longer than 1 MiB"),
        (format!("[Event \"\"]\n{{{}}} *", many_lines.repeat(1100)), "record is longer than 1 MiB"),
    ];
    for (bad, cause) in cases {
        let lines = bad.lines().count();
        let results = read(format!("{bad}\nf5\n(;GM[2];B[dc])"));
        assert!(results[0].starts_with("line 1: ") && results[0].contains(cause), "{results:?}");
        assert_eq!(results[1..], [format!("{} f5", lines + 1), format!("{} d3", lines + 2)]);
    }
    assert_eq!(
        read(b"f5\xff\nf5"),
        [
            "line 1: ply 2: \"\u{fffd}\" is not a move; expected a square from a1 to h8, or pass",
            "2 f5"
        ]
    );
}

#[test]
fn a_record_that_is_cut_short_does_not_swallow_the_next() {
    let results = read("(;GM[Othello]PB[A\n(;GM[Othello]B[f5];)");
    assert_eq!(results, ["line 1: a \"[\" is never closed", "2 f5"]);
    let results = read("[Event \"a\"]\nf5 {oh\n[Event \"b\"]\nd3");
    assert_eq!(results, ["line 1: a \"{\" is never closed", "3 d3"]);
    let results = read("[Event \"a\"]\n[Event \"b\"]\nd3");
    assert_eq!(results, ["line 1: found no moves and no position", "2 d3"]);
}

#[test]
fn damaged_wthor_is_told_of() {
    let file = wthor(&["f5d6", "f5a1", "f5f6"]);
    let illegal = "game 2: ply 2: a1 is illegal for white: it turns no disc";
    assert_eq!(read(&file), ["1 f5d6", illegal, "3 f5f6"]);
    for missing in [1, 68] {
        let cut_short = "game 3: the file is cut short; its header counts 3 games";
        assert_eq!(read(&file[..file.len() - missing]), ["1 f5d6", illegal, cut_short]);
    }
    let with = |at: usize, byte| read([&file[..at], &[byte], &file[at + 1..]].concat()).remove(0);
    assert_eq!(with(12, 10), "its board has size 10, not 8");
    assert_eq!(with(24, 0), "game 1: found \"0\", expected the code of a square");
    assert_eq!(read(&file[..9]), ["its WTHOR header is cut short"]);
}

/// Valid records of every kind, joined, and then damaged here and there.
fn damaged_file() -> impl Strategy<Value = Vec<u8>> {
    let mut samples: Vec<Vec<u8>> = SPELLINGS.map(Vec::from).into();
    samples.extend(families::samples().into_iter().map(Vec::from));
    samples.extend([
        wthor(&[BEFORE_PASS]),
        format!("{FORCED_PASS}; PS:-48;").into(),
        vec![0xff, 0xfe],
    ]);
    let byte = prop_oneof![any::<u8>(), select(&b"()[]{};:\\\"/.-\n\r09"[..])];
    let edits = prop::collection::vec((any::<Index>(), 0..4_usize, prop::option::of(byte)), 0..6);
    (prop::collection::vec(select(samples), 1..4), edits).prop_map(|(samples, edits)| {
        let mut bytes = samples.join(&b'\n');
        for (place, removed, inserted) in edits {
            let at = place.index(bytes.len() + 1);
            bytes.splice(at..bytes.len().min(at + removed), inserted);
        }
        bytes
    })
}

fn seeded(cases: u32) -> ProptestConfig {
    let rng_seed = RngSeed::Fixed(1);
    ProptestConfig { cases, rng_seed, failure_persistence: None, ..ProptestConfig::default() }
}

proptest! {
    #![proptest_config(seeded(4000))]

    #[test]
    fn no_bytes_make_a_reader_panic_or_run_on(
        bytes in prop_oneof![4 => damaged_file(), 1 => any::<Vec<u8>>()],
    ) {
        let items = Reader::new(&bytes[..]).into_iter().flatten().take(bytes.len() + 1);
        let lines: Vec<_> =
            items.map(|item| item.map_or_else(|error| error.line, |record| record.line)).collect();
        prop_assert!(lines.len() <= bytes.len() && lines.is_sorted());

        for record in Reader::new(&bytes[..]).into_iter().flatten().flatten() {
            for format in GAME_FORMATS {
                prop_assert_eq!(&first(&record.to_text(format)).game, &record.game);
            }
            for format in [Format::Ggf, Format::Sgf, Format::Pgn, Format::Json] {
                let (text, mut dropped) = (record.to_text(format), Dropped::default());
                let back: Vec<_> = Reader::new(text.as_bytes()).unwrap().collect();
                let [Ok(back)] = &back[..] else { panic!("{back:?}: {text}") };
                prop_assert_eq!([&back.black.name, &back.white.name], [&record.black.name, &record.white.name]);
                back.write(format, &mut dropped);
                prop_assert!(dropped.is_empty(), "{}: {}", dropped, text);
            }
        }
    }
}
