//! GTP, as each of its clients speaks it.

use std::time::Duration;

use outflank::{Color, Move, Position};

use crate::client::{Client, blacks_margin, matching, pipe, play_game, position_after, word_after};
use crate::common::{BEFORE_PASS, BEFORE_WIPEOUT, SMALL_ENDGAME};

struct Gtp(Client);

impl Gtp {
    fn start(arguments: &str) -> Self {
        Self(Client::start(arguments))
    }

    fn reply(&mut self) -> String {
        self.0.read_through("").join("\n").trim_end_matches('\n').to_owned()
    }

    /// Sends all the lines at once, and gives the text of the last reply. Each must be a success.
    fn ask(&mut self, commands: &str) -> String {
        self.0.send(commands);
        let replies = commands.lines().map(|command| {
            let reply = self.reply();
            reply.strip_prefix("= ").unwrap_or_else(|| panic!("{command}: {reply}")).to_owned()
        });
        replies.collect::<Vec<_>>().pop().unwrap()
    }

    /// The cause for which `command` is refused, which must leave the position as it was.
    fn refusal(&mut self, command: &str) -> String {
        let before = self.position();
        self.0.send(command);
        let reply = self.reply();
        assert_eq!(self.position(), before);
        reply.strip_prefix("? ").expect(command).to_owned()
    }

    fn position(&mut self) -> Position {
        self.ask("outflank-position").parse().unwrap()
    }

    fn set_moves(&mut self, transcript: &str) {
        self.ask(&format!("outflank-position startpos moves {transcript}"));
    }
}

fn final_score(position: Position) -> String {
    match blacks_margin(position) {
        0 => "0".into(),
        lead => format!("{}+{}", if lead > 0 { 'B' } else { 'W' }, lead.abs()),
    }
}

/// A game in which passes are never sent, and each request goes out behind `clock(side)`.
fn play_without_passes(gtp: &mut Gtp, engine: Color, clock: impl Fn(Color) -> String) {
    let mut unsent = String::new();
    let end = play_game(engine, |position, opponents| match opponents {
        _ if position.legal_moves() == [Move::Pass] => Move::Pass,
        Some(choice) => {
            unsent += &format!("play {} {}\n", !engine, choice.to_string().to_uppercase());
            choice
        }
        None => {
            let moves = std::mem::take(&mut unsent);
            gtp.ask(&format!("{moves}{}genmove {engine}", clock(engine))).parse().unwrap()
        }
    });
    assert_eq!(gtp.ask(&format!("{unsent}final_score")), final_score(end));
}

#[test]
fn quarry_plays_under_each_of_its_clocks() {
    let mut gtp = Gtp::start("--level 2");
    let commands = gtp.ask("protocol_version\nname\nversion\nlist_commands");
    assert!(
        commands.lines().all(|name| !name.contains(' ')) && commands.contains("\nlist_games\n")
    );
    assert_eq!(gtp.ask("list_games"), "Othello");
    gtp.ask("set_game Othello\nboardsize 8\nclear_board");
    play_without_passes(&mut gtp, Color::Black, |_| String::new());
    for (settings, left) in
        [("300 0 0", "297 0"), ("0 30 1", "30 1"), ("0 300 10", "300 10"), ("0 1 0", "1 0")]
    {
        gtp.ask(&format!("boardsize 8\nclear_board\ntime_settings {settings}"));
        play_without_passes(&mut gtp, Color::White, |side| format!("time_left {side} {left}\n"));
    }
    assert_eq!(gtp.0.close(), [""; 0]);
}

#[test]
fn match_runner_plays_under_each_of_its_clocks() {
    let mut gtp = Gtp::start("--nodes 2000");
    gtp.ask("name\nversion");
    for (settings, left) in [("10 1 0", "11 0"), ("10 1 0", "0 0"), ("0 5 0", "5 0")] {
        gtp.ask(&format!("clear_board\ntime_settings {settings}"));
        let both = |_| format!("time_left black {left}\ntime_left white {left}\n");
        play_without_passes(&mut gtp, Color::Black, both);
    }
}

#[test]
fn gogui_twogtp_sends_every_pass_and_two_at_the_end() {
    let mut gtp = Gtp::start("--depth 2");
    gtp.ask("protocol_version\nname\nversion\nlist_commands");
    gtp.ask("boardsize 8\nclear_board\nkomi 0\ntime_settings 60 0 0");
    let end = play_game(Color::Black, |_, opponents| match opponents {
        Some(choice) => {
            gtp.ask(&format!("play W {choice}").to_uppercase());
            choice
        }
        None => gtp.ask("genmove b").parse().unwrap(),
    });
    assert_eq!(gtp.ask("play W PASS\ngenmove b"), "pass");
    assert_eq!(gtp.ask("final_score"), final_score(end));
    gtp.ask("quit");
    assert_eq!(gtp.0.await_exit(), [""; 0]);
}

