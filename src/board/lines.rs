//! The stones alone, with one 64-bit word for each line. Placing a stone takes four XORs, and a
//! cell's classes are looked up only when they are asked for.

use std::marker::PhantomData;

use super::class::{Class, Line};
use super::line_code::{WALL, stone_bits};
use super::patterns::Patterns;
use super::rules::Rules;
use super::square::{DIRECTIONS, STRIDE, Span, Square};
use super::states::{LineState, LineStates};
use crate::game::{Colour, Position, Stone};

#[derive(Clone)]
pub struct Lines<R> {
    words: [[u64; 2 * STRIDE]; DIRECTIONS],
    pub(super) patterns: &'static Patterns,
    rules: PhantomData<R>,
}

/// One colour's view of the four lines through a square, whatever stands on the square itself.
#[derive(Clone, Copy)]
pub struct Cross {
    codes: [u16; DIRECTIONS],
    pub classes: [Class; DIRECTIONS],
}

/// Which word holds `square`, and at which bit.
#[inline(always)]
fn locate(square: Square, direction: usize) -> (usize, u32) {
    let (x, y) = (square.column(), square.row());
    let (word, place) = [(y, x), (x, y), (x + STRIDE - y, x), (x + y, x)][direction];
    (word % (2 * STRIDE), 2 * place as u32)
}

impl<R: Rules> Lines<R> {
    pub fn new(position: &Position) -> Lines<R> {
        let words = [[u64::MAX; 2 * STRIDE]; DIRECTIONS];
        let mut lines = Lines { words, patterns: Patterns::of(position.rule), rules: PhantomData };
        for cell in position.size().cells() {
            let bits = match position.stone(cell) {
                None => 0,
                Some(Stone::Live(colour)) => stone_bits(colour),
                Some(Stone::Dead) => WALL,
            };
            lines.flip(Square::from_cell(cell), WALL ^ bits);
        }
        lines
    }

    #[inline(always)]
    fn flip(&mut self, square: Square, bits: u64) {
        for direction in 0..DIRECTIONS {
            let (word, shift) = locate(square, direction);
            self.words[direction][word] ^= bits << shift;
        }
    }

    /// Adds the stone, or takes it away again.
    #[inline(always)]
    pub fn toggle(&mut self, square: Square, colour: Colour) {
        self.flip(square, stone_bits(colour));
    }

    #[inline(always)]
    pub fn is_empty(&self, square: Square) -> bool {
        let (word, shift) = locate(square, 0);
        self.words[0][word] >> shift & WALL == 0
    }

    /// The word of the line through `square`, rotated so that its lowest bits are the cell `lead`
    /// steps before it.
    #[inline(always)]
    pub fn window(&self, square: Square, direction: usize, lead: usize) -> u64 {
        let (word, shift) = locate(square, direction);
        self.words[direction][word].rotate_right(shift.wrapping_sub(2 * lead as u32))
    }

    #[inline(always)]
    pub fn cross(&self, square: Square, colour: Colour) -> Cross {
        let mut cross = Cross { codes: [0; DIRECTIONS], classes: [Class::Dead; DIRECTIONS] };
        for direction in 0..DIRECTIONS {
            let code = self.patterns.code::<R>(self.window(square, direction, R::REACH), colour);
            cross.codes[direction] = code;
            cross.classes[direction] = self.patterns.classes[usize::from(code)];
        }
        cross
    }

    #[inline(always)]
    pub fn states(&self, square: Square, table: &LineStates) -> [LineState; DIRECTIONS] {
        let mut states = [LineState::default(); DIRECTIONS];
        for (direction, state) in states.iter_mut().enumerate() {
            *state = table.lookup().at::<R>(self.window(square, direction, R::REACH));
        }
        states
    }

    /// The cells on which an enemy stone would spoil this line's four or five.
    #[inline(always)]
    pub fn defence_cells(&self, cross: &Cross, direction: usize) -> Span {
        self.patterns.defence_cells[usize::from(cross.codes[direction])]
    }

    /// The cells on which one more own stone makes this line a four. If it is a four already, these
    /// are all its empty cells.
    #[inline(always)]
    pub fn four_cells(&self, cross: &Cross, direction: usize) -> Span {
        self.patterns.four_cells[usize::from(cross.codes[direction])]
    }

    /// Counts the own stones on this line, up to the first enemy stone or edge on each side.
    pub fn own_stones(&self, cross: &Cross, direction: usize) -> u32 {
        Line::from_code(cross.codes[direction].into()).own_stones()
    }

    /// The empty cells of this line, up to the first enemy stone or edge on each side.
    pub fn gaps(&self, cross: &Cross, direction: usize) -> Span {
        Line::from_code(cross.codes[direction].into()).gaps().collect()
    }
}
