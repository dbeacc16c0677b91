//! Faults that are common in other engines, each ruled out over the protocols.

use std::collections::HashSet;

use outflank::{Color, Position, Square};

use crate::client::{
    Client, matching, pipe, play_game, position_after, positions_of, replay, word_after,
};
use crate::common::{BEFORE_PASS, BEFORE_WIPEOUT, FORCED_PASS, SMALL_ENDGAME};

/// The `info` line of the best move that a search ends with.
fn search(client: &mut Client, position: Position, limits: &str) -> String {
    client.send(format!("position fen {position}\ngo {limits}"));
    let lines = client.read_through("bestmove ...");
    position.play(word_after("bestmove", lines.last().unwrap()).parse().unwrap()).unwrap();
    matching("info ... multipv 1 ...", &lines).pop().unwrap().to_owned()
}

fn exact_score(client: &mut Client, position: Position) -> String {
    let info = search(client, position, "solve");
    assert!(info.contains(" confidence 100 ") && info.contains(" exact "), "{info}");
    word_after("cp", &info).to_owned()
}

/// The positions of a random game, from `empties` empty squares to the last move.
fn endgame(empties: usize) -> Vec<Position> {
    let mut positions = Vec::new();
    play_game(Color::Black, |position, random| {
        positions.push(position);
        random.unwrap_or(position.legal_moves()[0])
    });
    positions.retain(|position| position.to_string().matches('-').count() <= empties);
    positions
}

#[test]
fn a_pass_gives_one_board_however_it_is_written() {
    let expected = position_after(&format!("{BEFORE_PASS}b2"));
    for moves in ["b2", "pa b2", "PS b2", "pass b2"] {
        let lines = pipe("", format!("position startpos moves {BEFORE_PASS} {moves}\nd"));
        assert_eq!(lines.last().unwrap(), &format!("position {expected}"));
    }
    replay("", "> position startpos moves f5 pa\n< info string error: ply 2: ...");
}

#[test]
fn a_forced_pass_is_not_the_end() {
    let script = format!(
        "setoption name MultiPV value all\nposition startpos moves {BEFORE_PASS}\ngo depth 2
         position startpos moves {BEFORE_PASS} pass\ngo depth 1"
    );
    let lines = pipe("", script);
    let (_, whites) = lines.split_at(lines.iter().position(|l| l == "bestmove pass").unwrap());
    assert_eq!(word_after("multipv", &whites[whites.len() - 2]), "13");
    assert_eq!(exact_score(&mut Client::start(""), FORCED_PASS.parse().unwrap()), "-4800");
}

#[test]
fn pasted_records_are_read() {
    let lines = pipe("", "position startpos moves 1. F5 f4 2. F3 g4\nd");
    assert_eq!(lines.last().unwrap(), &format!("position {}", position_after("f5f4f3g4")));
}

#[test]
fn a_board_of_the_wrong_size_or_without_a_mover_leaves_the_old_position() {
    let cells = &SMALL_ENDGAME[..64];
    for (board, cause) in [
        (format!("{} O", &cells[1..]), "63 cells"),
        (format!("{cells}X O"), "65 cells"),
        (cells.to_owned(), "no side to move"),
    ] {
        let lines = pipe("", format!("position fen {FORCED_PASS}\nposition fen {board}\nd"));
        assert!(lines[0].starts_with(&format!("info string error: {cause}")), "{lines:#?}");
        assert_eq!(lines.last().unwrap(), &format!("position {FORCED_PASS}"));
    }
}

#[test]
fn a_finished_game_is_answered_at_once() {
    let mut client = Client::start("");
    client.send(format!("position startpos moves {BEFORE_WIPEOUT} f4"));
    for limits in ["", "depth 60", "movetime 9999999", "solve", "infinite", "ponder"] {
        client.replay(&format!("> go {limits}\n< info ... cp -6400 exact ...\n< bestmove none"));
    }
}

#[test]
fn a_wipeout_keeps_the_other_moves() {
    let script = format!(
        "setoption name MultiPV value 5\nposition startpos moves {BEFORE_WIPEOUT}\ngo depth 4"
    );
    let lines = pipe("", script);
    let moves: Vec<_> =
        lines[lines.len() - 6..lines.len() - 1].iter().map(|line| word_after("pv", line)).collect();
    assert_eq!((moves[0], HashSet::<_>::from_iter(&moves).len()), ("f4", 5));
}

#[test]
fn a_pruned_solve_says_so_and_does_not_leak_into_an_exact_one() {
    for position in endgame(17).into_iter().take(2) {
        let cold = exact_score(&mut Client::start(""), position);
        for flags in ["--hash 1", "--hash 16 --threads 4"] {
            let mut client = Client::start(flags);
            client.send("setoption name EndgameConfidence value 73");
            let pruned = search(&mut client, position, "solve");
            assert!(pruned.contains(" confidence 73 ") && !pruned.contains("exact"), "{pruned}");
            client.send("setoption name EndgameConfidence value 100");
            assert_eq!(exact_score(&mut client, position), cold);
        }
    }
}

#[test]
fn stepping_back_and_forth_gives_the_scores_of_a_fresh_process() {
    let fresh = |position| (position, exact_score(&mut Client::start("--hash 1"), position));
    let known: Vec<_> = endgame(13).into_iter().map(fresh).collect();
    let mut client = Client::start("--hash 1");
    for (position, score) in known.iter().rev().chain(&known).chain(known.iter().rev()) {
        search(&mut client, *position, "depth 3");
        assert_eq!(&exact_score(&mut client, *position), score);
    }
}

