//! The options that a UCI or UGI engine lists, and the values that they allow.

use std::fmt::Display;
use std::ops::RangeInclusive;
use std::str::FromStr;

pub(super) struct ListedOption {
    pub name: String,
    pub values: AllowedValues,
}

pub(super) enum AllowedValues {
    /// A spin's range.
    Number(RangeInclusive<i128>),
    /// The range of a spin with fractions, or of a `float`, which some engines have added to UCI.
    Real(RangeInclusive<f64>),
    /// A combo's choices, or a check's two.
    OneOf(Vec<String>),
    /// A button is only pressed.
    Nothing,
    Any,
}

impl ListedOption {
    /// Reads `option name NAME type KIND ...`. Names and choices may have spaces.
    pub(super) fn parse(line: &str) -> Option<Self> {
        let line = Vec::from_iter(line.split_whitespace()).join(" ");
        let (name, rest) = line.strip_prefix("option name ")?.split_once(" type ")?;
        let after = |key| rest.split(' ').skip_while(|&word| word != key).nth(1);
        let (bound, real) = (|key| after(key)?.parse().ok(), |key| after(key)?.parse().ok());
        let choices = rest.split(" var ").skip(1).filter_map(|text| text.split(" default ").next());
        let values = match rest.split(' ').next()? {
            "spin" if !rest.contains('.') => AllowedValues::Number(
                bound("min").unwrap_or(i128::MIN)..=bound("max").unwrap_or(i128::MAX),
            ),
            "spin" | "float" => AllowedValues::Real(
                real("min").unwrap_or(f64::MIN)..=real("max").unwrap_or(f64::MAX),
            ),
            "combo" if rest.contains(" var ") => {
                AllowedValues::OneOf(choices.map(String::from).collect())
            }
            "check" => AllowedValues::OneOf(vec!["true".into(), "false".into()]),
            "button" => AllowedValues::Nothing,
            _ => AllowedValues::Any,
        };
        Some(Self { name: name.into(), values })
    }

    /// What the engine allows, if `value` is something else.
    pub(super) fn objection_to(&self, value: &str) -> Option<String> {
        let value = value.trim();
        match &self.values {
            AllowedValues::Number(range) => outside(range, value, "a whole number"),
            AllowedValues::Real(range) => outside(range, value, "a number"),
            AllowedValues::OneOf(choices) => {
                let is_listed = choices.iter().any(|choice| choice.eq_ignore_ascii_case(value));
                (!is_listed).then(|| format!("only {}", choices.join(", ")))
            }
            AllowedValues::Nothing => (!value.is_empty()).then(|| "a button, with no value".into()),
            AllowedValues::Any => None,
        }
    }

    /// `number`, wrapped round into a spin's range if it is outside.
    pub(super) fn wrapped(&self, number: u64) -> i128 {
        let number = i128::from(number);
        match &self.values {
            AllowedValues::Number(range) if !range.is_empty() && !range.contains(&number) => {
                let size = range.end().saturating_sub(*range.start()).saturating_add(1);
                range.start() + number % size
            }
            _ => number,
        }
    }
}

fn outside<T: FromStr + PartialOrd + Display>(
    range: &RangeInclusive<T>,
    value: &str,
    kind: &str,
) -> Option<String> {
    match value.parse::<T>() {
        Ok(number) if number < *range.start() => Some(format!("min {}", range.start())),
        Ok(number) if number > *range.end() => Some(format!("max {}", range.end())),
        Ok(_) => None,
        Err(_) => Some(kind.into()),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn option(rest: &str) -> ListedOption {
        ListedOption::parse(&format!("option  name Play Style\ttype {rest}")).unwrap()
    }

    #[test]
    fn each_kind_of_option_knows_its_values() {
        for (kind, good, bad) in [
            (
                "spin default 0 min -5 max 64",
                &["-5", "64"][..],
                &["-6", "65", "1.5", "big", ""][..],
            ),
            ("spin default 1 min 0.5 max 2", &["0.5", "2"], &["0.4", "2.1", "x"]),
            ("spin default 0", &["-99999999999"], &["x"]),
            ("combo default Calm var Calm var All in", &["calm", "All in"], &["All", "default"]),
            ("combo var A var B default A", &["B"], &["B default A"]),
            ("check default false", &["true", "False"], &["on", "1"]),
            ("button", &[""], &["true"]),
            ("string default <empty>", &["", "any text"], &[]),
        ] {
            let option = option(kind);
            assert_eq!(option.name, "Play Style");
            assert!(good.iter().all(|value| option.objection_to(value).is_none()), "{kind}");
            assert!(bad.iter().all(|value| option.objection_to(value).is_some()), "{kind}");
        }
    }

    #[test]
    fn a_seed_is_wrapped_into_the_listed_range() {
        let option = option("spin default 1 min 1 max 10");
        assert_eq!([7, 0, 1234].map(|seed| option.wrapped(seed)), [7, 1, 5]);
    }
}
