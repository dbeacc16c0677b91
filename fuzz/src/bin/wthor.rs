//! WTHOR, also of files that were joined.
#![no_main]

use libfuzzer_sys::{Corpus, fuzz_target};

fuzz_target!(|bytes: &[u8]| -> Corpus { outflank_fuzz::read(&[&[20, 24, 1, 1], bytes].concat()) });
