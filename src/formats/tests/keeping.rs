//! What other programs and people write into a game is kept, or named.

use super::*;

pub(super) const NOTED: &str = "(;GM[2]FF[4]CA[UTF-8]SZ[8]PB[One]PW[Two]TM[600]C[Before\nit]BR[1700]PC[Hall]RO[2]\
    XY[a][b];B[dc]BL[595.5]TE[1]C[First](;W[cc]LB[aa:x][bb:y];B[cd])(;C[Or];W[ec]BM[2](;B[fb])(;B[ff]DO[])))";

/// `text` in `format`, and what that dropped.
fn convert(text: &str, format: Format) -> (String, String) {
    let mut dropped = Dropped::default();
    (first(text).write(format, &mut dropped), dropped.to_string())
}

fn has(text: &str, format: Format, parts: &[&str]) {
    let (written, _) = convert(text, format);
    parts.iter().for_each(|part| assert!(written.contains(part), "{part} is not in {written}"));
}

#[test]
fn a_blank_comment_is_no_note() {
    for text in ["(;GM[Othello]B[f5]CO[ ];)", "(;GM[2];B[dc]C[ ])", "1. f5 { } *"] {
        assert_eq!(first(text).notes, [], "{text}");
    }
}

#[test]
fn sgf_comes_back_as_it_was() {
    assert_eq!(convert(NOTED, Format::Sgf), (NOTED.to_owned(), String::new()));
    assert_eq!(convert(&convert(NOTED, Format::Json).0, Format::Sgf).0, NOTED);
}

#[test]
fn another_format_gets_what_it_can_hold_and_names_the_rest() {
    let tags = ["[Site \"Hall\"]", "[Round \"2\"]", "[BlackElo \"1700\"]", "[TimeControl \"600\"]"];
    has(NOTED, Format::Pgn, &tags);
    has(
        NOTED,
        Format::Pgn,
        &[
            "{Before\nit} 1. d3! {[%clk 0:09:55.5] First} c3 {[%LB aa:x,bb:y]} ({Or} 1... e3?? 2. f2 (2. f6?!))",
        ],
    );
    has(
        NOTED,
        Format::Ggf,
        &["PC[Hall]", "TI[10:00]", "RB[1700]", "XY[a][b]", "B[d3]CO[First]W[c3]B"],
    );
    assert_eq!(convert(NOTED, Format::Pgn).1, "");
    assert_eq!(convert(NOTED, Format::Ggf).1, "Round, marks, times left, LB, variations");
    let lost =
        "players, clocks, comments, variations, marks, times left, BlackElo, Site, Round, XY, LB";
    assert_eq!(convert(NOTED, Format::Transcript).1, lost);
    assert_eq!(convert("[MyTag \"x\"][Site \"?\"][Mode \"?\"]\nf5 *", Format::Sgf).1, "MyTag");
    assert_eq!(convert("f5d6", Format::Transcript).1, "");
}

#[test]
fn pgn_comes_back_as_it_was() {
    let text = "[Event \"?\"]\n[Site \"a%20b%25\"]\n[Date \"2020.??.??\"]\n[Black \"One\"]\n[White \"?\"]\n\
        [Result \"Void\"]\n[Termination \"adjourned\"]\n[TimeControl \"300+0\"]\n[Mine \"1\"]\n[Mine \"2\"]\n\n\
        1. f5 $1 $14 { padded } d6?! {[%csl Ga1,Rb2] 50%} *";
    assert_eq!(convert(text, Format::Pgn), (text.to_owned(), String::new()));
    has(text, Format::Sgf, &["TM[300]", "RE[Void]", "TE[1]C[ padded ]NAG[14]"]);
    has(
        "[Black \"One\"]\n1. f5 ; so }\nd6 1-0\n{Resigns}",
        Format::Sgf,
        &["C[so }]", "W[df]C[Resigns]"],
    );
}

#[test]
fn ggf_comes_back_as_it_was() {
    let head = "PB[One]PW[]RE[-5.500:s]TI[15:00,N30//02:00]TY[s8r4]RB[2197.72]KM[1.5]ZZ[z]";
    has(
        &format!("(;GM[Othello]{head}B[f5/1.2345]QQ[q];)"),
        Format::Ggf,
        &[head, "B[f5/1.2345]QQ[q]"],
    );
}

