//! Make and undo, and what they keep current: shapes, tallies and the hash.

use super::lines::Lines;
use super::patterns::half;
use super::rules::Rules;
use super::shape::{Shape, Threat};
use super::square::{DIRECTIONS, PAD, SQUARES, STEPS, STRIDE, Square, SquareSet};
use super::tally::{Tally, TallyTables, Threats};
use crate::game::{Colour, Position, Size, Stone};
use crate::simd::Simd;

/// The most moves that can be made on top of the starting position.
pub const MAX_PLY: usize = 128;

/// The furthest that a cell in reach lies from a move, as an index.
const RADIUS: usize = PAD * (STRIDE + 1);
type Neighbourhood = [u32; 2 * RADIUS + 1];

/// Each word holds a half for each colour. Stones and walls have zeros.
struct Cells {
    /// The four line classes, a nibble each.
    keys: [u32; SQUARES],
    shapes: [u32; SQUARES],
}

impl Cells {
    #[inline(always)]
    fn around(&mut self, square: Square) -> [&mut Neighbourhood; 2] {
        let first = square.index() - RADIUS;
        let clipped = "the wall is as thick as the reach";
        [
            self.keys[first..].first_chunk_mut().expect(clipped),
            self.shapes[first..].first_chunk_mut().expect(clipped),
        ]
    }
}

/// What undo puts back: key and shapes of the played cell and of every cell in reach.
#[derive(Clone, Copy, Default)]
struct Saved {
    tallies: [Tally; 2],
    centre: [u32; 2],
    neighbours: [[[u32; 2]; 2 * PAD]; DIRECTIONS],
}

pub struct Board<'a, R, S> {
    pub simd: S,
    /// Tactics may try stones here, if they take them away again.
    pub lines: Lines<R>,
    tables: &'a TallyTables,
    size: Size,
    cells: Cells,
    tallies: [Tally; 2],
    playable: SquareSet,
    empty: SquareSet,
    to_move: Colour,
    hash: u64,
    ply: usize,
    /// The two moves before the starting position, then those made since.
    moves: [Square; MAX_PLY + 2],
    saved: Box<[Saved; MAX_PLY]>,
}

