//! Random trees, with any text in their comments and tags, come back whole.

use std::time::Duration;

use proptest::test_runner::TestRng;

use super::*;
use crate::board::Move;
use crate::clock::Clock;

const TREE_FORMATS: [Format; 3] = [Format::Sgf, Format::Pgn, Format::Json];

/// Whatever means something to one of the readers.
const PIECES: [&str; 41] = [
    "----------------------------------------------------------------",
    "a",
    "É",
    "名",
    "Ｆ",
    "！",
    " ",
    "\t",
    "\n",
    "\n\n",
    "[",
    "]",
    "(",
    ")",
    "{",
    "}",
    "\"",
    "'",
    "\\",
    ";",
    ",",
    ":",
    "%",
    "5D",
    "7D",
    "0A",
    "25",
    "#",
    "//",
    "$1",
    "?!",
    "1-0",
    "f5",
    "B[f5]",
    "\"]",
    "\n(;GM[2]",
    "(;GM[",
    "\n[Event \"x\"]",
    "[%clk 0:01]",
    "[%x]",
    "{\"moves\":",
];

/// Makes trees that all of SGF, PGN and JSON can hold, or with `is_line`, what GGF can.
struct Maker {
    random: TestRng,
    is_line: bool,
}

impl Maker {
    fn below(&mut self, count: usize) -> usize {
        self.random.next_u32() as usize % count
    }

    fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.below(choices.len())]
    }

    fn text(&mut self) -> String {
        (0..self.below(7)).map(|_| self.pick(&PIECES)).collect()
    }

    fn comment(&mut self) -> String {
        Some(self.text()).filter(|text| !text.trim().is_empty()).unwrap_or_default()
    }

    /// PGN's own tags have one value each; those on moves may have more.
    fn tags(&mut self, names: &[&str], most_values: usize) -> Vec<Tag> {
        let tag = |_| {
            let values = (0..=self.below(most_values)).map(|_| self.text()).collect();
            Tag::with_values(self.pick(names), values)
        };
        (0..3).map(tag).filter(|tag| tag.value().len() % 2 == 0).collect()
    }

    fn notes(&mut self, game: &Game, depth: usize) -> Vec<Note> {
        let mut line = Variation::from(game.clone());
        for (index, &(position, choice)) in game.plies().iter().enumerate() {
            let is_noted = self.below(2 + game.plies().len() / 4) == 0;
            line.notes.push(if is_noted { self.note() } else { Note::default() });
            if is_noted && !self.is_line && choice != Move::Pass && (index > 0 || depth == 0) {
                let count = self.below(if depth < 3 { 3 } else { 1 });
                line.notes[index].variations =
                    (0..count).map(|_| self.variation(position, depth)).collect();
            }
        }
        line.trim_notes();
        line.notes
    }

    fn note(&mut self) -> Note {
        let time =
            (self.below(2) == 0).then(|| Duration::from_millis(self.below(9_000_000) as u64));
        Note {
            score: (self.below(2) == 0).then(|| self.below(1025) as f64 / 8.0 - 64.0),
            time: time.filter(|_| self.is_line),
            time_left: time.filter(|_| !self.is_line),
            mark: Mark::ALL.get(self.below(9)).copied().filter(|_| !self.is_line),
            comment: self.comment(),
            tags: self.tags(&["XA", "YB2"], 3),
            variations: Vec::new(),
        }
    }

    fn variation(&mut self, start: Position, depth: usize) -> Variation {
        let mut game = Game::new(start);
        for _ in 0..=self.below(6) {
            if !game.position().is_over() {
                game.play(self.pick(&game.position().legal_moves())).unwrap();
            }
        }
        Variation { comment: self.comment(), notes: self.notes(&game, depth + 1), game }
    }

    fn fill(&mut self, mut record: Record) -> Record {
        let clock = Clock::new(Duration::from_secs(90), Duration::from_secs(self.below(3) as u64));
        record.black.clock = Some(clock).filter(|_| self.below(2) == 0);
        record.white.clock = record.black.clock;
        record.tags = self.tags(&["XA", "ALONGNAMEOFSOMEPROGRAM", "BlackElo", "WhiteElo"], 1);
        Record { comment: self.comment(), notes: self.notes(&record.game, 0), ..record }
    }
}

fn tree(is_line: bool) -> impl Strategy<Value = Record> {
    writing::record().prop_perturb(move |record, random| Maker { random, is_line }.fill(record))
}

/// `record` after a trip through `format`, in a file between two other games.
fn through(record: &Record, format: Format) -> Record {
    let mut dropped = Dropped::default();
    let file = format!("f5\n{}\nd3\n", record.write(format, &mut dropped));
    let mut read: Vec<_> = Reader::from_text(&file).collect();
    assert!(dropped.is_empty() && read.len() == 3 && read[1].is_ok(), "{dropped} {read:?} {file}");
    Record { line: record.line, ..read.remove(1).unwrap() }
}

