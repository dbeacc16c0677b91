//! Reading the books that Edax's `book save` and `book export` write.

use std::io::{BufRead, BufReader, Read};

use encoding_rs_io::DecodeReaderBytes;

use super::layout::{Head, Header, NO_LEAF, PASS, ScoredSquare, VERSION};
use super::level;
use crate::board::{Move, Position};
use crate::book::error::BookError;
use crate::book::file::{require, take};
use crate::book::foreign::{self, Conversion, Imported};
use crate::book::value::{BookLeaf, PROOF, Value};
use crate::kernel::Portable;
use crate::score::Confidence;
use crate::table::Effort;

const LONGEST_LINE: u64 = 1000;
const MOST_TITLE_LINES: usize = 20;

pub(in crate::book) fn read_binary(input: &mut impl BufRead) -> Result<Imported, BookError> {
    let header: Header = take(input)?;
    if header.version != VERSION {
        return Err(BookError::Version(header.version.into()));
    }
    let (mut conversion, mut count) = (Conversion::default(), 0);
    // Edax itself reads to the end, whatever the header says.
    while count < header.positions || !input.fill_buf()?.is_empty() {
        read_position(input, &mut conversion)?;
        conversion.count_record()?;
        count = count.saturating_add(1);
    }
    Ok(conversion.finish())
}

fn read_position(input: &mut impl BufRead, conversion: &mut Conversion) -> Result<(), BookError> {
    let head: Head = take(input)?;
    let (board, level) = (foreign::board(head.mover, head.opponent)?, u32::from(head.level));
    require(level <= level::HIGHEST, "a position has a level above 60")?;
    let searched = level::effort(level, board);
    // Only the leaf was searched at this level. The other scores may be backed up from any search.
    let backed_up = |discs: i16| foreign::value(discs, unproven(searched));

    let mut covered = board.moves(Portable);
    for _ in 0..head.links {
        let link: ScoredSquare = take(input)?;
        let Some(square) = conversion.square(board, link.number) else { continue };
        covered = covered & !square.set();
        if let Some(value) = backed_up(link.score.into()) {
            conversion.mention(board.play(Portable, square), -value);
        }
    }
    let leaf: ScoredSquare = take(input)?;
    // A proven leaf is a lower bound of its position, wherever the bounds have been computed.
    let is_in_doubt = (-64..leaf.score.into()).contains(&{ head.lower });
    let value = leaf_value(leaf, if is_in_doubt { unproven(searched) } else { searched });
    let best = conversion.square(board, leaf.number).filter(|&best| covered.contains(best));
    match (best.and(value), value.filter(|_| leaf.number == PASS).or(backed_up(head.value))) {
        (Some(value), _) => conversion.graph.offer(board, Some(BookLeaf { covered, best, value })),
        _ if covered != board.moves(Portable) => conversion.graph.add(board),
        // This is also the way of a position whose mover must pass.
        (None, Some(value)) => conversion.mention(board, value),
        (None, None) => {}
    }
    Ok(())
}

/// Lines of `BOARD SIDE,level,leaf's move,leaf's score`. The links follow from the rules.
pub(in crate::book) fn read_text(input: impl Read) -> Result<Imported, BookError> {
    let mut input = BufReader::new(DecodeReaderBytes::new(input));
    let (mut conversion, mut rows, mut line) = (Conversion::default(), Vec::new(), Vec::new());
    for number in 1.. {
        line.clear();
        if input.by_ref().take(LONGEST_LINE).read_until(b'\n', &mut line)? == 0 {
            break;
        }
        let text = String::from_utf8_lossy(&line);
        let fields = text.split([',', ';', '\t']).map(|field| field.trim().trim_matches('"'));
        let fields = Vec::from_iter(fields.filter(|field| !field.is_empty()));
        match fields.split_first().map(|(first, rest)| (first, first.parse::<Position>(), rest)) {
            None => {}
            Some((_, Ok(position), rest)) => {
                let (level, leaf) = level_and_leaf(rest).ok_or(BookError::Line(number))?;
                let board = position.board();
                let value = leaf_value(leaf, level::effort(level, board));
                if !board.moves(Portable).is_empty() {
                    conversion.graph.add(board);
                } else if let Some(value) = value.filter(|_| leaf.number == PASS) {
                    conversion.mention(board, value);
                }
                rows.push((board, leaf, value));
            }
            // A damaged board is too long to pass for a title.
            Some((first, Err(_), _)) if rows.is_empty() && !is_much_like_a_board(first) => {}
            Some(_) => return Err(BookError::Line(number)),
        }
        if rows.is_empty() && number > MOST_TITLE_LINES {
            break;
        }
        conversion.count_record()?;
    }
    if rows.is_empty() {
        return Err(BookError::UnknownFormat);
    }
    // Which moves a leaf stands for shows only when all positions are known.
    conversion.add_mentioned();
    for (board, leaf, value) in rows {
        let best = conversion.square(board, leaf.number);
        if let Some((best, value)) = best.zip(value) {
            let covered = conversion.graph.unlinked(board) | best.set();
            conversion.graph.offer(board, Some(BookLeaf { covered, best: Some(best), value }));
        }
    }
    Ok(conversion.finish())
}

fn is_much_like_a_board(text: &str) -> bool {
    let count = |cells: &str| text.chars().filter(|&cell| cells.contains(cell)).count();
    count("XxOo") >= 4 && count("XxOo-") >= 48
}

/// Edax takes a line without a leaf too.
fn level_and_leaf(fields: &[&str]) -> Option<(u32, ScoredSquare)> {
    let (level, leaf) = fields.split_first()?;
    let leaf = match *leaf {
        [] | ["--", _] => NO_LEAF,
        [choice, score] => {
            let number = match choice.parse().ok()? {
                Move::Place(square) => square.index() as u8,
                Move::Pass => PASS,
            };
            let score = score.parse().ok().filter(|score| (-64..=64).contains(score))?;
            ScoredSquare { score, number }
        }
        _ => return None,
    };
    Some((level.parse().ok().filter(|&level| level <= level::HIGHEST)?, leaf))
}

/// No game ends with an odd margin.
fn leaf_value(leaf: ScoredSquare, effort: Effort) -> Option<Value> {
    foreign::value(leaf.score, if leaf.score % 2 == 0 { effort } else { unproven(effort) })
}

fn unproven(effort: Effort) -> Effort {
    if effort == PROOF { Effort { confidence: Confidence::DEFAULT, ..effort } } else { effort }
}
