//! The choice of encoding and format, and our part of reading sheets and JSON.
#![no_main]

use libfuzzer_sys::{Corpus, fuzz_target};

fuzz_target!(|bytes: &[u8]| -> Corpus {
    for label in ["shift_jis", "utf-16le"] {
        outflank_fuzz::read_as(label.parse().expect("it is a label"), bytes);
    }
    outflank_fuzz::read(bytes)
});
