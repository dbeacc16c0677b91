//! What players' programs save and copy, and what is kept of it.

use super::*;
use crate::board::Color;

const OPENING: &str = "f5d6c3d3";
/// Black takes every disc.
const WIPEOUT: &str = "e6f4e3f6g5d6e7f5c5";

fn board() -> Position {
    OPENING.parse::<Game>().unwrap().position()
}

fn rows(cells: &str, row: impl Fn(usize, String) -> String) -> String {
    let cells: Vec<_> = cells.chars().take(64).collect();
    (1..)
        .zip(cells.chunks(8))
        .map(|(number, cells)| row(number, String::from_iter(cells)) + "\n")
        .collect()
}

fn spaced(cells: &str) -> String {
    cells.chars().flat_map(|cell| [cell, ' ']).collect()
}

/// Texts of one record each, which ends in [`board`].
pub(super) fn samples() -> Vec<String> {
    let (board, early) = (board().to_string(), "f5d6".parse::<Game>().unwrap().position());
    let (cells, stars) = (&board[..64], board.replace('X', "*"));
    let letters = "  A B C D E F G H";
    let edax = |panel: &'static str| {
        move |number: usize, cells: String| {
            let panel = if number == 2 { panel } else { "*: discs = 4    moves = 5" };
            format!("{number} {}{number}  {panel}", spaced(&cells))
        }
    };
    let moves = r#"[{"t":9,"m":"f5"},{"m":"D6"},{"m":"c3"},{"m":"d3"},{"s":"LOSE:TIMEUP"}]"#;
    let quest = format!(r#"{{"players":[{{"name":"a}}"}}],"position":{{"moves":{moves}}}}}"#);
    let pretty = format!("{:#}", quest.parse::<serde_json::Value>().unwrap());
    vec![
        format!("{early} C3D3"),
        format!("{}c3 d3", early.to_string().replace(' ', "")),
        format!("{early} moves c3 d3"),
        format!("{} Black 2. c3 d3", &early.to_string()[..64]),
        format!("[8 {}*]", rows(&stars, |_, row| row).replace('\n', " ")),
        format!("BO[8 {stars}]"),
        format!("{cells}\nBlack"),
        format!("{cells}\n\nBlack to move\nSaved by a program"),
        format!("{cells},X"),
        format!("{}*", rows(&stars, |_, row| row)),
        format!("{} X", rows(cells, |_, row| spaced(&row)).trim_end()),
        format!("{letters}\n{}{letters}", rows(&stars, edax("* to move"))),
        format!("{letters}   BLACK\n{}{letters}   WHITE", rows(&stars, edax("Black's turn (*)"))),
        format!("{letters}\n{}{letters}\n\n* to move", rows(&stars, edax(""))),
        diagram::plain(board.parse().unwrap()),
        "Ｆ５ｄ６　Ｃ３ｄ３".into(),
        "+f5-d6+c3-d3: -04 10".into(),
        "F5d6C3d3        Parallel, with f4".into(),
        "f5d6c3d3 Tiger".into(),
        "f5d6c3d3   Ox".into(),
        "[Date \"1\"]\n[Date \"2\"]\nf5d6c3d3 *".into(),
        "(;GM[2]ON[Anti-Tiger];B[fe];W[df];B[cc];W[dc])".into(),
        "Tiger: f5d6c3d3".into(),
        "Shared from an app\nDate: Mon 14:00\n\nMove sequence: f5d6c3d3\n\nA  (B)  4:4  (W)  B"
            .into(),
        "[FEN \"startpos\"]\n\n1. f5 d6 2. c3 d3 *".into(),
        "[FEN \"startpos moves f5 d6\"]\n\n1. c3 d3 *".into(),
        "(;FF[4]GM[2]\nAB[e4][d5]AW[d4][e5]PL[B]\nRE[Void]\nB[f5];W[d6];\nB[c3];W[d3];\n)".into(),
        format!("[{quest}]"),
        format!("{{\"games\": [\n{pretty}\n]}}"),
        format!("[\n{pretty}\n]"),
        quest,
        r#"{"moves":["f5","d6","c3","d3"]}"#.into(),
        format!(r#"{{"position":"{board}","moves":[{{"move":"c4"}}],"score":2}}"#),
        "id,winner,game_moves\n7,1,f5d6c3d3".into(),
        "sep=;\n\"Moves\";\"Note\"\n\"f5 d6 c3 d3\";\"two\nlines; \"\"quoted\"\"\"".into(),
        "#;Black;Partie;moves\n1;A;f5d6c3d3;4".into(),
        ";black;transcript\n;A;f5d6c3d3".into(),
        format!("count\tobf\tscore\n3\t{board};\t-2"),
        format!("Board,Side to move\n'{cells},black"),
        format!("position|moves\n{board}|{OPENING}"),
        format!("position|moves\n{early}|c3d3"),
        "Transcript\nf5d6c3d3".into(),
        "7,A,B,f5d6c3d3".into(),
    ]
}

#[test]
fn each_family_gives_its_position_alone_twice_and_however_it_is_saved() {
    let positions = |bytes: &[u8]| -> Vec<_> {
        let end = |record: Result<Record, _>| record.map(|record| record.game.position());
        Reader::new(bytes).unwrap().map(|it| end(it).map_err(|error| error.to_string())).collect()
    };
    for text in samples() {
        let windows = format!("\u{feff}{}\r\n", text.replace('\n', "\r\n"));
        let utf16: Vec<_> = windows.encode_utf16().flat_map(u16::to_le_bytes).collect();
        let titled = format!("My collection\n\n{text}\n\n");
        for bytes in [text.as_bytes(), windows.as_bytes(), &utf16, titled.as_bytes()] {
            assert_eq!(positions(bytes), [Ok(board())], "{text}");
        }
        let twice = format!("{text}\n{text}\n{OPENING}");
        assert_eq!(positions(twice.as_bytes()), vec![Ok(board()); 3], "{text}");
    }
}

#[test]
fn what_is_ambiguous_or_damaged_is_refused_with_its_cause() {
    let board = board().to_string();
    let (cells, digits) = (&board[..64], board[..64].replace('X', "0").replace('O', "1"));
    let grid = rows(cells, |_, row| row);
    for (text, cause) in [
        (format!("{cells} 0"), "no side to move"),
        (format!("{cells} -2"), "no side to move"),
        (format!("{digits} Wing variation"), "no side to move"),
        (format!("{digits} X-square opening"), "no side to move"),
        (format!("{} b3", &board[1..]), "63 cells"),
        (format!("-{board}; C4:+0"), "65 cells"),
        (format!("{board} a1"), "a1 is illegal"),
        (format!("{board},c4"), "a move and its score"),
        (grid.clone(), "no side to move"),
        (format!("{}X", &grid[9..]), "56 cells"),
        (format!("{}{}X", &grid[..20], &grid[21..]), "a row of 8 cells"),
        ("f5d6 c3 x3".into(), "\"x3\" is not a move"),
        ("f5d6   zz c3 d3".into(), "\"zz\" is not a move"),
        ("+f5+d6: +00 10".into(), "it is white's turn"),
        ("[Variant \"anti\"]\n1. f5 *".into(), "the usual rules"),
        ("id,moves\n1,".into(), "no moves"),
        ("id,moves\n1,\"f5".into(), "a quote is never closed"),
        ("id,moves\n1,f5,d6".into(), "no more cells than the header"),
        ("#NAME?,4".into(), "formula"),
        ("Date: today".into(), "no moves"),
        (r#"{"position":{"size":6,"moves":[]}}"#.into(), "size 8"),
        (r#"{"position":{"moves":[{"x":1}]}}"#.into(), "a move"),
        (r#"{"moves":"f5",}"#.into(), "bad JSON"),
        (r#"{"error":"not found"}"#.into(), "no moves"),
    ] {
        let results = read(&text);
        assert!(results.len() == 1 && results[0].contains(cause), "{text}: {results:?}");
    }
    let cut_short = read("{\"moves\":\"f5\n{\"moves\":\"d3\"}");
    assert_eq!(cut_short, ["line 1: a \"{\" is never closed", "2 d3"]);
}

#[test]
fn players_event_date_and_result_are_kept() {
    let quest = r#"{"players":[{"name":"A"},{"id":"B"}],"created":"D","event":"E",
        "position":{"moves":[{"m":"f5"},{"s":"LOSE:RESIGN"}]}}"#;
    for text in [
        quest,
        "(;GM[Othello]PC[E]DT[D]PB[A]PW[B]RE[+64.000:r]B[f5];)",
        "(;GM[2]EV[E]DT[D]PB[A]PW[B]RE[B+Resign];B[fe])",
        "[Event \"E\"][Date \"D\"][Black \"A\"][White \"B\"][Termination \"resigned\"]\nf5 1-0",
        "White,Black,Tournament,Date,Winner,Termination,Moves\nB,A,E,D,A,resignation,f5",
        "Event: E\nDate: D\nResult: B+R\nMoves: f5\nA (B) 4:1 (W) B",
    ] {
        let Record { black, white, event, date, result, .. } = first(text);
        let result = result.unwrap().to_string();
        assert_eq!([black.name, white.name, event, date, result], ["A", "B", "E", "D", "B+R"]);
    }
}

#[test]
fn question_marks_are_no_name_in_any_family() {
    for text in [
        "(;GM[2]PB[?]PW[???];B[fe])",
        "[Black \"?\"][White \"?\u{7f}\"]\nf5 *",
        "Black,White,Moves\n?,??,f5",
        "Moves: f5\n? (B) 4:1 (W) ???",
    ] {
        let Record { black, white, .. } = first(text);
        assert_eq!([black.name, white.name], ["", ""], "{text}");
    }
}

#[test]
fn a_finished_board_completes_a_result_and_overrules_none_that_says_more() {
    let result = |recorded: &str| first(&format!("[Result \"{recorded}\"]\n{WIPEOUT}")).result;
    for recorded in ["*", "1-0", "13-0", "64-0"] {
        assert_eq!(result(recorded), Some(GameResult::by_margin(64)));
    }
    assert_eq!(result("W+T").unwrap().winner(), Some(Color::White));
    assert_eq!(first("f5 30-34").result, Some(GameResult::by_margin(-4)));
    assert_eq!(first("Moves: f5\nA (B) 4:1 (W) B").result, None);
}

#[test]
fn an_xot_game_is_known_by_its_mark() {
    for text in [
        "[Variant \"xot\"]\nf5 *",
        "[Event \"Club XOT night\"]\nf5 *",
        "(;GM[2]ON[XOT];B[fe])",
        r#"{"gtype":"reversi_xot","position":{"moves":[]}}"#,
        r#"{"position":{"startPos":"f5d6c3d3c4f4f6f3","moves":[{"m":"e6"}]}}"#,
    ] {
        assert_eq!(first(text).given, 8, "{text}");
    }
    assert_eq!(first("[Event \"Exotic\"]\nf5 *").given, 0);
}

#[test]
fn whatever_is_read_past_is_remarked_on() {
    for (text, remark) in [
        ("2\nf5 d6  Name", "line 1: skipped as a title"),
        ("id,moves\n1,f5", "line 1: columns that are only kept as tags: [\"id\"]"),
        ("winner,game\n1,f5d6", "line 1: no column has a name such as moves or position"),
        ("1,f5d6", "line 1: there is no header, so only column 2 is used"),
        ("\n[Result \"odd\"]\nf5", "line 2: the result \"odd\" is not understood"),
    ] {
        let mut reader = Reader::from_text(text);
        reader.next().unwrap().unwrap();
        assert_eq!(remarks(&reader), [remark]);
    }
}

#[test]
fn wthor_takes_its_names_from_the_files_beside_it() {
    let folder = tempfile::tempdir().unwrap();
    let save = |name: &str, bytes: &[u8]| std::fs::write(folder.path().join(name), bytes).unwrap();
    let names = |width: usize, names: [&[u8]; 2]| {
        let padded = names.map(|name| [name, &vec![0; width - name.len()]].concat());
        [&wthor(&[])[..], &padded.concat()].concat()
    };
    let mut games = wthor(&[OPENING, OPENING]);
    games[16..23].copy_from_slice(&[1, 0, 1, 0, 0, 0, 30]);
    games[16 + 68 + 2] = 9;
    save("games.wtb", &games);
    save("WTHOR.JOU", &names(20, [b"One", b"\xc9lan"]));
    save("wthor.trn", &names(26, [b"", b"Open"]));

    let mut reader = Reader::open(folder.path().join("games.wtb")).unwrap();
    let Record { black, white, event, date, result, .. } = reader.next().unwrap().unwrap();
    assert_eq!([black.name, white.name, event, date], ["Élan", "One", "Open", "2024"]);
    assert_eq!(result, Some(GameResult::by_margin(-4)));
    assert_eq!(reader.next().unwrap().unwrap().black.name, "");
    assert!(remarks(&reader)[0].contains("WTHOR.JOU has no name 9"));
}

#[test]
fn an_array_longer_than_the_limit_of_a_record_is_streamed() {
    let game = format!("  {{\"moves\": \"f5\", \"note\": \"{}\"}},\n", "n".repeat(1000));
    let results = read(format!("[\n{}{{\"moves\": \"d3\"}}\n]", game.repeat(1100)));
    assert_eq!((results.len(), results[1100].as_str()), (1101, "1102 d3"));
}
