//! NBoard's protocol, as the GUI and NBoardLocalGameServer speak it.

use outflank::{Color, Move, Position};

use crate::client::{Client, matches, matching, play_game, position_after, positions_of, replay};
use crate::common::{BEFORE_PASS, BEFORE_WIPEOUT, FORCED_PASS};

fn set_game(start: Position, tags: &str) -> String {
    let board = start.to_string().replace('X', "*");
    format!("set game (;GM[Othello]PC[NBoard]PB[]PW[C:\\me]RE[?]{tags}TY[8]BO[8 {board}];)")
}

fn send_moves(client: &mut Client, transcript: &str) {
    for at in (0..transcript.len()).step_by(2) {
        client.send(format!("move {}", &transcript[at..at + 2]));
    }
}

/// The lines of a request up to `end`, each of which the GUI's parser must be able to read.
fn replies(client: &mut Client, request: &str, end: &str) -> Vec<String> {
    client.send(request);
    let lines = client.read_through(end);
    let is_decimal = |word: &str| word.parse::<f64>().is_ok() && !word.contains(['e', 'N', 'i']);
    for line in &lines {
        let is_readable = match line.split([' ', '/']).collect::<Vec<_>>()[..] {
            ["status", ..] | ["===", "PA"] => !line.contains("error"),
            ["pong", count] => count.parse::<u32>().is_ok(),
            ["nodestats" | "analysis", count, number] => {
                count.parse::<u64>().is_ok() && is_decimal(number)
            }
            ["===", square, score, time] => square != "PA" && is_decimal(score) && is_decimal(time),
            ["search", _, score, "0", depth] => {
                is_decimal(score)
                    && depth.starts_with(|c: char| c.is_ascii_digit())
                    && depth.len() <= 4
            }
            _ => false,
        };
        assert!(is_readable, "{line}");
    }
    lines
}

fn field(line: &str, index: usize) -> &str {
    line.split(' ').nth(index).unwrap()
}

#[test]
fn the_gui_plays_a_whole_game_with_hints() {
    let mut client = Client::start("");
    client.replay("> nboard 2\n< set myname Outflank");
    client.send(set_game(Position::START, "DT[2024-01-01 10:00:00 GMT]TI[15:00]"));
    client.send("set depth 4\nset contempt 100");
    let mut pings = (1..).step_by(2);
    play_game(Color::Black, |position, opponents| {
        let ping = pings.next().unwrap();
        let (request, end) =
            if opponents.is_some() { ("hint 4", "status") } else { ("go", "=== ...") };
        let lines = replies(&mut client, &format!("ping {ping}\n{request}"), end);
        assert_eq!(lines[0], format!("pong {ping}"));
        for line in matching("search ...", &lines) {
            let play = |position: Position, name: &str| position.play(name.parse().unwrap());
            field(line, 1).split('-').try_fold(position, play).unwrap();
        }
        // A French locale gives the opponent's move a decimal comma.
        let played = match opponents {
            Some(choice) => format!("{}/1,50/0.25", choice.to_string()[..2].to_uppercase()),
            None => lines.last().unwrap()[4..].to_owned(),
        };
        client.send(format!("move {played}"));
        played[..2].parse().unwrap()
    });
    client.replay("> learn\n< learned\n> quit");
    assert_eq!(client.await_exit(), [""; 0]);
}

#[test]
fn the_game_server_pings_before_every_command_and_sets_its_own_clock() {
    // At this level only the announced clock, not the record's, ends a search in time.
    let mut client = Client::start("--book off --level 60");
    let mut pings = 0..;
    let mut send = |client: &mut Client, command: &str| {
        let ping = pings.next().unwrap();
        client.ask(&format!("ping {ping}"), &format!("pong {ping}"));
        client.send(command);
    };
    send(&mut client, "nboard 2");
    send(&mut client, "set time Black main 300 inc 1 byoyomi 0");
    send(&mut client, "set time White main 300 inc 1 byoyomi 0");
    send(&mut client, &set_game(Position::START, "BT[99:01:00]WT[99:01:00]"));
    play_game(Color::White, |_, opponents| {
        let choice: Move = opponents.unwrap_or_else(|| {
            send(&mut client, "go");
            replies(&mut client, "", "=== ...").pop().unwrap()[4..6].parse().unwrap()
        });
        send(&mut client, &format!("move {choice}"));
        choice
    });
}

#[test]
fn a_ping_stops_the_requests_before_it_and_not_the_one_behind() {
    let mut client = Client::start("--book off");
    client.ask("set depth 60\nhint 64", "search ...");
    replies(&mut client, "move F5\nanalyze\nset depth 4\nping 2\nhint 1", "pong 2");
    let lines = replies(&mut client, "", "status");
    let searches = matching("search ...", &lines);
    assert_eq!(searches.iter().map(|line| field(line, 4)).collect::<String>(), "1234");
    position_after("f5").play(field(searches[3], 1)[..2].parse().unwrap()).unwrap();
}