#[test]
fn keys_of_json_come_back_as_they_were() {
    let text = r#"{"moves":"f5","black":{"name":"One","rating":1500},"round":3,"mine":{"a":[1]},"notes":"x"}"#;
    has(text, Format::Json, &[r#""round":3"#, r#""mine":{"a":[1]}"#, r#"["notes","x"]"#]);
    has(text, Format::Pgn, &["[Round \"3\"]", "[BlackElo \"1500\"]"]);
    assert_eq!(convert(text, Format::Pgn).1, "mine");
}

#[test]
fn a_comment_that_looks_like_a_board_ends_no_game() {
    let rule = "-".repeat(70);
    has(&format!("[Black \"One\"]\n\n1. f5 {{{rule}}} d6 *"), Format::Sgf, &[&rule, "W[df]"]);
}

#[test]
fn no_tag_passes_for_a_player() {
    assert_eq!(first("(;GM[2]PB[]PB[One];B[fe])").black.name, "One");
    assert_eq!(convert("[PB \"x\"]\nf5 *", Format::Sgf).1, "PB");
    let twice = r#"{"black_player":"One","player_black":"x","moves":"f5"}"#;
    assert_eq!(first(&convert(twice, Format::Json).0).black.name, "One");
}

#[test]
fn a_variation_that_cannot_be_played_is_kept_as_words() {
    has(
        "1. f5 (the usual) d6 (f6 is fine (really)) 2. c3",
        Format::Pgn,
        &["f5 {the usual} d6 (1... f6 {is fine really})"],
    );
    let text = "(;GM[2];B[fe](;W[df])(;W[ff];B[aa]C[No];W[bb]))";
    has(text, Format::Sgf, &["(;W[ff]C[B[aa\\]\nNo W[bb\\]])"]);
    let mut reader = Reader::from_text(text);
    assert!(reader.next().unwrap().is_ok() && remarks(&reader)[0].contains("kept as a comment"));
}

#[test]
fn nodes_without_a_move_join_the_move_before_them() {
    let text = "(;GM[2];C[a]B[fe]N[x];C[b]N[y](;C[end])(;W[df]))";
    has(text, Format::Sgf, &["(;B[fe]C[a\nb\nend]N[x];N[y])(;B[fe];W[df]))"]);
}

#[test]
fn the_komi_is_kept_apart_from_the_board() {
    // Black wipes White out, but gives 70 discs.
    let moves = first("d3c3b3d2e1d6d7e3f4");
    let ggf = moves
        .to_text(Format::Ggf)
        .replace("RE[+64.000]", "RE[-6.500]")
        .replace("TY[8]", "TY[8k]KM[70.5]");
    assert_eq!(convert(&ggf, Format::Ggf).0, ggf);
    has(&ggf, Format::Pgn, &["[Result \"64-0\"]", "[Komi \"70.5\"]"]);
    has(&convert(&ggf, Format::Sgf).0, Format::Ggf, &["RE[-6.500]", "KM[70.5]"]);
    has("(;GM[Othello]KM[-4.5]RE[+2.5]B[f5];)", Format::Pgn, &["31-33"]);
    let sgf = moves.to_text(Format::Sgf).replace("RE[B+64]", "RE[W+6.5]KM[70.5]");
    assert_eq!((&first(&sgf).result, convert(&sgf, Format::Sgf).0), (&moves.result, sgf.clone()));
}

#[test]
fn each_format_has_its_own_spelling_of_a_date() {
    for (written, pgn, sgf) in [
        ("1234567890", "2009.02.13", "2009-02-13"),
        ("1234567890123", "2009.02.13", "2009-02-13"),
        ("2003.12.15_13:24:03.MET", "2003.12.15", "2003-12-15"),
        ("2014-02-21 20:52:27 GMT", "2014.02.21", "2014-02-21"),
        ("2019/7/4", "2019.07.04", "2019-07-04"),
        ("2019年7月4日", "2019.07.04", "2019-07-04"),
        ("20190704", "2019.07.04", "2019-07-04"),
        ("4.7.2019", "2019.07.04", "2019-07-04"),
        ("July 4, 2019", "2019.07.04", "2019-07-04"),
        ("1999.0.0", "1999.??.??", "1999"),
        ("1999", "1999.??.??", "1999"),
        ("1999.10.??", "1999.10.??", "1999-10"),
        ("03/04/2026", "03/04/2026", "03/04/2026"),
        ("2023-02-30", "2023-02-30", "2023-02-30"),
        ("2023-05-06,07", "2023-05-06,07", "2023-05-06,07"),
        ("last spring", "last spring", "last spring"),
    ] {
        let text = format!("(;GM[Othello]DT[{written}]B[f5];)");
        has(&text, Format::Pgn, &[&format!("[Date \"{pgn}\"]")]);
        has(&text, Format::Sgf, &[&format!("DT[{sgf}]")]);
        has(&text, Format::Ggf, &[&format!("DT[{written}]")]);
    }
    has("[Date \"1999.??.??\"]\nf5 *", Format::Json, &[r#""date":"1999""#]);
    has("(;GM[Othello]DT[1234567890];)", Format::Pgn, &["[Time \"23:31:30 UTC\"]"]);
    assert_eq!(convert("(;GM[Othello]DT[1234567890];)", Format::Sgf).1, "times of day");
}

#[test]
fn only_the_exact_scores_of_a_solve_are_known() {
    let known = |exact: bool, second: &str| {
        let first = r#"{"move":"f5","score":0,"range":[0,0]}"#;
        let rest = format!(r#""exact":{exact},"pv":[],"moves":[{first},{{"move":"d3",{second}}}]"#);
        convert(&format!(r#"{{"position":"{START_BOARD} X",{rest}}}"#), Format::Obf).0.split_off(67)
    };
    assert_eq!(known(true, r#""score":-2,"range":[-2,-2]"#), " F5:+0; D3:-2;");
    assert_eq!(known(true, r#""score":-2,"range":[-4,0]"#), " F5:+0;");
    assert_eq!(known(true, r#""score":-64,"range":[-64,-64],"bound":"upper""#), " F5:+0;");
    assert_eq!(first(&format!(r#"{{"obf":"{START_BOARD} X; F5:+0;"}}"#)).known.len(), 1);
    assert_eq!(known(false, r#""score":-2,"range":[-2,-2]"#), "");
}

#[test]
fn a_game_of_a_match_has_its_opening_given() {
    let record =
        first(r#"{"opening":"f5d6","moves":"f5d6c3","plies":[{"score":1.5,"seconds":2}]}"#);
    assert_eq!((record.given, record.notes[2].score), (2, Some(1.5)));
    assert_eq!(first(r#"{"opening":"Tiger","moves":"f5d6c3"}"#).given, 0);
    assert_eq!(first(r#"{"event":"XOT","given":0,"moves":"f5"}"#).given, 0);
}

#[test]
fn a_game_that_egaroucid_saved_is_read() {
    let mut text = String::from(r#"{"black_player":"One","memo":"Hm","black_discs":-1"#);
    let mut game: Game = format!("{BEFORE_PASS}b2").parse().unwrap();
    let whole = game.clone();
    loop {
        let (position, mover) = (game.position(), game.position().side_to_move());
        let bits = |side| {
            position.discs(side).into_iter().map(|it| 1_u64 << (63 - it.index())).sum::<u64>()
        };
        let policy = match game.undo() {
            Some(crate::board::Move::Pass) => continue,
            Some(crate::board::Move::Place(square)) => 63 - square.index() as i64,
            None => -1,
        };
        let (own, other, player) = (bits(mover), bits(!mover), mover as u8);
        let boards = format!(r#""board_player":{own},"board_opponent":{other},"player":{player}"#);
        text += &format!(",\n \"{}\":{{{boards},\"policy\":{policy}}}", 64 - position.empties());
        if policy < 0 {
            break;
        }
    }
    let record = first(&(text + "\n}"));
    assert_eq!((record.game, &*record.black.name, &*record.comment), (whole, "One", "Hm"));
}

#[test]
fn bad_json_costs_no_other_object() {
    let results = read(r#"[{"moves":"f5"},{"moves":f5,"a":{"b":1}},{"moves":"d3"}]"#);
    assert!(results[1].contains("bad JSON") && results[2..] == ["1 d3"], "{results:?}");
    let object = |value: &str| {
        format!("  {{\n    \"a\": {value},\n    \"b\": {{\n    }},\n    \"moves\": \"c4\"\n  }}")
    };
    let results = read(format!("[\n{},\n{}\n]", object("oops"), object("1")));
    assert!(results[0].contains("bad JSON") && results[1..] == ["8 c4"], "{results:?}");
}
