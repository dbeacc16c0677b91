//! `UCI_LimitStrength` and `UCI_Elo`, which together are the engine's one option `elo`.

use crate::engine::{Elo, Options};
use crate::protocol::error::{CommandError, Result};

const SWITCH: &str = "UCI_LimitStrength";
const RATING: &str = "UCI_Elo";
const DEFAULT_RATING: Elo = Elo(1500);

/// The rating that holds once the switch is on. GUIs send the two in either order.
#[derive(Debug, Default)]
pub(super) struct Strength(Option<Elo>);

impl Strength {
    /// The lines that announce both.
    pub(super) fn options(&self, options: &Options) -> String {
        let (is_on, rating, highest) =
            (options.elo.is_some(), self.rating(options), Elo::highest());
        format!(
            "option name {SWITCH} type check default {is_on}\n\
             option name {RATING} type spin default {rating} min 0 max {highest}"
        )
    }

    /// The new value of `elo`, if `name` is one of the two.
    pub(super) fn set(
        &mut self,
        name: &str,
        value: &str,
        options: &Options,
    ) -> Result<Option<String>> {
        let (mut is_on, mut rating) = (options.elo.is_some(), self.rating(options));
        if name.eq_ignore_ascii_case(SWITCH) {
            let invalid = |_| CommandError::invalid(SWITCH, value, "true or false");
            is_on = value.to_ascii_lowercase().parse().map_err(invalid)?;
        } else if name.eq_ignore_ascii_case(RATING) {
            let mut checked = options.clone();
            checked.set("elo", value)?;
            rating = checked.elo.unwrap_or(rating);
        } else {
            return Ok(None);
        }
        self.0 = Some(rating);
        Ok(Some(if is_on { rating.to_string() } else { "off".into() }))
    }

    fn rating(&self, options: &Options) -> Elo {
        options.elo.or(self.0).unwrap_or(DEFAULT_RATING)
    }
}