proptest! {
    #![proptest_config(ProptestConfig { max_shrink_iters: 200, ..seeded(400) })]

    #[test]
    fn a_tree_comes_back_whole(record in tree(false)) {
        for format in TREE_FORMATS {
            prop_assert_eq!(&through(&record, format), &record, "{}", record.to_text(format));
        }
    }

    #[test]
    fn a_line_with_its_tags_comes_back_through_ggf(record in tree(true)) {
        for format in [Format::Ggf, Format::Pgn, Format::Json] {
            prop_assert_eq!(&through(&record, format), &record, "{}", record.to_text(format));
        }
    }

    #[test]
    fn another_main_line_loses_no_comment(record in tree(false), index in any::<Index>()) {
        let variations = record.notes.iter().enumerate();
        let variations: Vec<_> = variations.flat_map(|(at, it)| it.variations.iter().map(move |it| (at, it))).collect();
        prop_assume!(!variations.is_empty());
        let (at, variation) = *index.get(&variations);
        let mut game = record.game.clone();
        game.truncate(at);
        game.play(variation.game.plies()[0].1).unwrap();

        let changed = through(&record.with_game(&game), Format::Json);
        prop_assert_eq!(&changed.game, &game);
        prop_assert_eq!(letters(&changed.notes), letters(&record.notes));
    }
}

/// An annotated game in each format, damaged here and there.
fn damaged_tree() -> impl Strategy<Value = String> {
    const SIGNS: [&str; 12] =
        ["(", ")", ";", "B[]", "W[]", "pass", "RE[B+2.5]", "KM[3]", "TM[1]", "PB[]", "$2", "!"];
    let piece = prop_oneof![select(&PIECES[..]), select(&SIGNS[..]), Just("")];
    let edits = prop::collection::vec((any::<Index>(), 0..4_usize, piece), 1..4);
    let format = select(&[Format::Sgf, Format::Pgn, Format::Json, Format::Ggf][..]);
    (prop_oneof![tree(false), Just(first(keeping::NOTED))], format, edits).prop_map(
        |(record, format, edits)| {
            let mut text = record.to_text(format);
            for (index, length, piece) in edits {
                let start = text.floor_char_boundary(index.index(text.len()));
                text.replace_range(start..text.floor_char_boundary(start + length), piece);
            }
            text
        },
    )
}

proptest! {
    #![proptest_config(ProptestConfig { max_shrink_iters: 200, ..seeded(1000) })]

    #[test]
    fn whatever_is_read_is_settled_after_one_trip(text in damaged_tree()) {
        for record in Reader::from_text(&text).flatten() {
            for format in [Format::Sgf, Format::Pgn, Format::Json, Format::Ggf] {
                let once = trip(&record, format);
                prop_assert_eq!((&once.game, once.given), (&record.game, record.given));
                prop_assert_eq!(&once.black.name, &record.black.name);
                prop_assert_eq!(&trip(&once, format), &once, "{}", record.to_text(format));
            }
        }
    }
}

/// Without the tags that a format knows, which it may move, or read as a field.
fn trip(record: &Record, format: Format) -> Record {
    let mut back = first(&record.to_text(format));
    back.tags.retain(|tag| tag.name.starts_with('X'));
    back
}

/// How much is said in a tree.
fn letters(notes: &[Note]) -> usize {
    let count = |text: &str| text.split_whitespace().map(str::len).sum::<usize>();
    let below = |variation: &Variation| count(&variation.comment) + letters(&variation.notes);
    notes.iter().map(|it| count(&it.comment) + it.variations.iter().map(below).sum::<usize>()).sum()
}

fn depth(notes: &[Note]) -> usize {
    let variations = notes.iter().flat_map(|note| &note.variations);
    variations.map(|variation| 1 + depth(&variation.notes)).max().unwrap_or(0)
}

#[test]
fn the_deepest_trees_need_little_stack() {
    // Each variation repeats a move of a whole game, and has the next variation on its second.
    let mut game = Game::default();
    while !game.position().is_over() {
        game.play(game.position().legal_moves()[0]).unwrap();
    }
    let moves: Vec<_> = game.plies().iter().map(|(_, choice)| choice.to_string()).collect();
    let opened: String =
        moves.windows(2).map(|pair| format!("{} {} (", pair[0], pair[1])).collect();
    let stairs = opened + &")".repeat(moves.len() - 1);
    let nested = format!("f5 {}{}", "(d3 ".repeat(NESTING_LIMIT), ")".repeat(NESTING_LIMIT));
    let forks = format!("(;GM[2]{}{})", "(;B[fe])(".repeat(999), ";B[dc])".repeat(999));

    let check = move || {
        assert!(depth(&first(&stairs).notes) >= 50);
        assert_eq!(first(&nested).notes[0].variations.len(), NESTING_LIMIT);
        for record in [stairs, nested, forks].map(|text| first(&text)) {
            for format in [Format::Pgn, Format::Json] {
                assert_eq!(depth(&through(&record.clone(), format).notes), depth(&record.notes));
            }
            assert_eq!(through(&record, Format::Sgf).game, record.game);
        }
    };
    std::thread::Builder::new().stack_size(512 << 10).spawn(check).unwrap().join().unwrap();
}
