//! Keyword arguments as options and limits. They are read as text, like the command's flags, so
//! both take and refuse the same values. `None` counts as not given.

use std::fmt::Display;
use std::str::FromStr;
use std::time::Duration;

use outflank::{Limits, OptionError, Options};
use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;
use pyo3::types::PyDict;

use crate::errors::bad_value;

pub(crate) type Dict<'py> = Bound<'py, PyDict>;

/// The name and the text of each keyword that is given.
pub(crate) struct Keywords(Vec<(String, String)>);

impl Keywords {
    pub(crate) fn new(keywords: Option<&Dict<'_>>) -> PyResult<Self> {
        let given = keywords.into_iter().flatten().filter(|(_, value)| !value.is_none());
        let texts = given.map(|(name, value)| Ok((name.extract()?, value.str()?.extract()?)));
        texts.collect::<PyResult<_>>().map(Self)
    }

    /// As the words of an engine in a match.
    pub(crate) fn words(&self) -> impl Iterator<Item = String> {
        self.0.iter().map(|(name, text)| format!("{}={text}", name.replace('_', "-")))
    }

    fn has(&self, keyword: &str) -> bool {
        self.0.iter().any(|(name, _)| name == keyword)
    }

    /// Refuses `keyword`, which would have no effect.
    pub(crate) fn without(self, keyword: &str) -> PyResult<Self> {
        if self.has(keyword) { Err(unexpected(keyword)) } else { Ok(self) }
    }

    pub(crate) fn options(&self, mut options: Options) -> PyResult<Options> {
        for (name, text) in &self.0 {
            options.set(name, text).map_err(|error| refused(name, text, error))?;
        }
        Ok(options)
    }

    pub(crate) fn limits(&self, limits: Limits) -> PyResult<Limits> {
        let is_solve = limits == Limits::solve() || limits == Limits::win_loss_draw();
        self.0.iter().try_fold(limits, |mut limits, (name, text)| {
            Ok(match name.as_str() {
                "level" if !is_solve => limits.level(parsed(name, text)?),
                "confidence" if is_solve && !self.has("endgame_confidence") => {
                    let confidence = parsed(name, text)?;
                    limits.confidence(confidence).endgame_confidence(confidence)
                }
                "confidence" => limits.confidence(parsed(name, text)?),
                "endgame_confidence" => limits.endgame_confidence(parsed(name, text)?),
                "multipv" => {
                    let alone = Self(vec![(name.clone(), text.clone())]);
                    limits.lines(alone.options(Options::default())?.multipv)
                }
                _ => {
                    limits.set(name, text).map(|()| limits).map_err(|it| refused(name, text, it))?
                }
            })
        })
    }
}

pub(crate) fn milliseconds(name: &str, count: f64) -> PyResult<Duration> {
    /// Over thirty years, and far from where sums of times overflow.
    const MOST: f64 = 1e12;
    if !(0.0..=MOST).contains(&count) {
        return Err(invalid(name, count, format_args!("expected milliseconds from 0 to {MOST:e}")));
    }
    Ok(Duration::from_secs_f64(count / 1000.0))
}

fn refused(name: &str, text: &str, error: OptionError) -> PyErr {
    match error {
        OptionError::Invalid { cause, .. } => invalid(name, text, cause),
        _ => unexpected(name),
    }
}

fn parsed<T: FromStr<Err: Display>>(name: &str, text: &str) -> PyResult<T> {
    text.parse().map_err(|cause| invalid(name, text, cause))
}

fn invalid(name: &str, value: impl Display, cause: impl Display) -> PyErr {
    bad_value(format_args!("{name}={value}: {cause}"))
}

fn unexpected(name: &str) -> PyErr {
    PyTypeError::new_err(format!("unexpected keyword argument '{name}'"))
}
