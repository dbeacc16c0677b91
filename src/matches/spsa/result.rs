//! What a tuning run has come to.

use serde::{Serialize, Serializer};
use serde_json::Value;

use super::descent::Descent;
use super::file::Ledger;
use super::parameter::Parameter;
use crate::matches::format::MatchSettings;
use crate::matches::game::PlayedGame;
use crate::matches::result::MatchResult;
use crate::matches::standings::Standings;
use crate::plot::{Axis, Panel, Point, Series};

/// The names of the two sides of the closing match.
pub(super) const CLOSING_NAMES: [&str; 2] = ["tuned", "start"];
/// A path is drawn through about so many points.
const PATH_POINTS: u64 = 200;

/// A value for each parameter. In JSON it is an object.
#[derive(Clone, Debug)]
pub struct ParameterValues(pub Vec<(Parameter, f64)>);

impl ParameterValues {
    /// Those that the engine can be given.
    pub(super) fn nearest(parameters: &[Parameter], values: &[f64]) -> Self {
        Self(parameters.iter().zip(values).map(|(it, &at)| (it.clone(), it.nearest(at))).collect())
    }

    /// The names and values as text.
    pub fn options(&self) -> Vec<(String, String)> {
        self.0.iter().map(|(it, value)| (it.name.clone(), value.to_string())).collect()
    }
}

impl Serialize for ParameterValues {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.0.iter().map(|&(ref it, value)| {
            (&it.name, if it.is_int { Value::from(value as i64) } else { value.into() })
        }))
    }
}

/// The result of an [`Spsa`](super::Spsa).
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct SpsaResult {
    /// The values that were found.
    pub params: ParameterValues,
    /// The games that were played before the closing match.
    pub games: u64,
    /// Those of them that either side forfeited.
    pub forfeits: u64,
    /// False if games are missing.
    pub complete: bool,
    /// Those values against the starting ones, once a game of that is played.
    #[serde(rename = "match")]
    pub closing: Option<MatchResult>,
    /// The path of each parameter.
    #[serde(skip)]
    pub charts: Vec<Panel>,
}

impl SpsaResult {
    pub(super) fn new(ledger: &Ledger) -> Self {
        let (parameters, pairs) = (&ledger.header.spsa.params, ledger.pairs());
        let mut descent = Descent::new(parameters, pairs, ledger.header.closing.seed);
        let finished = ledger.trials.keys().filter(|&index| index % 2 == 0);
        let finished =
            Vec::from_iter(finished.filter_map(|it| Some((it / 2, ledger.lead(it / 2)?))));
        let (count, mut path) = (finished.len() as u64, vec![(0, descent.values.clone())]);
        for (done, (pair, lead)) in (1_u64..).zip(finished) {
            descent.learn(pair, lead);
            if done.is_multiple_of(count.div_ceil(PATH_POINTS)) || done == count {
                path.push((2 * done, descent.values.clone()));
            }
        }
        let params = ParameterValues::nearest(parameters, &descent.values);
        let [played, total] = ledger.progress();
        Self {
            charts: (0..parameters.len()).map(|index| chart(&params, index, &path)).collect(),
            params,
            games: ledger.trials.len() as u64,
            forfeits: ledger.trials.values().filter(|it| it.forfeit.is_some()).count() as u64,
            complete: played == total,
            closing: (!ledger.closing.is_empty()).then(|| closing_result(ledger, played == total)),
        }
    }
}

fn closing_result(ledger: &Ledger, complete: bool) -> MatchResult {
    let spsa = &ledger.header.spsa;
    let mut settings = MatchSettings { games: spsa.match_games, ..ledger.header.closing.clone() };
    for (words, name) in settings.engines.iter_mut().zip(CLOSING_NAMES) {
        words.insert("name".into(), name.into());
    }
    let renumbered =
        |game: &PlayedGame| PlayedGame { game: game.game - spsa.games, ..game.clone() };
    let games = Vec::from_iter(ledger.closing.values().map(renumbered));
    MatchResult::new(&Standings::of(&settings, &games), complete)
}

/// The axis takes in the values that were tried, so that mere noise looks as small as it is.
fn chart(found: &ParameterValues, index: usize, path: &[(u64, Vec<f64>)]) -> Panel {
    let (it, end) = &found.0[index];
    let includes = [-it.c_end, it.c_end].map(|step| (it.value + step).clamp(it.min, it.max)).into();
    let points = path.iter().map(|(games, values)| Point::at(*games as f64, values[index]));
    Panel::new(
        &format!("{}: {} to {end}", it.name, it.value),
        Axis::linear("games"),
        Axis { includes, ..Axis::linear("value") },
        vec![Series::line("", points)],
    )
}
