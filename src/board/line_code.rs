//! How the cells of a line are packed into a word, and read back as one colour sees them.

use super::class::{Half, Line};
use super::rules::Rules;
use crate::game::Colour;

/// A line word holds two bits a cell: 0 empty, then Black, White and wall.
pub const WALL: u64 = 3;

pub const fn stone_bits(colour: Colour) -> u64 {
    colour as u64 + 1
}

/// The colours share one set of line codes unless the rule treats them differently.
pub fn first_code<R: Rules>(colour: Colour) -> usize {
    if R::RENJU { colour.index() * Line::CODES } else { 0 }
}

/// Every half line of at most `length` cells.
pub fn half_lines<R: Rules>(length: usize) -> impl Iterator<Item = Half> {
    let all = (0..=length as u8).flat_map(|room| {
        (0..1 << room)
            .flat_map(move |stones| [false, true].map(|blocked| Half { stones, room, blocked }))
    });
    all.filter(move |half| !half.blocked || R::CARO && usize::from(half.room) < length)
}

/// Reads the `REACH` cells of a line word that lie before a centre (side 0) or after it.
pub fn read_half<R: Rules>(cells: usize, side: usize, colour: Colour) -> Half {
    let mut half = Half { stones: 0, room: 0, blocked: false };
    for step in 0..R::REACH {
        let place = if side == 0 { R::REACH - 1 - step } else { step };
        let cell = (cells >> (2 * place)) as u64 & WALL;
        if cell != 0 && cell != stone_bits(colour) {
            half.blocked = R::CARO && cell != WALL;
            break;
        }
        half.stones |= u16::from(cell != 0) << step;
        half.room += 1;
    }
    half
}
