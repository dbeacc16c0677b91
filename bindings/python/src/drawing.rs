//! A position as an SVG image, for notebooks.

use outflank::{Color, Move, Position, Square};

/// The side of a square, in pixels. The names of rows and columns get a margin of half as much.
const CELL: u32 = 40;
const MARGIN: u32 = CELL / 2;
const DISC_RADIUS: u32 = 16;
const HINT_RADIUS: u32 = 4;

pub(crate) fn svg(position: Position) -> String {
    let (side, width, height) = (8 * CELL, 9 * CELL, 9 * CELL + MARGIN);
    let mut parts = vec![
        format!(
            r#"<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" viewBox="0 0 {width} {height}" font-family="sans-serif" font-size="13" text-anchor="middle">"#
        ),
        format!(r##"<rect width="{width}" height="{height}" fill="#f4f1e8"/>"##),
        format!(
            r##"<rect x="{MARGIN}" y="{MARGIN}" width="{side}" height="{side}" fill="#2e7d4f"/>"##
        ),
    ];
    for at in (0..=8).map(|index| MARGIN + index * CELL) {
        parts.push(format!(
            r##"<path d="M{at} {MARGIN}v{side}M{MARGIN} {at}h{side}" stroke="#17452a"/>"##
        ));
    }
    for (index, letter) in (0..8).zip('a'..) {
        parts.push(text(centre(index), MARGIN * 3 / 4, letter));
        parts.push(text(MARGIN / 2, centre(index) + MARGIN / 4, index + 1));
    }
    let legal = position.legal_moves();
    for square in (0..64).filter_map(|index| Square::new(index % 8, index / 8)) {
        match position.disc(square) {
            Some(color) => parts.push(circle(square, DISC_RADIUS, color)),
            None if legal.contains(&Move::Place(square)) => {
                parts.push(circle(square, HINT_RADIUS, position.side_to_move()));
            }
            None => {}
        }
    }
    parts.push(text(width / 2, height - MARGIN * 3 / 4, caption(position)));
    parts.concat() + "</svg>"
}

fn centre(index: u8) -> u32 {
    MARGIN + u32::from(index) * CELL + CELL / 2
}

fn text(x: u32, y: u32, words: impl std::fmt::Display) -> String {
    format!(r#"<text x="{x}" y="{y}">{words}</text>"#)
}

fn circle(square: Square, radius: u32, color: Color) -> String {
    let (x, y) = (centre(square.column()), centre(square.row()));
    format!(r#"<circle cx="{x}" cy="{y}" r="{radius}" fill="{color}"/>"#)
}

fn caption(position: Position) -> String {
    let [black, white] = [Color::Black, Color::White].map(|color| position.disc_count(color));
    let turn = match position.side_to_move() {
        _ if position.is_over() => "the game is over".into(),
        mover if position.must_pass() => format!("{mover} must pass"),
        mover => format!("{mover} to move"),
    };
    format!("Black {black}, white {white}; {turn}")
}
