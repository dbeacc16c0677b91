//! Opening books: our own, Edax's in binary and in text, and Egaroucid's.
#![no_main]

use libfuzzer_sys::{Corpus, fuzz_target};

fuzz_target!(|bytes: &[u8]| -> Corpus { outflank_fuzz::read_book(bytes) });