#[test]
fn symmetric_positions_have_one_score() {
    let mut client = Client::start("");
    let mut scores = HashSet::new();
    for symmetry in 0..8 {
        let position = endgame(12)[0];
        let cell = |index: u8| {
            let mirror = |line: u8, bit: u8| if symmetry & bit == 0 { line } else { 7 - line };
            let (x, y) = (mirror(index % 8, 1), mirror(index / 8, 2));
            let square = if symmetry < 4 { Square::new(x, y) } else { Square::new(y, x) };
            position
                .disc(square.unwrap())
                .map_or('-', |c| if c == Color::Black { 'X' } else { 'O' })
        };
        let image = (0..64).map(cell).collect::<String>() + &position.to_string()[64..];
        client.send("ucinewgame");
        let shallow = search(&mut client, image.parse().unwrap(), "depth 1");
        let exact = exact_score(&mut client, image.parse().unwrap());
        scores.insert((word_after("cp", &shallow).to_owned(), exact));
    }
    assert_eq!(scores.len(), 1, "{scores:?}");
}

#[test]
fn a_long_search_shows_progress_every_second_and_stops_with_a_legal_move() {
    let mut client = Client::start("");
    client.send("go solve");
    // A busy machine may hold any one report up, so the promptest of three is the measure.
    let (mut last, mut silences) = (0, Vec::new());
    while silences.len() < 3 {
        let line = client.read();
        let now: u32 = word_after("time", &line).parse().unwrap();
        silences.extend(line.starts_with("info nodes").then_some(now - last));
        last = now;
    }
    assert!(silences.iter().any(|&milliseconds| milliseconds < 1000), "{silences:?}");
    let best = client.ask("stop", "bestmove ...");
    Position::START.play(word_after("bestmove", &best).parse().unwrap()).unwrap();
}

#[test]
fn the_smallest_limits_give_a_legal_move_after_next_to_no_work() {
    let mut client = Client::start("--book off --level 60");
    let smallest =
        ["depth 1", "depth 0", "nodes 1", "nodes 0", "movetime 1", "movetime 0", "movetime -5"];
    for limits in smallest.into_iter().chain(["btime 0 wtime 0", "btime -9 wtime -9 binc 0"]) {
        for &position in positions_of(BEFORE_PASS).iter().step_by(17) {
            let info = search(&mut client, position, limits);
            assert!(word_after("nodes", &info).parse::<u64>().unwrap() < 1_000_000, "{info}");
        }
    }
}

#[test]
fn a_stopped_search_reports_its_last_depth_or_a_better_move_as_a_bound() {
    let (mut client, mut kinds) = (Client::start("--hash 1"), HashSet::new());
    for position in positions_of(BEFORE_PASS).into_iter().skip(4).take(24) {
        // A better move mostly shows late in its step, so each search is stopped shortly before one ends.
        for steps in 5..10 {
            client.send("ucinewgame");
            let finished = search(&mut client, position, &format!("depth {steps} nodes 50000000"));
            let nodes = word_after("nodes", &finished).parse::<u64>().unwrap() * 19 / 20;
            client.send("ucinewgame");
            let stopped = search(&mut client, position, &format!("nodes {nodes}"));
            let depth = word_after("depth", &stopped);
            client.send("ucinewgame");
            let whole = search(&mut client, position, &format!("depth {depth} nodes 50000000"));
            let agree = |key| word_after(key, &stopped) == word_after(key, &whole);
            let is_bound = stopped.contains(" lowerbound ");
            assert!(if is_bound { !agree("pv") } else { agree("pv") && agree("cp") }, "{stopped}");
            kinds.insert(is_bound);
        }
    }
    assert_eq!(kinds.len(), 2);
}

#[test]
fn each_go_gets_one_move_and_an_old_stop_ends_no_new_search() {
    let lines = pipe("", "stop\ngo depth 6\n".to_owned() + &"go infinite\nstop\nstop\n".repeat(20));
    assert_eq!(matching("bestmove ...", &lines).len(), 21);
    let lines = pipe("", "go infinite\nstop\nstop\ngo depth 7");
    assert_eq!(word_after("depth", &lines[lines.len() - 2]), "7");
}

#[test]
fn go_infinite_holds_its_move_until_stop_even_when_it_has_solved_the_game() {
    let mut client = Client::start("");
    client.ask(&format!("position fen {SMALL_ENDGAME}\ngo infinite"), "info ... exact ...");
    for _ in 0..20 {
        client.send("isready");
        assert_eq!(matching("bestmove...", &client.read_through("readyok")), [""; 0]);
    }
    assert_eq!(client.ask("stop", "bestmove ..."), "bestmove b7");
    assert_eq!(client.close(), [""; 0]);
}

#[test]
fn a_new_game_and_a_node_limit_repeat_a_search() {
    let position = position_after("f5d6c3d3c4");
    let outcome = |client: &mut Client| {
        client.send("ucinewgame");
        let info = search(client, position, "nodes 30000");
        ["pv", "cp", "nodes"].map(|key| word_after(key, &info).to_owned())
    };
    let mut used = Client::start("");
    search(&mut used, position, "depth 9");
    let fresh = outcome(&mut Client::start(""));
    assert_eq!([outcome(&mut used), outcome(&mut used)], [fresh.clone(), fresh]);
}
