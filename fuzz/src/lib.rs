//! What every fuzz target checks. A target only keeps its inputs on its own reader.

use libfuzzer_sys::Corpus;
use outflank::formats::{Format, Reader, Record};

/// Reads `bytes` to their end. Their first record must come back from one of the writers.
pub fn read(bytes: &[u8]) -> Corpus {
    let Ok(reader) = Reader::new(bytes) else { return Corpus::Keep };
    let items: Vec<_> = reader.take(bytes.len() + 1).collect();
    assert!(items.len() <= bytes.len(), "the reader runs on");

    if let Some(record) = items.iter().flatten().next() {
        let format = [Format::Transcript, Format::Ggf, Format::Sgf, Format::Pgn][bytes.len() % 4];
        let text = record.to_text(format);
        let back: Record = text.parse().unwrap_or_else(|error| panic!("{error}: {text}"));
        assert_eq!(back.game, record.game, "{text}");
        if format != Format::Transcript {
            assert_eq!(
                [back.black.name, back.white.name],
                [&*record.black.name, &record.white.name]
            );
        }
    }
    Corpus::Keep
}

/// Like [`read`], for text without any of the bytes `foreign`, which lead to other readers.
pub fn read_without(foreign: &[u8], bytes: &[u8]) -> Corpus {
    let is_foreign = |byte: &u8| *byte < b'\t' || foreign.contains(byte);
    if bytes.iter().any(is_foreign) { Corpus::Reject } else { read(bytes) }
}
