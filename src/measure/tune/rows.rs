//! The figures of each setting.

use serde::Serialize;
use serde_json::{Map, Value, json};

use super::phase::Phase;
use super::race::Race;
use super::trial::{CutSample, Entry, Outcome};
use crate::json::rounded;
use crate::measure::figure::Figure;
use crate::score::Confidence;

/// One confidence in one phase.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct TuneRow {
    /// What was measured.
    pub confidence: Confidence,
    /// Where in the game.
    #[serde(rename = "empties", skip_serializing_if = "Phase::is_whole_game")]
    pub phase: Phase,
    /// What was found, by the keys that `docs/tuning.md` lists. They depend on the budget.
    #[serde(flatten)]
    pub figures: Map<String, Value>,
}

impl TuneRow {
    /// The figure with this `key`, if it was measured and has an interval.
    pub fn figure(&self, key: &str) -> Option<Figure> {
        let (value, ends) =
            (self.figures.get(key)?.as_f64()?, self.figures.get(&format!("{key}_95"))?);
        let end = |side: usize, open: f64| ends[side].as_f64().unwrap_or(open);
        Some(Figure { value, interval: [end(0, f64::NEG_INFINITY), end(1, f64::INFINITY)] })
    }

    /// None if the setting has not been tried.
    pub(super) fn new(race: &Race, confidence: Confidence) -> Option<Self> {
        let (own, figures) = (Vec::from_iter(race.entries(confidence)), Map::new());
        if own.is_empty() {
            return None;
        }
        let mut row = Self { confidence, phase: race.phase, figures };
        let each = |of: fn(Outcome) -> f64| own.iter().map(move |it| of(it.outcome));
        let (seconds, lead) =
            (each(|it| it.seconds).sum::<f64>(), race.measured_lead(confidence).figure());
        row.set("seconds", rounded(seconds, 6));
        if race.tune.plays_games() {
            // One that plays itself has both parts of each pair.
            row.set("games", own.len() * race.settings.len().min(2));
            row.set("lost_on_time", each(|it| it.lost_on_time as f64).sum::<f64>() as u64);
            row.add("elo", Some(lead), 1);
        } else {
            row.set("positions", own.len());
            row.set("nodes", each(|it| it.nodes as f64).sum::<f64>() as u64);
            if race.tune.tolerance().is_some() {
                row.add("mean_loss", Some((-lead).not_below_zero()), 4);
                let unpruned = race.entries(Confidence::CERTAIN).map(|it| it.outcome.seconds);
                row.set("speedup", rounded(unpruned.sum::<f64>() / seconds, 2));
                row.add("same_move", Figure::share(each(|it| it.merit).map(|it| [it == 0.0])), 1);
                row.add("mean_error", Some(Figure::mean_size(each(|it| it.error))), 4);
            } else {
                row.add("mean_loss", Some(Figure::mean_size(each(|it| -it.merit))), 4);
                row.add("extra_loss", Some(-lead), 4);
                row.add("depth", Some(Figure::mean_size(each(|it| it.depth.into()))), 1);
            }
        }
        let certain = |value| (confidence == Confidence::CERTAIN).then_some(Figure::certain(value));
        for (kind, prefix) in ["", "deep_"].into_iter().enumerate() {
            let is_within = |it: &CutSample| (it.low..=it.high).contains(&it.score);
            let within = Figure::share(own.iter().map(|it| it.samples[kind].iter().map(is_within)));
            row.set(
                &format!("{prefix}samples"),
                own.iter().map(|it| it.samples[kind].len()).sum::<usize>(),
            );
            row.add(&format!("{prefix}within_margin"), certain(100.0).or(within), 2);
        }
        let cuts =
            own.iter().map(|Entry { samples, .. }| samples[0].iter().filter_map(|it| it.wrong_cut));
        row.add("wrong_cuts", certain(0.0).or(Figure::share(cuts)), 2);
        row.set("dropped", !race.is_running(confidence));
        Some(row)
    }

    fn set(&mut self, key: &str, value: impl Serialize) {
        self.figures.insert(key.into(), json!(value));
    }

    /// A share of no samples is null, and not absent.
    fn add(&mut self, key: &str, figure: Option<Figure>, decimals: i32) {
        let figure = figure.map(|figure| figure.rounded(decimals));
        self.set(key, figure.map(|figure| figure.value));
        self.set(&format!("{key}_95"), figure.map(|figure| figure.interval));
    }
}
