//! Games as people type and print them: in lists, diagrams and sheets, with labels, in any encoding.

use super::*;
use crate::board::Move;

const OPENING: &str = "f5d6c3d3";

fn only_game(text: &str) -> Record {
    let records: Result<Vec<_>, _> = Reader::from_text(text).collect();
    let records = records.unwrap_or_else(|error| panic!("{error}: {text}"));
    let [record] = records.try_into().unwrap_or_else(|_| panic!("not one record: {text}"));
    record
}

fn players(text: &str) -> Vec<String> {
    let names = |record: Record| format!("{}-{}", record.black.name, record.white.name);
    Reader::from_text(text).map(|it| it.map_or_else(|error| error.to_string(), names)).collect()
}

#[test]
fn bullets_and_numberings_change_nothing() {
    let bullets = "・|• |- |* |+ |– |● |> |> - |- [x] |→ |a) |(b) |iv. |7 |No.7 |第1局 |①|(3) |[3] |3: |3、|３．";
    for bullet in bullets.split('|') {
        assert_eq!(
            read(format!("{bullet}{OPENING}\n{bullet}D3")).remove(0),
            "1 f5d6c3d3",
            "{bullet}"
        );
    }
    for moves in [
        "①f5 ②d6 ③c3 ④d3",
        "(1)f5 (2)d6 (3)c3 (4)d3",
        "1:f5 2:d6 3:c3 4:d3",
        "F5→D6→C3→D3",
        "f5、d6、c3、d3",
    ] {
        assert_eq!(read(moves), ["1 f5d6c3d3"], "{moves}");
    }
    assert_eq!(only_game("- Tiger: f5d6c3d3").event, "Tiger");
    for bullet in ["-", "*", "•"] {
        assert_eq!(read(format!("{bullet} {FORCED_PASS}")), [format!("1 {FORCED_PASS}")]);
    }
}

#[test]
fn a_board_may_have_a_semicolon_before_its_moves() {
    let early = "f5d6".parse::<Game>().unwrap().position();
    for (moves, plies) in [(";C3d3", 2), ("; c3 d3", 2), (",c3d3", 2), (";C3", 1), (";", 0)] {
        let game = only_game(&format!("{early}{moves}")).game;
        assert_eq!((game.start(), game.plies().len()), (early, plies), "{moves}");
    }
    assert!(read(format!("{early}; C3;"))[0].contains("a move and its score"));
}

#[test]
fn any_cell_of_a_sheet_may_have_several_lines() {
    for text in [
        "event,black,white,moves\n\"Cup\nfinal\",One,Two,f5d6",
        "event,black,white,moves\n\"\nCup\n\nfinal\",One,Two,f5d6",
        "event;black;white;moves\n\"Round: 1\nWhite: rooks\";One;Two;f5d6",
        "event,black,white,moves\nEvent: final,One,Two,f5d6",
        "\"Tournament\nname\",black,white,moves\nCup,One,Two,f5d6",
        "黒,白,棋譜\nOne,Two,Ｆ５Ｄ６",
    ] {
        assert_eq!(players(text), ["One-Two"], "{text}");
    }
    assert_eq!(only_game("event,moves\n\"Cup\nfinal\",f5d6").event, "Cup final");
}

#[test]
fn further_columns_and_labels_are_kept() {
    for text in ["table,notes,moves\n7,Close,f5d6", "Notes: Close\ntable: 7\nf5d6"] {
        let record = only_game(text);
        assert_eq!((record.tag("table"), record.comment.as_str()), (Some("7"), "Close"), "{text}");
    }
}

#[test]
fn labelled_lines_go_to_the_game_that_they_belong_to() {
    let sensei = "f5d6\nRound: 2\nBlack: One\nWhite: Two\nTournament: Cup\nYear: 2020\n\
        Black disks: 40\nWhite disks: 24\nNotes: f5d6 is usual\nbut dull\n";
    let record = only_game(sensei);
    assert_eq!((&*record.event, record.result), ("Cup", Some(GameResult::by_margin(16))));
    assert_eq!((record.tag("Round"), &*record.comment), (Some("2"), "f5d6 is usual\nbut dull"));
    assert_eq!(players(&sensei.repeat(2)), ["One-Two"; 2]);

    for (text, expected) in [
        (
            "黒：One\n白：Two\n棋譜：F5D6\n結果：40-24\n黒：A\n白：B\n棋譜：\nD3",
            &["One-Two", "A-B"][..],
        ),
        ("黒：One　白：Two　棋譜：F5D6\nBlack: A, White: B\nd3", &["One-Two", "A-B"]),
        ("f5\nBlack: One\n\nd3\nBlack: A", &["One-", "A-"]),
        ("f5\n\nBlack: A\n\nd3", &["-", "A-"]),
        ("f5\nBlack: A\nd3", &["-", "A-"]),
        ("f5\nBlack: A\n\nMoves: d3", &["-", "A-"]),
    ] {
        assert_eq!(players(text), expected, "{text}");
    }
}

