//! Joins the files of the parts of one match.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use super::error::{MatchError, ensure};
use super::files::MatchFiles;
use super::format::{MatchSettings, StoredGame, StoredMatch, version_warning};
use super::game::PlayedGame;
use crate::storage::{Destination, Draft};

/// Releases 1 and 2 both have this version, and record no embedded weights.
const AMBIGUOUS_VERSION: &str = "0.1.0";

/// Writes each game once, in the order of the schedule. `files.out` may be among the `paths`.
pub(super) fn merge(
    paths: &[PathBuf],
    files: &MatchFiles,
    mut warn: impl FnMut(&str),
) -> Result<(MatchSettings, Vec<PlayedGame>), MatchError> {
    let claim = |path: &Path| Destination::claim(path, files.overwrite);
    let mut out = files.out.as_ref().map(|path| claim(path)?.draft()).transpose()?;
    let mut records = Vec::new();
    for (format, path) in files.records() {
        records.push((format, claim(path)?.apart_from(paths)?.draft()?));
    }

    // Each form of the settings that was met.
    let (mut forms, mut games) = (Vec::<MatchSettings>::new(), BTreeMap::new());
    let mut add = |stored: StoredGame| {
        if !forms.contains(&stored.settings) {
            forms.iter().try_for_each(|earlier| earlier.check_same_match(&stored.settings))?;
            forms.push(stored.settings.clone());
        }
        let PlayedGame { game, moves, score, .. } = stored.played.clone();
        let kept = &games.entry(game).or_insert(stored).played;
        let is_same = kept.moves == moves && kept.score == score;
        ensure!(is_same, "game {game} was played twice, with different moves");
        Ok(())
    };
    for path in paths {
        let unreadable = |cause| MatchError::Read(path.clone(), cause);
        let stored = StoredMatch::read(path).map_err(unreadable)?;
        if stored.is_cut_short {
            out.iter().try_for_each(|it| it.destination().forbid_loss([path], "a partial game"))?;
            warn(&format!("{}: its last game is cut short, and is dropped", path.display()));
        }
        stored.games.into_iter().try_for_each(&mut add).map_err(unreadable)?;
    }
    let Some(longest) = forms.iter().max_by_key(|settings| settings.games) else {
        let first = paths.first().cloned().unwrap_or_default();
        return Err(MatchError::Read(first, "the files hold no game".into()));
    };
    version_warning(&Vec::from_iter(&forms)).inspect(|text| warn(text));
    if paths.len() > 1 && forms.iter().all(|settings| settings.program == AMBIGUOUS_VERSION) {
        warn("files of version 0.1.0 do not say which release played; check that it is the same");
    }

    for game in games.values_mut() {
        game.settings.games = longest.games;
        out.iter_mut().try_for_each(|out| out.append(game.line()))?;
        records.iter_mut().try_for_each(|(format, file)| file.append(game.played.text(*format)))?;
    }
    let mut drafts = Vec::from_iter(out.into_iter().chain(records.into_iter().map(|(_, it)| it)));
    drafts.iter_mut().try_for_each(Draft::sync)?;
    drafts.into_iter().try_for_each(Draft::publish)?;
    Ok((longest.clone(), games.into_values().map(|game| game.played).collect()))
}