#[test]
fn battle_gtp_passes_for_both_sides_and_takes_the_last_two_characters() {
    let mut gtp = Gtp::start("-l 2 -t 1");
    gtp.ask("clear_board");
    let end = play_game(Color::White, |position, opponents| {
        let side = &position.side_to_move().to_string()[..1];
        let forced = (position.legal_moves() == [Move::Pass]).then_some(Move::Pass);
        let Some(choice) = opponents.or(forced) else {
            let reply = gtp.ask(&format!("genmove {side}"));
            return reply[reply.len() - 2..].parse().unwrap();
        };
        gtp.ask(&format!("play {side} {choice}"));
        choice
    });
    assert_eq!(gtp.ask("play b pass\nfinal_score"), final_score(end));
}

#[test]
fn a_pass_may_be_sent_left_out_or_generated_and_undo_follows_suit() {
    let mut gtp = Gtp::start("");
    let (before, after) =
        (position_after(BEFORE_PASS), position_after(&format!("{BEFORE_PASS}b2")));
    gtp.set_moves(BEFORE_PASS);
    assert_eq!(gtp.refusal("play b b2"), "illegal move: black has no move and can only pass");
    assert!(gtp.refusal("play w pass").contains("there is a legal move"));
    assert!(gtp.refusal("play w d4").contains("the square is taken"));
    for passes in ["", "play b PASS\n", "genmove b\n", "genmove b\nplay b pass\n"] {
        gtp.ask(&format!("{passes}play w b2"));
        assert_eq!(gtp.position(), after);
        gtp.ask("undo\n".repeat(1 + passes.lines().count()).trim());
        assert_eq!(gtp.position(), before);
    }
    let choice = gtp.ask("outflank-option level 1\ngenmove w");
    assert_eq!(gtp.position(), position_after(&format!("{BEFORE_PASS}{choice}")));
}

#[test]
fn a_finished_game_is_answered_whoever_is_to_move() {
    let mut gtp = Gtp::start("--book off --level 60");
    gtp.set_moves(&format!("{BEFORE_WIPEOUT}f4"));
    for command in ["genmove w", "genmove b", "play w pass", "play b pass"] {
        assert!(["pass", ""].contains(&gtp.ask(command).as_str()));
        assert_eq!(gtp.ask("final_score"), "B+64");
    }
    assert_eq!(gtp.ask("gogui-rules_legal_moves"), "");
    assert_eq!(gtp.ask("gogui-rules_final_result"), "Black wins by 64.");
    for (black, mover, score) in [(13, 'X', "W+38"), (13, 'O', "W+38"), (32, 'X', "0")] {
        let cells = "X".repeat(black) + &"O".repeat(64 - black);
        assert_eq!(gtp.ask(&format!("outflank-position {cells} {mover}\nfinal_score")), score);
    }
}

#[test]
fn gogui_learns_the_rules() {
    let mut gtp = Gtp::start("");
    for (question, answer) in [
        ("game_id", "Othello"),
        ("board_size", "8"),
        ("side_to_move", "black"),
        ("legal_moves", "D3 C4 F5 E6"),
        ("board", "........\n........\n........\n...XO...\n...OX...\n........\n........\n........"),
    ] {
        assert_eq!(gtp.ask(&format!("gogui-rules_{question}")), answer);
    }
    gtp.set_moves(BEFORE_PASS);
    assert_eq!(gtp.ask("gogui-rules_legal_moves"), "pass");
    assert!(gtp.ask("showboard").ends_with("Black must pass."));
}

#[test]
fn gogui_interrupts_a_search() {
    let mut gtp = Gtp::start("--book off --level 60");
    assert_eq!(gtp.ask("known_command gogui-interrupt"), "true");
    gtp.0.send("genmove b\n# interrupt");
    Position::START.play(gtp.reply()[2..].parse().unwrap()).unwrap();
}

#[test]
fn ids_and_comments_are_handled_in_order() {
    let script = format!(
        "1 outflank-position {SMALL_ENDGAME} # set up\n\n# nothing\n2\tgenmove WHITE\n3 tenuki\n4"
    );
    let expected = ["=1 ", "", "=2 b7", "", "?3 unknown command", "", "?4 unknown command", ""];
    assert_eq!(pipe("", script), expected);
}

#[test]
fn control_characters_are_dropped() {
    let expected = ["= Outflank", "", "=2 ", "", "= white", ""];
    let script = "\x01na\x7fme\0\n\x1b\n2\tplay b f\x085\ngogui-rules_side_to_move\x0c";
    assert_eq!(pipe("", script), expected);
}