/// The diagram of `game`, with `signs` for an empty square and for each of the first discs.
fn diagram(game: &Game, signs: [&str; 2], row: impl Fn(usize, &[String]) -> String) -> String {
    let placed: Vec<_> = game.plies().iter().filter(|(_, choice)| *choice != Move::Pass).collect();
    let cell = |square| match placed.iter().position(|it| it.1 == Move::Place(square)) {
        Some(index) => format!("{:>2}", index + 1),
        None => format!("{:>2}", signs[usize::from(Position::START.disc(square).is_some())]),
    };
    let cells: Vec<_> = Square::all().map(cell).collect();
    (1..).zip(cells.chunks(8)).map(|(number, cells)| row(number, cells) + "\n").collect()
}

#[test]
fn a_numbered_diagram_gives_its_game_in_any_frame() {
    let mut whole: Game = BEFORE_PASS.parse().unwrap();
    while let Some(&choice) = whole.position().legal_moves().first() {
        whole.play(choice).unwrap();
    }
    let (letters, rule) = ("   a  b  c  d  e  f  g  h\n", "  +--+--+--+--+--+--+--+--+\n");
    for game in [whole, OPENING.parse().unwrap()] {
        let spaced = |_, cells: &[String]| cells.join(" ");
        let labelled = |number, cells: &[String]| format!("{number} {}", cells.join(" "));
        let framed =
            |number, cells: &[String]| format!("{number} |{}| {number}\n{rule}", cells.join("|"));
        let table = |_, cells: &[String]| format!("| {} |", cells.join(" | "));
        for text in [
            diagram(&game, [".", "()"], spaced),
            diagram(&game, ["--", "●"], spaced).replace('1', "１"),
            diagram(&game, ["0", "X"], labelled),
            format!("{letters}{}", diagram(&game, ["", ""], labelled)),
            format!("{letters}{rule}{}{letters}", diagram(&game, ["", "##"], framed)),
            format!("{rule}{}", diagram(&game, ["", "O"], framed)),
            format!(
                "|a|b|c|d|e|f|g|h|\n{}|\n{}",
                "|---".repeat(8),
                diagram(&game, ["", ""], table)
            ),
            format!(
                ",A,B,C,D,E,F,G,H\n{}",
                diagram(&game, ["", ""], |n, it| format!("{n},{}", it.join(",")))
            ),
        ] {
            assert_eq!(only_game(&format!("Final\n{text}")).game, game, "{text}");
            assert_eq!(
                players(&format!("Black: One\n{text}\n{text}d3")),
                ["One-", "-", "-"],
                "{text}"
            );
        }
    }
    let text = diagram(&OPENING.parse().unwrap(), [".", "o"], |_, cells| cells.join(" "));
    assert!(read(text.replace('3', "2"))[0].contains("has move 2 where move 3 is due"));
}

/// Each name ends in a character whose second byte is a backslash or a bracket in Shift_JIS.
const NAMES: [&str; 2] = ["代表", "好評"];

fn names_and_remarks(bytes: &[u8], encoding: &str) -> (Vec<[String; 2]>, Vec<String>) {
    let mut reader = Reader::with_encoding(bytes, encoding.parse().unwrap()).unwrap();
    let (mut names, mut said) = (Vec::new(), Vec::new());
    while let Some(record) = reader.next().map(Result::unwrap) {
        assert_eq!(record.game.to_string(), "f5");
        names.push([record.black.name, record.white.name]);
        said.extend(remarks(&reader));
    }
    (names, said)
}

