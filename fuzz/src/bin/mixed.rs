//! The choice of encoding and format, and our part of reading sheets and JSON.
#![no_main]

use libfuzzer_sys::{Corpus, fuzz_target};

fuzz_target!(|bytes: &[u8]| -> Corpus { outflank_fuzz::read(bytes) });
