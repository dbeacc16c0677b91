//! UCI, and UGI as cutegames speaks it.

use outflank::{Color, Move};

use crate::client::{Client, blacks_margin, matching, pipe, play_game, replay, word_after};
use crate::common::SMALL_ENDGAME;

fn last_depth(lines: &[String]) -> u32 {
    word_after("depth", matching("info depth ...", lines).last().unwrap()).parse().unwrap()
}

#[test]
fn cutegames_plays_a_whole_game() {
    let mut client = Client::start("");
    client.replay(
        "> ugi
         < id name Outflank ...
         < ...
         < ugiok
         > setoption name hash value 16
         > setoption name ponder value true
         > isready
         < readyok
         > uginewgame
         > position startpos moves c4 c3
         > query p1turn
         < response true
         > query gameover
         < response false",
    );
    let mut setup = String::from("position fen startpos moves");
    let end = play_game(Color::White, |position, opponents| {
        let is_black = position.side_to_move() == Color::Black;
        client.replay(&format!("> {setup}\n> query p1turn\n< ...\n< response {is_black}"));
        let choice = opponents.unwrap_or_else(|| {
            let reply = client.ask("go p1time 200 p2time 200 p1inc 2 p2inc 2", "bestmove ...");
            reply.strip_prefix("bestmove ").unwrap().parse().expect("exactly two words")
        });
        setup += &if choice == Move::Pass { " 0000".into() } else { format!(" moves {choice}") };
        choice
    });
    let result = ["p2win", "draw", "p1win"][(blacks_margin(end).signum() + 1) as usize];
    client.replay(&format!(
        "> {setup}\n> query gameover\n< response true\n> query result\n< response {result}"
    ));
}

#[test]
fn every_result_can_be_queried() {
    for (black, white, result) in [(32, 32, "draw"), (1, 63, "p2win"), (63, 1, "p1win")] {
        let cells = "X".repeat(black) + &"O".repeat(white);
        replay("", &format!("> position fen {cells} O\n> query result\n< response {result}"));
    }
}

#[test]
fn case_line_endings_and_comments_do_not_matter() {
    let script =
        format!("\u{feff}# a script\r\n\r\nPOSITION\tFEN {SMALL_ENDGAME}\r\n  Go SOLVE \r");
    assert_eq!(pipe("", script).last().unwrap(), "bestmove b7");
}

#[test]
fn options_are_announced_as_the_flags_set_them() {
    let lines = pipe("--hash 2 -t 3 -l 5", "uci");
    for (name, value) in [("Hash", 2), ("Threads", 3), ("Level", 5)] {
        let pattern = format!("option name {name} type spin default {value} ...");
        assert_eq!(matching(&pattern, &lines).len(), 1, "{lines:#?}");
    }
}

#[test]
fn searchmoves_limits_the_choice_wherever_it_stands() {
    for go in ["searchmoves c7 c8 solve", "depth 8 searchmoves C8 c7", "searchmoves a1 c8 nodes 9"]
    {
        let lines = pipe("--multipv all", format!("position fen {SMALL_ENDGAME}\ngo {go}"));
        assert_eq!(lines.last().unwrap(), "bestmove c8");
        let shown = matching("... pv ...", &lines);
        assert!(shown.iter().all(|line| ["c7", "c8"].contains(&word_after("pv", line))));
    }
    let lines = pipe("--algorithm mcts", "go nodes 200 searchmoves e6");
    assert_eq!(lines.last().unwrap(), "bestmove e6");
}

#[test]
fn every_standard_go_gets_its_move() {
    let every_word = "searchmoves f5 d3 wtime 9 btime 9 winc 1 binc 1 movestogo 2 depth 3 nodes 99 \
                      mate 2 movetime 9";
    for go in ["mate 2", "depth 2 searchmoves", "depth 2 searchmoves pass", every_word] {
        let lines = pipe("", format!("register later\ngo {go}"));
        assert_eq!(matching("bestmove ...", &lines).len(), 1, "{go}");
        assert!(
            last_depth(&lines) <= 4 && matching("... error...", &lines).is_empty(),
            "{lines:#?}"
        );
    }
}

#[test]
fn a_solve_is_not_varied_even_while_pondering() {
    let position = "OOOOOOO-OOXOO-XOOOOXOXXXOOXOOOXOOOOOOXX-X-OOXXXX-OOXXXXX--OX-OXX X";
    let script = format!("position fen {position}\n{}", "go ponder solve\nponderhit\n".repeat(12));
    let lines = pipe("--max-loss 6", script);
    let ends: Vec<_> = lines.windows(2).filter(|pair| pair[1].starts_with("bestmove")).collect();
    assert_eq!(ends.len(), 12);
    assert!(ends.iter().all(|pair| pair[0].contains(" cp 800 exact ")), "{ends:#?}");
}