#[test]
fn a_label_that_is_only_quoted_or_copied_changes_no_encoding() {
    let [black, white] = NAMES;
    let pgn = format!("[Event \"(;CA[sjis]\"]\n[Black \"{black}\"]\n[White \"{white}\"]\nf5 *\n");
    let ggf = first(&format!("(;GM[Othello]CA[sjis]PB[{black}]PW[{white}]B[f5];)"));
    for text in [pgn, ggf.to_text(crate::formats::Format::Ggf)] {
        assert_eq!(names_and_remarks(text.as_bytes(), "utf-8").0, [NAMES.map(String::from)]);
    }
}

#[test]
fn the_mark_comes_before_the_label_and_that_before_the_given_encoding() {
    let [black, white] = NAMES;
    let japanese = |text: &str| encoding_rs::SHIFT_JIS.encode(text).0.into_owned();
    let sgf = format!("(;GM[2]PB[{black}]\nCA[Shift_JIS]PW[{white}];B[fe])");
    let pgn = format!("[Black \"{black}\"]\n[White \"{white}\"]\nf5 *\n");
    let unlabelled = sgf.replace("CA[Shift_JIS]", "");
    for (bytes, encoding, games) in [
        (japanese(&sgf), "utf-8", 1),
        (japanese(&sgf), "gbk", 1),
        (japanese(&format!("{pgn}{unlabelled}")), "sjis", 2),
        (
            [
                japanese(&sgf),
                unlabelled.clone().into(),
                japanese(&format!("{sgf}\n")),
                pgn.clone().into(),
            ]
            .concat(),
            "utf-8",
            4,
        ),
        (format!("\u{feff}{sgf}").into(), "latin1", 1),
        (sgf.encode_utf16().flat_map(u16::to_be_bytes).collect(), "utf-16be", 1),
    ] {
        assert_eq!(
            names_and_remarks(&bytes, encoding),
            (vec![NAMES.map(String::from); games], vec![])
        );
    }
    assert_eq!(first(&sgf).black.name, black);

    let (names, said) = names_and_remarks(&japanese(&format!("{pgn}{unlabelled}")), "utf-8");
    assert!(names.len() == 2 && names[0][0].contains('\u{fffd}'));
    assert!(matches!(&said[..], [it] if it.starts_with("line 1: ") && it.contains("--encoding")));
}

#[test]
fn wthor_files_may_be_joined_with_or_without_their_names() {
    let names = |width: usize, name: &str| {
        let mut header = wthor(&[]);
        header[8] = 1;
        [header, format!("{name:\0<width$}").into()].concat()
    };
    let (one, two) = (wthor(&["f5d6", "f5f6"]), wthor(&["f5f4"]));
    let joined =
        [names(20, "One"), names(26, "Cup"), one.clone(), wthor(&[]), two.clone(), names(26, "")]
            .concat();
    assert_eq!(read(&joined), ["1 f5d6", "2 f5f6", "3 f5f4"]);
    let record = Reader::new(&joined[..]).unwrap().last().unwrap().unwrap();
    assert_eq!([record.black.name, record.event], ["One", "Cup"]);

    let cut_short = "game 2: the file is cut short; its header counts 2 games";
    assert_eq!(read([&one[..16 + 68], &two].concat()), ["1 f5d6", cut_short, "3 f5f4"]);
    assert!(read(names(20, "One"))[0].contains("names"));
}

#[test]
fn an_endless_input_without_records_is_given_up() {
    struct Endless(&'static [u8]);
    impl std::io::Read for Endless {
        fn read(&mut self, room: &mut [u8]) -> std::io::Result<usize> {
            let chunks = room.chunks_exact_mut(self.0.len());
            Ok(chunks.map(|chunk| chunk.copy_from_slice(self.0)).count() * self.0.len())
        }
    }
    assert!(matches!(Reader::new(Endless(b"\0")), Err(ReadError::Binary)));
    assert!(matches!(Reader::new(Endless(b"\n\x01\x02")), Err(ReadError::Binary)));
    let header = wthor(&[]);
    for (start, again) in [
        (&b""[..], &b"x"[..]),
        (b"", b"y\n"),
        (b"", b"\n"),
        (b"(;GM[2]C[", b"and\n"),
        (&header, b"\0"),
    ] {
        let reader = Reader::new(std::io::Read::chain(start, Endless(again))).unwrap();
        assert!(reader.map(Result::unwrap_err).count() <= MOST_BAD_IN_A_ROW);
    }
}
