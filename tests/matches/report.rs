//! `--report`.

use std::fmt::Write;

use crate::common::SMALL_ENDGAME;
use crate::{Folder, UNEQUAL, number};

/// The cells of each row of the table under `title`, without their markup.
fn table(page: &str, title: &str) -> Vec<Vec<String>> {
    let section = page.split(&format!("<h2>{title}</h2>")).nth(1).expect(title);
    let body = section.split("<tbody>").nth(1).unwrap().split("</tbody>").next().unwrap();
    let words = |cell: &str| {
        let pieces = cell.split('<').filter_map(|piece| Some(piece.split_once('>')?.1));
        Vec::from_iter(pieces.filter(|piece| !piece.trim().is_empty())).join(" ")
    };
    body.lines().map(|row| row.split("<td").map(words).collect()).collect()
}

#[test]
fn the_page_of_a_match_has_its_figures_and_is_the_same_after_a_resume_and_a_merge() {
    let folder = Folder::new();
    let words = format!("{UNEQUAL} --adjudicate 12 --out out --resume");
    folder.play(&format!("{words} --games 4"));
    let summary = folder.play(&format!("{words} --games 6 --report played.html")).summary;
    let page = folder.read("played.html");
    let best = &summary["standings"][0];
    let counts = ["games", "wins", "draws", "losses"].map(|key| best[key].to_string());
    let first = &table(&page, "Standings")[0];
    assert_eq!(
        (&*first[0], &first[5..]),
        (&*format!("1 {}", best["name"].as_str().unwrap()), &counts[..])
    );
    assert!((first[1].parse::<f64>().unwrap() - number(&best["elo"])).abs() <= 0.5, "{first:?}");
    let [_, wins, draws, losses] = &counts;
    assert!(table(&page, "Crosstable")[0][2].ends_with(&format!("% +{wins} ={draws} −{losses}")));
    assert_eq!([table(&page, "Use of the clock").len(), table(&page, "Discs lost").len()], [2, 2]);
    assert!(
        ["<h2>Elo over time</h2>", "in all 6 games", "<svg class=board"]
            .iter()
            .all(|it| page.contains(it))
    );
    assert!(["<script", "src=", "href=", "url(", "NaN"].iter().all(|it| !page.contains(it)));

    folder.play("--merge out --report merged.html");
    assert!(folder.read("merged.html") == page);
}

#[test]
fn a_loss_is_charged_to_its_player_and_drawn_and_names_stay_text() {
    let folder = Folder::new();
    let name = "</title><script>alert('&')</script>\u{202e}";
    // White's c7 loses 22 discs, and b7 none.
    let games = [("c7", name, "One"), ("b7", "ONE", name)].map(|(choice, white, black)| {
        let game = serde_json::json!({
            "black": black, "white": white, "start": SMALL_ENDGAME, "moves": choice, "result": "1-0"
        });
        format!("{game}\n")
    });
    folder.write("games", games.concat());
    let run = folder.run("rate games --report page.html");
    let page = folder.read("page.html");
    assert_eq!(run.status, Some(0), "{run:?}");
    assert!(
        !page.contains("<script")
            && !page.contains('\u{202e}')
            && page.contains("&#60;script&#62;")
    );
    let mut lost = Vec::from_iter(
        table(&page, "Discs lost")
            .into_iter()
            .map(|row| (row[0].ends_with("One"), row[3..].join(" "))),
    );
    lost.sort();
    assert_eq!(lost, [(false, "– – 11.0 2".into()), (true, "– – 0.0 2".into())]);
    assert_eq!(page.matches("<svg class=board").count(), 1);
    assert!(
        page.contains("<strong>c7 loses 22</strong>; b7 is best.") && page.contains(SMALL_ENDGAME)
    );
    assert!(!page.contains("Use of the clock"));
}

#[test]
fn a_large_field_is_sampled_and_the_page_says_so() {
    let (folder, mut games) = (Folder::new(), String::new());
    for game in 0..400 {
        let (black, white, score) = (game % 40, (game + 1 + game / 40) % 40, game % 7 - 3);
        let players = format!(r#""black":"P{black}","white":"P{white}","score":{}"#, 2 * score);
        writeln!(games, r#"{{{players},"start":"{SMALL_ENDGAME}","moves":"b7"}}"#).unwrap();
    }
    folder.write("games", games);
    assert_eq!(folder.run("rate games --report page.html").status, Some(0));
    let page = folder.read("page.html");
    assert_eq!([table(&page, "Standings").len(), table(&page, "Crosstable").len()], [25, 16]);
    for words in
        ["<summary>15 more", "Only 16 of the 40 players", "a sample, ", " of the 400 games"]
    {
        assert!(page.contains(words), "{words}");
    }
}

#[test]
fn the_page_of_a_rated_engine_is_about_that_engine() {
    let folder = Folder::new();
    let run = folder.run("rate --engine name=bot depth=1 hash=1 --games 6 --report page.html");
    let page = folder.read("page.html");
    assert_eq!(run.status, Some(0), "{run:?}");
    assert!(
        table(&page, "Standings").iter().all(|row| row[0].ends_with("bot") != (row[2] == "fixed"))
    );
    assert_eq!(table(&page, "Discs lost").len(), 1);
    assert!(page.contains("<title>The rating of bot</title>"));
}

#[test]
fn a_page_that_cannot_be_written_is_refused_before_any_game() {
    let folder = Folder::new();
    folder.write("openings.html", "f5d6");
    for (words, status, cause) in [
        ("--report games.pgn", 2, "must end in .html"),
        ("--report absent/page.html", 1, "cannot write"),
        ("--report openings.html --openings openings.html", 1, "also an input"),
        ("--report page.html --ggf page.html", 1, "in use"),
    ] {
        folder.assert_refused(&format!("{UNEQUAL} --out out {words}"), status, cause);
    }
    folder.assert_refused("rate openings.html --report openings.html", 1, "also an input");
    assert_eq!([folder.read("out"), folder.read("openings.html")], ["", "f5d6"]);
}

#[cfg(unix)]
#[test]
fn an_engine_that_crashes_or_floods_is_named_on_the_page() {
    for (on_move, reason) in [("exit 3", "crash"), ("yes", "flood")] {
        let folder = crate::fakes::with_fake(on_move);
        folder.play(&format!("{} --games 2 --report page.html", crate::fakes::AGAINST_FAKE));
        assert!(
            folder.read("page.html").contains(&format!("<bdi>fake</bdi> forfeited 2: {reason}"))
        );
    }
}
