//! Whether a run may continue an earlier one.

use serde::Serialize;
use serde_json::{Map, Value};

use super::Error;

/// Fails with every field in which the `given` settings differ from the `stored` ones.
///
/// # Panics
/// If `T` does not serialise as a JSON object.
pub fn ensure_same_settings<T: Serialize>(stored: &T, given: &T) -> Result<(), Error> {
    let (stored, given) = (fields(stored), fields(given));
    let keys = stored.keys().chain(given.keys().filter(|key| !stored.contains_key(*key)));
    let difference = |key| {
        let [old, new] = [&stored, &given].map(|all| all.get(key).unwrap_or(&Value::Null));
        (old != new).then(|| format!("{key} {old}, not {new}"))
    };
    let differences: Vec<_> = keys.filter_map(difference).collect();
    if differences.is_empty() { Ok(()) } else { Err(Error::OtherSettings(differences)) }
}

fn fields(settings: &impl Serialize) -> Map<String, Value> {
    let Ok(Value::Object(fields)) = serde_json::to_value(settings) else {
        panic!("settings have named fields")
    };
    fields
}
