//! The parts of the page that tell who won.

use super::chart::{Curve, MOST_CURVES, chart};
use super::field::{Field, MOST_FEATURED};
use super::history::{Moment, history};
use super::markup::{count, figure, name, row, section, table};
use crate::matches::rating_list::RatingRow;

/// So many players are in sight, and so many more behind a click.
const OPEN_ROWS: usize = 25;
const MOST_ROWS: usize = 5000;

impl Field<'_> {
    pub(super) fn name(&self, player: usize) -> String {
        name(&self.rows[player].name)
    }

    pub(super) fn ranked_name(&self, player: usize) -> String {
        format!("<span class=rank>{}</span>{}", player + 1, self.name(player))
    }

    /// What a note adds if it speaks of only `shown` players.
    pub(super) fn selection(&self, shown: usize) -> String {
        let all = count(self.rows.len());
        if shown < self.rows.len() && shown > 1 {
            format!(" Only {shown} of the {all} players.")
        } else {
            String::new()
        }
    }

    pub(super) fn standings(&self) -> String {
        let shown = &self.rows[..self.rows.len().min(MOST_ROWS)];
        let ends = || shown.iter().flat_map(|it| [it.elo, it.elo_95[0], it.elo_95[1]]);
        let finite = || ends().filter(|end| end.is_finite());
        let (low, high) = (finite().fold(f64::MAX, f64::min), finite().fold(f64::MIN, f64::max));
        let percent = |elo: f64| (100.0 * (elo - low) / (high - low).max(1.0)).clamp(0.0, 100.0);
        let line = |(player, it): (usize, &RatingRow)| {
            let [from, to] = it.elo_95.map(percent);
            let bar = format!(
                "<span class=range><i style='left:{from:.1}%;right:{:.1}%'></i>\
                 <b style='left:{:.1}%'></b></span>",
                100.0 - to,
                percent(it.elo)
            );
            let interval = it.elo_95.map(|end| figure(end, 0)).join(" to ");
            let group = it.group.map(|group| format!(" <small>group {group}</small>"));
            let cells = [
                format!("<strong>{}</strong>", figure(it.elo, 0)),
                if it.anchor { "fixed".into() } else { interval },
                if (from + to).is_finite() { bar } else { String::new() },
                score([it.wins, it.draws, it.losses]),
            ];
            let counts = [it.games, it.wins, it.draws, it.losses].map(count);
            row(
                &(self.ranked_name(player) + &group.unwrap_or_default()),
                cells.into_iter().chain(counts),
            )
        };
        let lines = Vec::from_iter(shown.iter().enumerate().map(line));
        let (open, folded) = lines.split_at(lines.len().min(OPEN_ROWS));
        let header =
            ["Player", "Elo", "95% interval", "", "Score", "Games", "Wins", "Draws", "Losses"];
        let mut body = table("standings", &header, &open.concat());
        if !folded.is_empty() {
            let (more, rest) = (count(folded.len()), table("standings", &header, &folded.concat()));
            body += &format!("<details><summary>{more} more</summary>{rest}</details>");
        }
        let mut note = "From one fit of all games. A lead of 191 Elo is a score of 75%.".to_owned();
        if self.rows.iter().any(|it| it.group.is_some()) {
            note += " No games link the groups, so their ratings cannot be compared.";
        }
        section("Standings", &(note + &self.selection(shown.len())), &body)
    }

    pub(super) fn crosstable(&self) -> String {
        let players = self.leaders(MOST_FEATURED);
        let (size, place) = (players.len(), |player| players.iter().position(|&it| it == player));
        let mut results = vec![vec![[0; 3]; size]; size];
        for (player, opponent, points) in self.games.iter().flat_map(|game| game.sides()) {
            if let Some((own, other)) = place(player).zip(place(opponent)) {
                results[own][other][2 - (2.0 * points) as usize] += 1;
            }
        }
        let cell = |counts @ [wins, draws, losses]: [u64; 3]| {
            let games = (wins + draws + losses) as f64;
            let lead = (wins as f64 - losses as f64) / games;
            let (class, tint) = (if lead < 0.0 { "behind" } else { "ahead" }, 45.0 * lead.abs());
            let score = score(counts);
            let cell = format!(
                "<div class={class} style='--tint:{tint:.0}%'>{score}\
                 <small>+{wins} ={draws} −{losses}</small></div>"
            );
            if games > 0.0 { cell } else { "<div class=none>·</div>".into() }
        };
        let line = |(&player, own): (&usize, Vec<_>)| {
            row(&self.ranked_name(player), own.into_iter().map(cell))
        };
        let rows = String::from_iter(players.iter().zip(results).map(line));
        let ranks = players.iter().map(|player| (player + 1).to_string());
        let header = Vec::from_iter(["Player".into()].into_iter().chain(ranks));
        let note = "Each row's score against each column, with its wins, draws and losses.";
        section(
            "Crosstable",
            &(note.to_owned() + &self.selection(size)),
            &table("cross", &header, &rows),
        )
    }

    pub(super) fn elo_over_time(&self) -> String {
        // The other of two players would only mirror the first.
        let is_duel = self.rows.len() == 2 && self.rated().is_none();
        let leaders = self.studied(MOST_CURVES);
        let is_alone = is_duel || leaders.len() == 1;
        let subject = usize::from(is_duel && self.rows[0].anchor);
        let curve = |(place, &player): (usize, &usize)| {
            let (moments, RatingRow { elo, elo_95, .. }) =
                (history(self, player), &self.rows[player]);
            let edge = |end: usize| {
                move |it: &Moment| [it.games as f64, it.elo + (elo_95[end] - elo) / it.share.sqrt()]
            };
            let outline = moments.iter().map(edge(0)).chain(moments.iter().rev().map(edge(1)));
            let has_band = is_alone && elo_95.iter().all(|end| end.is_finite());
            let points = moments.iter().map(|it| [it.games as f64, it.elo]).collect();
            Curve {
                name: self.name(player),
                place,
                points,
                band: outline.filter(|_| has_band).collect(),
            }
        };
        let drawn = leaders.iter().enumerate().filter(|&(place, _)| !is_duel || place == subject);
        let floor = is_duel.then(|| self.rows[1 - subject].elo).filter(|elo| elo.is_finite());
        let body = chart(&Vec::from_iter(drawn.map(curve)), ["Games", "Elo"], floor);
        let note = match floor {
            Some(elo) => format!(
                "From the games so far, with {} held at {}. The band is about the 95% interval.",
                self.name(1 - subject),
                figure(elo, 0)
            ),
            None if is_alone => "From its games so far. The band is about the 95% interval.".into(),
            None => {
                "From each player's games so far, against its opponents' final ratings.".to_owned()
                    + &self.selection(leaders.len())
            }
        };
        if body.is_empty() { body } else { section("Elo over time", &note, &body) }
    }
}

fn score([wins, draws, losses]: [u64; 3]) -> String {
    let percent = (100 * wins + 50 * draws) as f64 / (wins + draws + losses) as f64;
    figure(percent, 1) + if percent.is_finite() { "%" } else { "" }
}
