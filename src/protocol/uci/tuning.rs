//! The numbers of the search as UCI options, in a build for tuning them.

use crate::protocol::error::{CommandError, Result};
use crate::search::parameters;
use crate::tunable::Parameter;

pub(super) fn options() -> impl Iterator<Item = String> {
    parameters().map(|parameter| {
        let (Parameter { name, least, most, .. }, value) = (parameter, parameter.get());
        if parameter.is_whole {
            format!("option name {name} type spin default {value} min {least} max {most}")
        } else {
            format!("option name {name} type string default {value}")
        }
    })
}

/// None if `name` is some other option.
pub(super) fn set(name: &str, value: &str) -> Option<Result<()>> {
    let parameter = parameters().find(|parameter| parameter.name.eq_ignore_ascii_case(name))?;
    let is_set = value.parse().is_ok_and(|number| parameter.set(number));
    Some(
        is_set
            .then_some(())
            .ok_or_else(|| CommandError::invalid(name, value, "a number in its range")),
    )
}