#[test]
fn an_interrupted_analysis_reports_no_unfinished_score() {
    let lines = replies(&mut Client::start("-l 60"), "move F5\nanalyze\nping 1", "pong 1");
    assert_eq!(matching("analysis ...", &lines), [""; 0]);
}

#[test]
fn a_pass_is_sent_bare_and_a_finished_game_is_answered() {
    let mut client = Client::start("");
    client.send(set_game(FORCED_PASS.parse().unwrap(), ""));
    assert_eq!(replies(&mut client, "go", "=== ...").pop().unwrap(), "=== PA");
    let lines = replies(&mut client, "hint 4", "status");
    assert!(matches("search PA... -48.00 0 100%", matching("search ...", &lines).last().unwrap()));

    client.send(set_game(position_after(&format!("{BEFORE_WIPEOUT}f4")), ""));
    assert_eq!(replies(&mut client, "go", "=== ...").pop().unwrap(), "=== PA");
    assert_eq!(matching("search...", &replies(&mut client, "hint 1", "status")), [""; 0]);
    assert!(replies(&mut client, "analyze", "status").contains(&"analysis 0 64.00".into()));
}

#[test]
fn analysis_is_from_blacks_side_and_counts_passes() {
    let mut client = Client::start("-nboard -l 2");
    send_moves(&mut client, &format!("{BEFORE_WIPEOUT}f4"));
    let lines = replies(&mut client, "analyze", "status");
    assert_eq!(matching("analysis ...", &lines)[..2], ["analysis 9 64.00", "analysis 8 64.00"]);

    let transcript = format!("{BEFORE_PASS}b2");
    client.send(set_game(Position::START, ""));
    send_moves(&mut client, &transcript);
    let lines = replies(&mut client, "analyze", "status");
    let plies = matching("analysis ...", &lines).into_iter().map(|line| field(line, 1).parse());
    assert!(plies.rev().eq((0..positions_of(&transcript).len()).map(Ok)));
}

#[test]
fn a_pruned_solve_is_not_called_exact() {
    let mut client = Client::start("--endgame-confidence 96.5 --depth 60");
    let mut position = position_after(BEFORE_PASS);
    while position.to_string().matches('-').count() > 14 {
        position = position.play(position.legal_moves()[0]).unwrap();
    }
    let lines = replies(&mut client, &format!("{}\nhint 1", set_game(position, "")), "status");
    assert_eq!(field(matching("search ...", &lines).last().unwrap(), 4), "96%");
}

#[test]
fn a_clock_that_the_moves_have_used_up_gives_a_move_at_once() {
    let mut client = Client::start("--book off --level 60");
    client.send(set_game(Position::START, "TB[999:00:00//0]TW[999:00:00//0]B[F5//1]"));
    replies(&mut client, "move D6//3596400\nC3\ngo", "=== ...");
}

#[test]
fn a_persons_thinking_time_does_not_cut_short_the_depth_that_they_chose() {
    let nodes = |clock: &str, seconds: &str| {
        let tags = format!("{clock}B[F5//{seconds}]W[D6//1]");
        let request = format!("set depth 9\n{}\ngo", set_game(Position::START, &tags));
        let lines = replies(&mut Client::start(""), &request, "=== ...");
        field(matching("nodestats ...", &lines).pop().unwrap(), 1).to_owned()
    };
    let whole = nodes("", "0");
    for seconds in ["299.99", "310.0", "419.99", "1000"] {
        assert_eq!(nodes("TI[5:00]", seconds), whole, "{seconds}");
    }
}

#[test]
fn the_grace_time_is_a_clock_like_any_other() {
    let game = set_game(Position::START, "TI[5:00//0:20]B[F5//310]W[D6//1]");
    replies(&mut Client::start("--book off"), &format!("set depth 60\n{game}\ngo"), "=== ...");
}

#[test]
fn errors_go_to_the_status_line_and_unknown_commands_are_ignored() {
    replay(
        "",
        "> nboard 2
         < set myname Outflank
         > F5
         > remove_tree
         > set variety 3
         > set game (;GM[Othello]B[A1];)
         < status error: set game: ply 1: a1 is illegal for black: it turns no disc
         > move PA
         < status error: pass is illegal for white: there is a legal move
         > set depth 0
         < status error: depth 0: expected at least 1
         > set option confidence 12
         < status error: confidence \"12\": ...
         > hint 0
         < status error: multipv \"0\": ...
         > move D6
         > ping 1
         < pong 1",
    );
}
