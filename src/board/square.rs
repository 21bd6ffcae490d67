//! Cells of the padded grid, and sets of them.

use std::ops::{BitAnd, BitOr, Range, Sub};

use crate::game::{Cell, Size};

/// The wall around the board is as thick as a pattern reaches, so a step needs no bounds test.
pub const PAD: usize = 5;
pub const STRIDE: usize = Size::MAX_SIDE + 2 * PAD;
pub const SQUARES: usize = STRIDE * STRIDE;

/// Row, column, diagonal and anti-diagonal.
pub const DIRECTIONS: usize = 4;
pub const STEPS: [isize; DIRECTIONS] =
    [1, STRIDE as isize, STRIDE as isize + 1, 1 - STRIDE as isize];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Square(u16);

impl Square {
    /// A corner of the wall, standing for "no move".
    pub const NONE: Square = Square(0);

    pub fn from_cell(cell: Cell) -> Square {
        Square::from_index((usize::from(cell.y) + PAD) * STRIDE + usize::from(cell.x) + PAD)
    }

    #[inline(always)]
    pub fn from_index(index: usize) -> Square {
        Square(index as u16)
    }

    pub fn cell(self) -> Cell {
        Cell { x: (self.column() - PAD) as u8, y: (self.row() - PAD) as u8 }
    }

    /// The remainder changes nothing, but it lets the compiler drop bounds checks on arrays of
    /// `SQUARES` items.
    #[inline(always)]
    pub fn index(self) -> usize {
        usize::from(self.0) % SQUARES
    }

    #[inline(always)]
    pub fn column(self) -> usize {
        self.index() % STRIDE
    }

    #[inline(always)]
    pub fn row(self) -> usize {
        self.index() / STRIDE
    }

    #[inline(always)]
    pub fn offset(self, by: i16) -> Square {
        Square(self.0.wrapping_add_signed(by))
    }

    /// If `other` is on a line with this square and within four steps, the bit of that direction.
    /// Otherwise zero.
    #[inline(always)]
    pub fn direction_bit(self, other: Square) -> u8 {
        static BY_DIFFERENCE: [u8; SQUARES] = {
            let mut table = [0; SQUARES];
            let mut i = 0;
            while i < 4 * DIRECTIONS {
                let distance = STEPS[i / 4].unsigned_abs() * (i % 4 + 1);
                table[distance] = 1 << (i / 4);
                table[SQUARES - distance] = 1 << (i / 4);
                i += 1;
            }
            table
        };
        BY_DIFFERENCE[usize::from(self.0.wrapping_sub(other.0)) % SQUARES]
    }

    /// The squares of `span`, laid along `direction` with this square at its centre.
    #[inline(always)]
    pub fn along(self, direction: usize, span: Span) -> impl Iterator<Item = Square> {
        set_bits(span.0.into())
            .map(move |bit| self.offset(((bit as isize - PAD as isize) * STEPS[direction]) as i16))
    }
}

/// Some cells of one line, up to `PAD` steps either way from a centre.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Span(u16);

impl FromIterator<isize> for Span {
    fn from_iter<I: IntoIterator<Item = isize>>(offsets: I) -> Span {
        Span(offsets.into_iter().fold(0, |bits, offset| bits | 1 << (offset + PAD as isize)))
    }
}

#[inline(always)]
pub fn set_bits(mut word: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let bit = (word != 0).then(|| word.trailing_zeros() as usize)?;
        word &= word - 1;
        Some(bit)
    })
}

/// One bit a square of the padded grid, two rows to a word.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct SquareSet([u64; SQUARES / 64]);

impl SquareSet {
    #[inline(always)]
    pub fn insert(&mut self, square: Square) {
        self.0[square.index() / 64] |= 1 << (square.index() % 64);
    }

    #[inline(always)]
    pub fn remove(&mut self, square: Square) {
        self.0[square.index() / 64] &= !(1 << (square.index() % 64));
    }

