//! PGN, transcripts and shared games.
#![no_main]

use libfuzzer_sys::{Corpus, fuzz_target};

fuzz_target!(|bytes: &[u8]| -> Corpus { outflank_fuzz::read_without(b"|\t", bytes) });
