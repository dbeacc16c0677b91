//! `train merge`: the shards of one self-play run, dealt back into one file.

use std::io::Write;
use std::path::PathBuf;

use anyhow::ensure;

use super::data::{Reader, Recipe};
use super::{Out, name};
use crate::cli::output::{Outcome, warn};

/// Join the shards of one self-play run into the file that a single run gives
#[derive(Debug, clap::Args)]
pub(super) struct Args {
    /// Every shard of the run, in any order
    #[arg(required = true, value_name = "SHARD")]
    shards: Vec<PathBuf>,
    #[command(flatten)]
    out: Out,
}

pub(super) fn run(args: &Args) -> anyhow::Result<Outcome> {
    let out = args.out.claim()?;
    let mut readers =
        args.shards.iter().map(|path| Reader::open(path)).collect::<Result<Vec<_>, _>>()?;
    readers.sort_by_key(|reader| reader.recipe.shard);
    let (whole, parts) = (Recipe { shard: [1, 1], ..readers[0].recipe }, readers.len() as u32);
    for (part, reader) in (1..).zip(&readers) {
        let expected = Recipe { shard: [part, parts], ..whole };
        ensure!(
            reader.recipe == expected,
            "{}: not shard {part}/{parts} of the same run: {:?}",
            name(&reader.path),
            reader.recipe
        );
    }

    let mut draft = out.draft()?;
    draft.append(whole.header())?;
    interleave(&mut readers, &mut draft)?;
    let is_flawed = readers.into_iter().any(|reader| reader.has_damaged_end);
    draft.publish()?;
    Ok(if is_flawed { Outcome::Flawed } else { Outcome::Done })
}

fn interleave(readers: &mut [Reader], file: &mut dyn Write) -> anyhow::Result<()> {
    let mut merged = 0;
    while let Some(game) = readers[merged % readers.len()].next_game()? {
        file.write_all(&game.encode())?;
        merged += 1;
    }
    for reader in readers {
        let mut left = 0;
        while reader.next_game()?.is_some() {
            left += 1;
        }
        if left > 0 {
            warn(format_args!(
                "{} has {left} games past the first {merged} of the run, where another shard ends; they are left out",
                name(&reader.path)
            ));
        }
    }
    Ok(())
}