    /// `columns` gives a bit for each square of a row. It may also be asked for a row next to `rows`.
    #[inline(always)]
    pub fn from_rows(rows: Range<usize>, columns: impl Fn(usize) -> u32) -> SquareSet {
        let mut set = SquareSet::default();
        for word in rows.start / 2..rows.end.div_ceil(2) {
            set.0[word] = u64::from(columns(2 * word)) | u64::from(columns(2 * word + 1)) << STRIDE;
        }
        set
    }

    #[inline(always)]
    pub fn contains(&self, square: Square) -> bool {
        self.0[square.index() / 64] >> (square.index() % 64) & 1 != 0
    }

    #[inline(always)]
    pub fn len(&self) -> usize {
        self.0.iter().map(|word| word.count_ones() as usize).sum()
    }

    #[inline(always)]
    pub fn iter(&self) -> Squares<'_> {
        let mut words_left = 0;
        for (index, &word) in self.0.iter().enumerate() {
            words_left |= u32::from(word != 0) << index;
        }
        Squares { set: self, words_left, base: 0, bits: 0 }
    }

    /// This set and every square a king's step from it.
    #[inline(always)]
    pub fn widened(&self) -> SquareSet {
        let mut wide = [0; SQUARES / 64 + 2];
        for (wide, word) in wide[1..].iter_mut().zip(self.0) {
            *wide = word | word << 1 | word >> 1;
        }
        SquareSet(std::array::from_fn(|i| {
            wide[i] >> STRIDE
                | wide[i + 1]
                | wide[i + 1].rotate_left(STRIDE as u32)
                | wide[i + 2] << STRIDE
        }))
    }

    #[inline(always)]
    fn combine(mut self, other: SquareSet, operation: impl Fn(u64, u64) -> u64) -> SquareSet {
        for (word, other) in self.0.iter_mut().zip(other.0) {
            *word = operation(*word, other);
        }
        self
    }
}

pub struct Squares<'a> {
    set: &'a SquareSet,
    words_left: u32,
    base: usize,
    bits: u64,
}

impl Iterator for Squares<'_> {
    type Item = Square;

    #[inline(always)]
    fn next(&mut self) -> Option<Square> {
        if self.bits == 0 {
            let word = self.words_left.trailing_zeros() as usize;
            self.bits = *self.set.0.get(word)?;
            self.base = word * 64;
            self.words_left &= self.words_left - 1;
        }
        let square = Square::from_index(self.base + self.bits.trailing_zeros() as usize);
        self.bits &= self.bits - 1;
        Some(square)
    }
}

impl Extend<Square> for SquareSet {
    #[inline(always)]
    fn extend<I: IntoIterator<Item = Square>>(&mut self, squares: I) {
        for square in squares {
            self.insert(square);
        }
    }
}

impl FromIterator<Square> for SquareSet {
    #[inline(always)]
    fn from_iter<I: IntoIterator<Item = Square>>(squares: I) -> SquareSet {
        let mut set = SquareSet::default();
        set.extend(squares);
        set
    }
}

impl BitAnd for SquareSet {
    type Output = SquareSet;

    #[inline(always)]
    fn bitand(self, other: SquareSet) -> SquareSet {
        self.combine(other, |a, b| a & b)
    }
}

impl BitOr for SquareSet {
    type Output = SquareSet;

    #[inline(always)]
    fn bitor(self, other: SquareSet) -> SquareSet {
        self.combine(other, |a, b| a | b)
    }
}

impl Sub for SquareSet {
    type Output = SquareSet;

    #[inline(always)]
    fn sub(self, other: SquareSet) -> SquareSet {
        self.combine(other, |a, b| a & !b)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn widening_adds_exactly_the_eight_neighbours() {
        for cell in Size::new(22, 22).unwrap().cells() {
            let centre = Square::from_cell(cell);
            let is_near = |square: &Square| {
                square.row().abs_diff(centre.row()) <= 1
                    && square.column().abs_diff(centre.column()) <= 1
            };
            let expected: Vec<_> = (0..SQUARES).map(Square::from_index).filter(is_near).collect();
            assert_eq!(
                SquareSet::from_iter([centre]).widened().iter().collect::<Vec<_>>(),
                expected
            );
        }
    }
}