#[test]
fn a_varied_move_heads_the_last_info_line_and_follows_the_seed() {
    let moves = |seed: u32| {
        let lines = pipe(&format!("--max-loss 64 --seed {seed}"), "go depth 2\n".repeat(12));
        assert_eq!(matching("... multipv 2 ...", &lines), [""; 0]);
        let ends = lines.windows(2).filter(|pair| pair[1].starts_with("bestmove"));
        ends.map(|pair| {
            assert_eq!(word_after("pv", &pair[0]), word_after("bestmove", &pair[1]));
            pair[1].clone()
        })
        .collect::<Vec<_>>()
    };
    assert!(moves(1) == moves(1) && moves(1) != moves(2));
}

#[test]
fn a_ponder_search_answers_only_after_the_hit_or_a_stop() {
    let mut client = Client::start("");
    client.send(format!("position fen {SMALL_ENDGAME}"));
    for release in ["ponderhit", "stop"] {
        client.ask("go ponder wtime 60000", "info ... exact ...");
        client.send("isready\nisready");
        let lines = [client.read_through("readyok"), client.read_through("readyok")].concat();
        assert_eq!(matching("bestmove...", &lines), [""; 0]);
        // The reply is named only if the Ponder option is on.
        assert_eq!(client.ask(release, "bestmove ..."), "bestmove b7");
    }
}

#[test]
fn the_clock_of_a_ponder_search_starts_with_the_hit() {
    let mut client = Client::start("--book off");
    client.ask("go ponder movetime 0", "info depth 9 ...");
    client.ask("ponderhit", "bestmove ...");
}

#[test]
fn a_ponder_hit_waits_for_the_search_that_it_is_meant_for() {
    let mut client = Client::start("");
    client.send("go depth 8\ngo ponder movetime 1\nponderhit");
    client.read_through("bestmove ...");
    client.read_through("bestmove ...");
}

#[test]
fn bad_input_is_refused_with_its_cause_and_changes_nothing() {
    let mut client = Client::start("");
    client.send("position startpos moves f5");
    let mut state = |line: &[u8]| {
        client.send([line, b"\nd\nuci"].concat());
        client.read_through("uciok")
    };
    let before = state(b"");
    let (long_line, long_name) = ("x".repeat((1 << 20) + 1), "x".repeat(1 << 19));
    let long_option = format!("setoption name hash value {long_name}");
    let cases: [(&[u8], &str); 15] = [
        (b"position startpos moves f5 d6 a1", "ply 3: a1 is illegal for black"),
        (b"position startpos moves f5 z9", "\"z9\" is not a move"),
        (b"position fen XO-? X", "'?' is not a cell"),
        (b"position", "expected startpos"),
        (b"setoption name Colour value red", "unknown option \"Colour\""),
        (b"setoption name Hash value 16000000", "memory"),
        (b"setoption name Weights value no such file", "no such file"),
        (b"setoption name Ponder value maybe", "expected true or false"),
        (b"setoption Threads 2", "expected setoption name"),
        (b"go movetime", "movetime is missing"),
        (b"go searchmoves d6 z9", "unknown argument \"z9\""),
        (b"castle", "unknown command \"castle\""),
        (b"position \xff\xfe", "not UTF-8"),
        (long_line.as_bytes(), "longer than 1 MiB"),
        (long_option.as_bytes(), "expected a whole number"),
    ];
    for (line, cause) in cases {
        let after = state(line);
        let error = after[0].strip_prefix("info string error: ").expect(cause);
        assert!(error.contains(cause) && error.len() < 300, "{error}");
        assert_eq!(after[1..], before);
    }
}

#[test]
fn chances_and_the_range_are_shown_only_when_asked_for() {
    let mut client = Client::start("");
    client.replay(&format!(
        "> position fen {SMALL_ENDGAME}
         > go solve
         < ...
         < info depth 7 confidence 100 multipv 1 score cp 0 exact nodes ...
         < bestmove b7
         > setoption name UCI_ShowWDL value true
         > setoption name ShowRange value true
         > go solve
         < ...
         < info depth 7 confidence 100 multipv 1 score cp 0 exact wdl 0 1000 0 range 0 0 nodes ...
         < bestmove b7"
    ));
}

#[test]
fn a_move_without_visits_is_marked_or_left_out() {
    let flags = "--algorithm mcts --nodes 2";
    let lines = pipe(flags, "setoption name MultiPV value 4\ngo");
    assert_eq!(matching("... visits 1 winrate ...", &lines).len(), 2, "{lines:#?}");
    assert_eq!(matching("... visits 0 prior nodes ...", &lines).len(), 2, "{lines:#?}");
    assert_eq!(matching("... ...", &pipe(flags, "outflank-scores")).len(), 2);
    let mut nboard = Client::start(flags);
    nboard.send("hint 4");
    let hints = nboard.read_through("status");
    assert_eq!(matching("search ...", &hints).len(), 2);
}
