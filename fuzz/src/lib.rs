//! What the fuzz targets check. A target only keeps its inputs on its own reader.

use libfuzzer_sys::Corpus;
use outflank::Position;
use outflank::book::Book;
use outflank::formats::{Encoding, Format, Reader, Record};
use outflank::verify::Proof;

/// Reads `bytes` to their end, as UTF-8.
pub fn read(bytes: &[u8]) -> Corpus {
    read_as(Encoding::default(), bytes)
}

/// Reads `bytes` to their end. Their first record must come back from one of the writers.
pub fn read_as(encoding: Encoding, bytes: &[u8]) -> Corpus {
    let Ok(reader) = Reader::with_encoding(bytes, encoding) else { return Corpus::Keep };
    let items: Vec<_> = reader.take(bytes.len() + 1).collect();
    assert!(items.len() <= bytes.len(), "the reader runs on");

    if let Some(record) = items.iter().flatten().next() {
        check_round_trip(record, Format::ALL[bytes.len() % Format::ALL.len()]);
    }
    Corpus::Keep
}

/// Like [`read`], for text without any of the bytes `foreign`, which lead to other readers.
pub fn read_without(foreign: &[u8], bytes: &[u8]) -> Corpus {
    let is_foreign = |byte: &u8| *byte < b'\t' || foreign.contains(byte);
    if bytes.iter().any(is_foreign) { Corpus::Reject } else { read(bytes) }
}

/// The game and its players survive any format that has them, and a second trip changes no
/// comment or variation that came through the first.
fn check_round_trip(record: &Record, format: Format) {
    let text = record.to_text(format);
    let records: Result<Vec<_>, _> = Reader::new(text.as_bytes()).expect("it is text").collect();
    let records = records.unwrap_or_else(|error| panic!("{error}: {text}"));
    let [back] = &records[..] else { panic!("{} records: {text}", records.len()) };

    if format == Format::Obf {
        assert_eq!((back.game.position(), &back.known), (record.game.position(), &record.known));
        return;
    }
    assert_eq!(back.game, record.game, "{text}");
    if format != Format::Transcript {
        let names = |it: &Record| [it.black.name.clone(), it.white.name.clone()];
        assert_eq!(names(back), names(record), "{text}");
        let again: Record = back.to_text(format).parse().expect("it was read before");
        assert_eq!((&again.comment, &again.notes), (&back.comment, &back.notes), "{text}");
    }
}

/// Reads `bytes` as our own book and as another program's. A book must come back from its own
/// file, and its export to Edax must be read.
pub fn read_book(bytes: &[u8]) -> Corpus {
    let imported = Book::import(bytes).map(|imported| imported.book);
    if let Ok(book) = imported.or_else(|_| Book::from_bytes(with_checksum(bytes))) {
        book.moves(Position::START);
        assert!(Book::from_bytes(book.to_bytes()).is_ok_and(|back| back == book));
        let (exported, _) = book.to_edax();
        let back = Book::import(&exported[..]).expect("an export is a book");
        assert_eq!(back.illegal_moves, 0);
    }
    Corpus::Keep
}

/// `bytes` with the checksum that our own books have, which no fuzzer would find.
fn with_checksum(bytes: &[u8]) -> Vec<u8> {
    let Some((header, rest)) = bytes.split_at_checked(20) else { return bytes.into() };
    [&header[..16], &crc32fast::hash(rest).to_le_bytes(), rest].concat()
}

/// Reads `bytes` as a proof. The leaves of a sound tree are games that go on, and it needs its end.
pub fn read_proof(bytes: &[u8]) -> Corpus {
    if let Ok(proof) = Proof::read(bytes) {
        assert!(proof.leaves().iter().all(|leaf| !leaf.position().is_over()));
        assert!(Proof::read(&bytes[..bytes.iter().rposition(|&it| it == b'd').unwrap()]).is_err());
    }
    Corpus::Keep
}
