//! GGF and SGF.
#![no_main]

use libfuzzer_sys::{Corpus, fuzz_target};

fuzz_target!(|bytes: &[u8]| -> Corpus { outflank_fuzz::read(&[b"(;", bytes].concat()) });
