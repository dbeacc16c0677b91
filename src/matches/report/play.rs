//! The parts of the page that tell how they played. Each is empty if the games do not say.

use super::chart::{Curve, MOST_CURVES, chart};
use super::field::Field;
use super::losses::{Losses, PlayerLosses};
use super::markup::{board, count, duration, figure, row, section, table, text};
use crate::board::{Color, Position};
use crate::matches::result::MatchResult;
use crate::review::Phase;

impl Field<'_> {
    pub(super) fn clock(&self, result: Option<&MatchResult>) -> String {
        let (mut rows, mut curves, drawn) = (String::new(), Vec::new(), self.studied(MOST_CURVES));
        let standings = result.map_or(&[][..], |result| &result.standings);
        let is_timed = standings.iter().any(|it| it.clock_used.is_some() || it.lost_on_time > 0);
        for &player in &self.featured {
            // The seconds and the moves, by the number of the move.
            let (mut by_move, mut games, mut longest) = ([[0.0; 2]; 61], 0.0, 0.0_f64);
            for game in self.games_of(player).filter(|game| game.thinking_seconds() > 0.0) {
                games += 1.0;
                for turn in game.turns().filter(|turn| turn.player == player) {
                    let Some(seconds) = turn.seconds else { continue };
                    let [sum, moves] = &mut by_move[move_number(turn.position)];
                    (*sum, *moves, longest) = (*sum + seconds, *moves + 1.0, longest.max(seconds));
                }
            }
            let [seconds, moves] =
                [0, 1].map(|index| by_move.iter().map(|it| it[index]).sum::<f64>());
            if moves == 0.0 {
                continue;
            }
            let timed = standings.iter().find(|it| is_timed && it.name == self.rows[player].name);
            let timed = timed.into_iter().flat_map(|it| {
                [it.clock_used.map_or("–".into(), |it| figure(it, 0) + "%"), count(it.lost_on_time)]
            });
            let times = [seconds / games, seconds / moves, longest].map(duration);
            rows += &row(&self.ranked_name(player), times.into_iter().chain(timed));
            if let Some(place) = drawn.iter().position(|&it| it == player) {
                let means =
                    (0_u8..).zip(by_move).map(|(at, [sum, moves])| [at.into(), sum / moves]);
                let points = means.filter(|point| point[1].is_finite()).collect();
                curves.push(Curve { name: self.name(player), place, points, band: Vec::new() });
            }
        }
        let is_quick = curves.iter().flat_map(|it| &it.points).all(|point| point[1] < 1.0);
        let (unit, scale) = if is_quick { ("Milliseconds", 1000.0) } else { ("Seconds", 1.0) };
        curves.iter_mut().flat_map(|it| &mut it.points).for_each(|point| point[1] *= scale);
        let header = ["Player", "A game", "A move", "Longest move", "Clock used", "Lost on time"];
        let body = table("plain", &header[..if is_timed { 6 } else { 4 }], &rows)
            + &chart(&curves, ["Move", unit], Some(0.0));
        let note = "Mean thinking time.".to_owned() + &self.selection(self.featured.len());
        if rows.is_empty() { rows } else { section("Use of the clock", &note, &body) }
    }

    pub(super) fn discs_lost(&self, losses: &Losses<'_>) -> String {
        let means = |it: &PlayerLosses<'_>| it.by_phase.map(|sum| Some(sum? / f64::from(it.games)));
        let total = |it: &PlayerLosses<'_>| means(it).iter().flatten().sum::<f64>();
        let most = losses.players.iter().map(total).fold(1.0, f64::max);
        let line = |(&player, it): (&usize, &PlayerLosses<'_>)| {
            let part = |(phase, mean): (Phase, Option<f64>)| {
                format!(
                    "<i class={phase} style='width:{:.1}%'></i>",
                    100.0 * mean.unwrap_or(0.0) / most
                )
            };
            let bar = String::from_iter(Phase::ALL.into_iter().zip(means(it)).map(part));
            let ends = [
                format!("<strong>{}</strong>", figure(total(it), 1)),
                format!("<span class=stack>{bar}</span>"),
            ];
            let phases = means(it).map(|mean| figure(mean.unwrap_or(f64::NAN), 1));
            row(&self.ranked_name(player), ends.into_iter().chain(phases).chain([count(it.games)]))
        };
        let seen = self.featured.iter().zip(&losses.players).filter(|(_, it)| it.games > 0);
        let phases = Phase::ALL.map(|phase| {
            let (last, first) = phase.empties().into_inner();
            format!(
                "<i class={phase}></i><span>{phase}</span><small>{first} to {last} empty</small>"
            )
        });
        let header = ["Player", "A game", "", &phases[0], &phases[1], &phases[2], "Games"];
        let (games, all) = (count(losses.games), count(self.games.len()));
        let scope = match losses.games < self.games.len() {
            true => format!("a sample, {games} of the {all} games"),
            false => format!("all {all} games"),
        };
        let note = format!(
            "The mean that a player gave away in a game, in {scope}.{} The losses are exact from \
             {} empty squares on. Before that they are by a search of depth {}, which cannot judge \
             a player that sees further.",
            self.selection(self.featured.len()),
            losses.judge.exact_empties,
            losses.judge.depth
        );
        let body = table("losses", &header, &String::from_iter(seen.map(line)));
        if losses.games == 0 { String::new() } else { section("Discs lost", &note, &body) }
    }

    pub(super) fn worst_positions(&self, losses: &Losses<'_>) -> String {
        let mut body = String::new();
        for (&player, found) in self.featured.iter().zip(&losses.players) {
            let cards = String::from_iter(found.worst.iter().map(|(game, it)| {
                let side = if it.side() == Color::Black { "Black" } else { "White" };
                let about = if it.is_exact() { "" } else { "about " };
                let swing = it.swing.map(|swing| format!(" It turns {swing}.")).unwrap_or_default();
                format!(
                    "<figure>{}<figcaption><strong>{} loses {about}{}</strong>; {} is best.{swing} {}\
                     <small>Game {}, move {}, as {side} against {}</small><code>{}</code></figcaption></figure>\n",
                    board(it.position, it.played, it.best),
                    it.played,
                    figure(it.loss(), 0),
                    it.best,
                    it.reason().map(|reason| text(&reason.text)).unwrap_or_default(),
                    count(game.number),
                    move_number(it.position),
                    self.name(game.players[!it.side()]),
                    it.position
                )
            }));
            if !cards.is_empty() {
                body += &format!(
                    "<div><h3>{}</h3><div class=cards>{cards}</div></div>",
                    self.name(player)
                );
            }
        }
        let note = "The largest losses in those games, each confirmed by a review. \
                    A cross marks the move that was played, and a ring the best one.";
        if body.is_empty() {
            body
        } else {
            section("Worst positions", note, &format!("<div class=worst>{body}</div>"))
        }
    }
}

/// From 1, without passes.
fn move_number(position: Position) -> usize {
    61_usize.saturating_sub(position.empties() as usize).clamp(1, 60)
}