#[test]
fn gogui_gets_the_scores_the_line_and_the_options_through_its_menu() {
    let mut gtp = Gtp::start("");
    gtp.ask(&format!("outflank-position {SMALL_ENDGAME}"));
    let menu = gtp.ask("gogui-analyze_commands");
    let mut replies = std::collections::HashMap::new();
    for entry in menu.lines() {
        let [kind, _, command] = entry.split('/').collect::<Vec<_>>()[..] else {
            panic!("{entry}")
        };
        replies.insert(kind, gtp.ask(command));
    }
    let mut scores: Vec<_> = replies["pspairs"].lines().collect();
    scores[1..3].sort_unstable();
    assert_eq!(scores, ["b7 +0", "g8 -2", "h2 -2", "c8 -4", "c7 -22"]);

    let start = gtp.position();
    assert_eq!(start.to_string(), SMALL_ENDGAME);
    let play = |position: Position, name: &str| position.play(name.parse().unwrap());
    replies["var"].split(' ').try_fold(start, play).unwrap();
    assert!(replies["var"].starts_with("b7 "));

    assert!(replies["param"].contains("[string] confidence 73\n"));
    for (_field, setting) in replies["param"].lines().map(|line| line.split_once(' ').unwrap()) {
        assert_eq!(gtp.ask(&format!("outflank-option {setting}")), "");
    }
}

#[test]
fn scores_are_given_around_a_pass_and_at_the_end() {
    let mut gtp = Gtp::start("--level 2");
    gtp.set_moves(BEFORE_PASS);
    assert!(gtp.ask("outflank-scores").starts_with("pass "));
    assert_eq!(gtp.ask("outflank-scores w").lines().count(), 13);
    gtp.set_moves("f5");
    assert_eq!(gtp.refusal("outflank-scores b"), "it is white's turn");
    gtp.set_moves(&format!("{BEFORE_WIPEOUT}f4"));
    assert_eq!([gtp.ask("outflank-scores b"), gtp.ask("outflank-line")], ["", ""]);
}

#[test]
fn goguis_no_clock_is_no_limit_until_a_time_left() {
    let mut gtp = Gtp::start("--book off --level 60");
    gtp.ask("time_settings 0 1 0");
    gtp.0.send("genmove b");
    assert!(gtp.0.is_silent_for(Duration::from_secs(2)));
    gtp.0.send("# interrupt");
    gtp.reply();
    gtp.ask("time_left w 1 0\ngenmove w");
}

#[test]
fn with_no_time_left_a_small_endgame_is_still_played_perfectly() {
    let mut endgames = Vec::new();
    for engine in [Color::Black, Color::White] {
        play_game(engine, |position, random| {
            endgames.extend((position.empties() <= 10).then_some(position));
            random.unwrap_or(position.legal_moves()[0])
        });
    }
    let mut gtp = Gtp::start("");
    for position in endgames {
        let lines = pipe("--multipv all", format!("position fen {position}\ngo solve"));
        let side = position.side_to_move();
        let choice = gtp.ask(&format!(
            "clear_board\noutflank-position {position}\ntime_left {side} 0 0\ngenmove {side}"
        ));
        let score = |pattern: &str| word_after("cp", matching(pattern, &lines).pop().unwrap());
        assert_eq!(score(&format!("... pv {choice}...")), score("... multipv 1 ..."), "{position}");
    }
}

#[test]
fn a_printed_game_loads_again() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("a game.sgf");
    let mut gtp = Gtp::start("");
    for game in [format!("startpos moves {BEFORE_PASS}b2"), format!("{SMALL_ENDGAME} moves b7")] {
        let text = gtp.ask(&format!("outflank-position {game}\nprintsgf"));
        let end = gtp.position();
        assert_eq!(gtp.ask(&format!("printsgf {}", path.display())), "");
        assert_eq!(std::fs::read_to_string(&path).unwrap(), format!("{text}\n"));
        gtp.ask(&format!("clear_board\nloadsgf {}", path.display()));
        assert_eq!(gtp.position(), end);
    }
    let refusal = gtp.refusal(&format!("printsgf {}", folder.path().display()));
    assert!(refusal.starts_with("cannot save file: "), "{refusal}");
}

#[test]
fn every_kind_of_limit_holds_on_its_own() {
    // At level 60, or with a year on the clock, a search would outlast the client's timeout.
    let year = "time_settings 31536000 0 0";
    for (flags, setup) in [
        ("--book off --level 60 --movetime 20", "clear_board".into()),
        ("--book off --level 60", "time_settings 1 0 0".into()),
        ("--book off --level 60", format!("{year}\ntime_left b 0 0")),
        ("--book off --level 60", "time_left b 1 0".into()),
        ("--level 3", year.into()),
        ("", format!("{year}\noutflank-option level 3")),
    ] {
        let choice = Gtp::start(flags).ask(&format!("{setup}\ngenmove b"));
        Position::START.play(choice.parse().unwrap()).unwrap();
    }
}

