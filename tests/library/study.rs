//! Editing a record's tree.

use outflank::formats::{Format, Mark, Record, Study, StudyNode};
use outflank::{Game, Move};
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};

const RESIGNED: &str = "(;GM[2]PB[One]PW[Two]RE[B+R];B[fe];W[df];B[cc])";

fn study(text: &str) -> Study {
    text.parse::<Record>().unwrap().into()
}

fn path(moves: &str) -> Vec<Move> {
    moves.parse::<Game>().unwrap().moves().collect()
}

fn moves(study: &Study) -> String {
    let text = study.record().to_text(Format::Pgn);
    text.rsplit("\n\n").next().unwrap().replace('\n', " ")
}

#[test]
fn a_record_that_is_not_edited_comes_back_the_same() {
    let text =
        "[Round \"3\"]\n\n{Before} 1. f5 d6! {A} ({B} 1... f6 2. e6 (2. c4?)) (1... f4) 2. c3 *";
    let record: Record = text.parse().unwrap();
    assert_eq!(Study::from(record.clone()).record(), record);
}

#[test]
fn moves_after_a_resignation_are_not_the_players() {
    let mut study = study(RESIGNED);
    study.add(&path("f5d6c3d3c4")).unwrap();
    let record = study.record();
    assert_eq!(record.game.to_string(), "f5d6c3");
    assert_eq!(record.result.unwrap().to_string(), "B+R");
    assert!(moves(&study).contains("2. c3 (2. c3 d3 3. c4)"), "{}", moves(&study));
}

#[test]
fn only_the_players_own_moves_make_an_open_game_longer() {
    let (mut own, mut engines) = (study("f5d6"), study("f5d6"));
    own.add(&path("f5d6c3")).unwrap();
    engines.add_variation(&path("f5d6c3")).unwrap();
    assert_eq!([own, engines].map(|it| it.record().game.to_string()), ["f5d6c3", "f5d6"]);
}

#[test]
fn a_promoted_line_has_neither_the_names_nor_the_result() {
    let mut study = study(RESIGNED);
    study.add(&path("f5f6e6")).unwrap();
    study.promote(&path("f5f6"));
    let record = study.record();
    assert_eq!((&*record.black.name, record.result), ("", None));
    assert_eq!(record.title(), Some("Analysis of One – Two"));
    assert_eq!(moves(&study), "1. f5 f6 (1... d6 {As played in One – Two, B+R.} 2. c3) 2. e6 *");
}

#[test]
fn a_game_that_is_cut_short_takes_no_variation_for_its_own() {
    let mut study = study(RESIGNED);
    study.add(&path("f5f6")).unwrap();
    study.delete(&path("f5d6"));
    let record = study.record();
    assert_eq!((&*record.black.name, record.result), ("One", None));
    assert_eq!(moves(&study), "1. f5 (1. f5 f6) *");
}

#[test]
fn an_illegal_move_is_numbered_without_the_passes() {
    let before = path("f5f6d3g5h5h4f7h6");
    let mut study = study("startpos");
    let with_pass = study.add(&before).unwrap();
    assert_eq!(with_pass.last(), Some(&Move::Pass));
    assert_eq!(study.add(&[with_pass, path("f5")].concat()).unwrap_err().number(), 9);
}

/// Each node's path, comment and mark, in order.
fn nodes(node: &StudyNode, path: &[Move]) -> Vec<(Vec<Move>, String, Option<Mark>)> {
    let path = [path, node.choice.as_slice()].concat();
    let below = Vec::from_iter(node.children.iter().flat_map(|child| nodes(child, &path)));
    [vec![(path, node.note.comment.clone(), node.note.mark)], below].concat()
}

#[test]
fn after_any_edits_a_file_holds_the_whole_tree() {
    let mut random = rand_pcg::Pcg64::seed_from_u64(1);
    // Near the end, where there are passes.
    let ending = "OXXXXXXXOOXXOOX-OOOXXXO-OXOXXXOOOXXXXXOOOXXXXXOOO--XXXXOO--XXX-X O";
    for text in
        [RESIGNED, "startpos", ending, &format!("[Black \"One\"]\n[FEN \"{ending}\"]\n\nb7")]
    {
        let mut edited = study(text);
        for step in 0..300 {
            let all = nodes(edited.root(), &[]);
            let path = &all.choose(&mut random).unwrap().0;
            let mut game = Game::new(edited.root().position);
            path.iter().for_each(|&choice| game.play(choice).unwrap());
            for _ in 0..random.random_range(1..4) {
                let choice = game.position().legal_moves().choose(&mut random).copied();
                choice.into_iter().for_each(|choice| game.play(choice).unwrap());
            }
            let longer = Vec::from_iter(game.moves());
            match random.random_range(0..10) {
                0 => edited.delete(path),
                1 => edited.promote(path),
                2 => edited.set_comment(path, &format!("Step {step}")),
                3 => edited.set_mark(path, Some(Mark::Good)),
                4 => _ = edited.add_variation(&longer).unwrap(),
                _ => _ = edited.add(&longer).unwrap(),
            }
            let (record, expected) = (edited.record(), nodes(edited.root(), &[]));
            edited = study(&record.to_text(Format::Json));
            assert_eq!(nodes(edited.root(), &[]), expected, "{}", record.to_text(Format::Json));
            assert_eq!(edited.record().game, record.game);
        }
    }
}