/// SplitMix64's finaliser stands in for a table of random keys.
const fn hash_key(seed: usize) -> u64 {
    let mut x = (seed as u64 + 1).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    x = (x ^ x >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    x = (x ^ x >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
    x ^ x >> 31
}

const WHITE_TO_MOVE: u64 = hash_key(3 * SQUARES);

#[inline(always)]
fn stone_key(square: Square, stone: Stone) -> u64 {
    let kind = match stone {
        Stone::Live(colour) => colour.index(),
        Stone::Dead => 2,
    };
    hash_key(kind * SQUARES + square.index())
}

/// Calls `$visit` for each direction and each neighbour in reach, unrolled so that every shift
/// and offset is a constant. Visiting stones and walls too is cheaper than branching round them.
macro_rules! for_each_neighbour {
    ($R:ty, |$direction:ident, $slot:ident, $steps:ident| $visit:block) => {
        for_each_neighbour!(@directions $R, $direction, $slot, $steps, $visit, 0 1 2 3)
    };
    (@directions $R:ty, $direction:ident, $slot:ident, $steps:ident, $visit:block, $($d:literal)*) => {$({
        let $direction: usize = $d;
        for_each_neighbour!(@slots $R, $slot, $steps, $visit, 0 1 2 3 4 5 6 7 8 9);
    })*};
    (@slots $R:ty, $slot:ident, $steps:ident, $visit:block, $($s:literal)*) => {$({
        let $slot: usize = $s;
        let $steps: isize = [-1, 1, -2, 2, -3, 3, -4, 4, -5, 5][$s];
        if $slot < 2 * <$R>::REACH $visit
    })*};
}

impl<'a, R: Rules, S: Simd> Board<'a, R, S> {
    pub fn new(position: &Position, tables: &'a TallyTables, simd: S) -> Board<'a, R, S> {
        let mut board = Board {
            simd,
            lines: Lines::new(position),
            tables,
            size: position.size(),
            cells: Cells { keys: [0; SQUARES], shapes: [0; SQUARES] },
            tallies: [Tally::default(); 2],
            playable: position.size().cells().map(Square::from_cell).collect(),
            empty: position.empty_cells().map(Square::from_cell).collect(),
            to_move: position.to_move,
            hash: if position.to_move == Colour::White { WHITE_TO_MOVE } else { 0 },
            ply: 0,
            moves: [Square::NONE; MAX_PLY + 2],
            saved: super::filled(Saved::default()),
        };
        for &(cell, stone) in position.stones() {
            board.hash ^= stone_key(Square::from_cell(cell), stone);
            board.moves[0] = board.moves[1];
            board.moves[1] = Square::from_cell(cell);
        }
        for square in position.empty_cells().map(Square::from_cell) {
            let key = Colour::BOTH.iter().rev().fold(0, |key, &colour| {
                let classes = board.lines.cross(square, colour).classes;
                classes.iter().rev().fold(key, |key, &class| key << 4 | class as u32)
            });
            let shapes = Self::shapes_of(&board.lines, key);
            Self::retally(tables, &mut board.tallies, 0, shapes);
            board.cells.keys[square.index()] = key;
            board.cells.shapes[square.index()] = shapes;
        }
        board
    }

    #[inline(always)]
    fn shapes_of(lines: &Lines<R>, key: u32) -> u32 {
        let black = lines.patterns.shapes[usize::from(R::RENJU)][usize::from(half(key, Colour::Black))];
        let white = lines.patterns.shapes[0][usize::from(half(key, Colour::White))];
        u32::from(black.0) | u32::from(white.0) << 16
    }

    #[inline(always)]
    fn retally(tables: &TallyTables, tallies: &mut [Tally; 2], old: u32, new: u32) {
        for colour in Colour::BOTH {
            // Sharing one table where the colours are alike halves its cache footprint.
            let table = &tables.0[if R::RENJU { colour.index() } else { 0 }];
            let entry = |shapes: u32| &table[Shape(half(shapes, colour)).index()];
            tallies[colour.index()].exchange(entry(old), entry(new));
        }
    }

    #[inline(always)]
    pub fn make(&mut self, square: Square) {
        self.simd.run(
            #[inline(always)]
            || self.make_inline(square),
        );
    }

    #[inline(always)]
    fn make_inline(&mut self, square: Square) {
        debug_assert!(self.empty.contains(square));
        self.flip(square, self.to_move);
        let saved = &mut self.saved[self.ply];
        self.moves[self.ply + 2] = square;
        self.ply += 1;
        self.empty.remove(square);

        let (lines, tables) = (&self.lines, self.tables);
        let [keys, shapes] = self.cells.around(square);
        let mut tallies = self.tallies;
        saved.tallies = tallies;
        saved.centre = [keys[RADIUS], shapes[RADIUS]];
        Self::retally(tables, &mut tallies, shapes[RADIUS], 0);
        (keys[RADIUS], shapes[RADIUS]) = (0, 0);

        let windows = [0, 1, 2, 3].map(|direction| lines.window(square, direction, 2 * R::REACH));
        for_each_neighbour!(R, |direction, slot, steps| {
            let at = RADIUS.wrapping_add_signed(steps * STEPS[direction]);
            let codes = lines.patterns.codes::<R>(windows[direction] >> (2 * (R::REACH as isize + steps)));
            let class = |colour| lines.patterns.classes[usize::from(half(codes, colour))] as u32;
            let classes = class(Colour::Black) | class(Colour::White) << 16;
            let key = keys[at] & !(0x000f_000f << (4 * direction)) | classes << (4 * direction);
            let new_shapes = Self::shapes_of(lines, key);
            saved.neighbours[direction][slot] = [keys[at], shapes[at]];
            Self::retally(tables, &mut tallies, shapes[at], new_shapes);
            (keys[at], shapes[at]) = (key, new_shapes);
        });
        self.tallies = tallies;
    }

    #[inline(always)]
    pub fn undo(&mut self) {
        let square = self.last_move();
        self.flip(square, !self.to_move);
        self.ply -= 1;
        self.empty.insert(square);

        let saved = &self.saved[self.ply];
        let [keys, shapes] = self.cells.around(square);
        self.tallies = saved.tallies;
        [keys[RADIUS], shapes[RADIUS]] = saved.centre;
        for_each_neighbour!(R, |direction, slot, steps| {
            let at = RADIUS.wrapping_add_signed(steps * STEPS[direction]);
            [keys[at], shapes[at]] = saved.neighbours[direction][slot];
        });
    }

    /// The part of a move that is its own inverse.
    #[inline(always)]
    fn flip(&mut self, square: Square, colour: Colour) {
        self.lines.toggle(square, colour);
        self.hash ^= stone_key(square, Stone::Live(colour)) ^ WHITE_TO_MOVE;
        self.to_move = !self.to_move;
    }

    #[inline(always)]
    pub fn hash(&self) -> u64 {
        self.hash
    }

    #[inline(always)]
    pub fn hash_after(&self, square: Square) -> u64 {
        self.hash ^ stone_key(square, Stone::Live(self.to_move)) ^ WHITE_TO_MOVE
    }

    #[inline(always)]
    pub fn to_move(&self) -> Colour {
        self.to_move
    }

    #[inline(always)]
    pub fn ply(&self) -> usize {
        self.ply
    }

    /// The opponent's latest move, or `Square::NONE`.
    #[inline(always)]
    pub fn last_move(&self) -> Square {
        self.moves[self.ply + 1]
    }

    /// The latest move of the side to move, or `Square::NONE`.
    #[inline(always)]
    pub fn own_last_move(&self) -> Square {
        self.moves[self.ply]
    }

    #[inline(always)]
    pub fn empty(&self) -> &SquareSet {
        &self.empty
    }

    /// The empty squares within two steps of a stone; on an empty board, the centre.
    #[inline(always)]
    pub fn near_stones(&self) -> SquareSet {
        let mut near = (self.playable - self.empty).widened().widened();
        if self.last_move() == Square::NONE {
            near.insert(Square::from_cell(self.size.centre()));
        }
        near & self.empty
    }

    #[inline(always)]
    pub fn shape(&self, square: Square, colour: Colour) -> Shape {
        Shape(half(self.cells.shapes[square.index()], colour))
    }

    #[inline(always)]
    pub fn threats(&self, colour: Colour) -> Threats {
        self.tallies[colour.index()].threats(self.simd)
    }

    /// The sum of the handed-in values of both colours' cells, for the side to move.
    #[inline(always)]
    pub fn balance(&self) -> i32 {
        Tally::balance(&self.tallies[self.to_move.index()], &self.tallies[(!self.to_move).index()])
    }

    /// Where `colour` would make `threat` or better. `Quiet` is no threat.
    #[inline(always)]
    pub fn squares(&self, colour: Colour, threat: Threat) -> SquareSet {
        self.squares_above((0xffff_0000 | floor(threat)).rotate_left(16 * colour.index() as u32))
    }

    /// Where either colour would make `threat` or better.
    #[inline(always)]
    pub fn contested(&self, threat: Threat) -> SquareSet {
        self.squares_above(floor(threat) * 0x0001_0001)
    }

    #[inline(always)]
    fn squares_above(&self, floors: u32) -> SquareSet {
        let mut set = SquareSet::default();
        let rows = self.cells.shapes.as_chunks::<STRIDE>().0;
        let wide = self.size.width() > 16;
        for (y, row) in rows.iter().enumerate().skip(PAD).take(self.size.height()) {
            let chunks = row[PAD..].as_chunks::<8>().0;
            let mut columns = self.simd.halves_above(&chunks[0], floors) | self.simd.halves_above(&chunks[1], floors) << 8;
            if wide {
                columns |= self.simd.halves_above(&chunks[2], floors) << 16;
            }
            set.insert_row(y, columns << PAD);
        }
        set
    }

    /// Whether the side to move may not play on the empty `square`.
    #[inline(always)]
    pub fn is_forbidden(&mut self, square: Square) -> bool {
        R::RENJU
            && self.to_move == Colour::Black
            && self.lines.patterns.suspect[self.shape(square, Colour::Black).index()]
            && self.lines.is_forbidden(square, Colour::Black, &self.lines.cross(square, Colour::Black))
    }
}

/// The greatest shape below `threat`.
#[inline(always)]
fn floor(threat: Threat) -> u32 {
    ((threat as u32) << Shape::INDEX_BITS) - 1
}