#[test]
fn a_saved_game_is_loaded_whole_or_up_to_a_move() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("a game.sgf");
    std::fs::write(&path, "(;GM[2]FF[4]SZ[8]\n;B[fe]BL[300.0];W[df];B[cc])").unwrap();
    let mut gtp = Gtp::start("");
    for (number, mover, moves) in
        [("", "white", "f5d6c3"), ("3", "black", "f5d6"), ("1", "black", "")]
    {
        assert_eq!(gtp.ask(&format!("loadsgf {} {number}", path.display())), mover);
        assert_eq!(gtp.position(), position_after(moves));
    }
    gtp.ask(&format!("loadsgf {}\nundo", path.display()));
    assert_eq!(gtp.position(), position_after("f5d6"));

    for (content, cause) in [("(;GM[2];B[aa])".into(), "illegal"), (" ".repeat(2 << 20), "1 MiB")] {
        std::fs::write(&path, content).unwrap();
        assert!(gtp.refusal(&format!("loadsgf {}", path.display())).contains(cause));
    }
    assert!(gtp.refusal(&format!("loadsgf {}", folder.path().display())).contains("not a file"));
}

#[test]
fn bad_input_is_refused_with_its_cause() {
    let mut gtp = Gtp::start("");
    for (command, cause) in [
        ("boardsize 10", "unacceptable size"),
        ("set_game Go", "unsupported game"),
        ("undo", "cannot undo"),
        ("final_score", "cannot score: the game is not over"),
        ("play b a1", "illegal move: a1 is illegal for black: it turns no disc"),
        ("play b pass", "illegal move: pass is illegal for black: there is a legal move"),
        ("play w f4", "illegal move: it is black's turn"),
        ("genmove w", "it is black's turn"),
        ("play red f5", "\"red\" is not a colour; expected black or white"),
        ("play b", "the move is missing"),
        ("time_settings 10 soon 0", "the period \"soon\": expected a number"),
        ("outflank-position XO X", "2 cells, expected 64"),
        ("outflank-option colour", "unknown option \"colour\""),
        ("outflank-confidence 101", "confidence \"101\": expected a percentage from 50 to 100"),
    ] {
        assert_eq!(gtp.refusal(command), cause);
    }
    gtp.0.send(b"play b \xff");
    assert_eq!(gtp.reply(), "? the line is not UTF-8");
}

#[test]
fn a_loaded_tree_outlasts_undo_and_play() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("game.sgf");
    let head = "(;GM[2]FF[4]CA[UTF-8]SZ[8]PB[One]RO[2];B[dc]C[a\n\nb]";
    let whole = format!("{head}(;W[cc]C[c])(;W[ec]DO[];B[fb]))\n");
    std::fs::write(&path, &whole).unwrap();
    let (mut gtp, name) = (Gtp::start(""), path.display());
    gtp.ask(&format!("loadsgf {name}\nundo\nplay w c3\nprintsgf {name}"));
    assert_eq!(std::fs::read_to_string(&path).unwrap(), whole);

    let changed = head.replace("\n\n", "\n") + "(;W[ec]DO[];B[ff])(;W[cc]C[c]))";
    let changed = changed.replace(";B[ff]", "(;B[ff])(;B[fb])");
    assert_eq!(gtp.ask("undo\nplay w e3\nplay b f6\nprintsgf"), changed);
    assert!(!gtp.ask("clear_board\nprintsgf").contains("One"));
}

#[test]
fn printsgf_replaces_no_file_with_less_than_it_held() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("games");
    let (mut gtp, name) = (Gtp::start(""), path.display());
    for (text, move_number, loss) in [
        ("f5d6\nd3c3\n", "", "other games"),
        ("f5d6c3\n", "2", "the end of its game"),
        ("[Mine \"x\"]\nf5 *\n", "", "Mine"),
        ("My game\nf5\n", "", "text that could not be read"),
        ("(;GM[2];B[fe])\n% mine\n", "", "comments that are in no game"),
    ] {
        std::fs::write(&path, text).unwrap();
        gtp.0.send(format!("loadsgf {name} {move_number}"));
        // A warning may come first.
        assert!(gtp.reply().lines().any(|line| line.starts_with("= ")));
        assert!(gtp.refusal(&format!("printsgf {name}")).contains(loss));
        assert_eq!(std::fs::read_to_string(&path).unwrap(), text);
    }
}
