//! Make and undo, and what they keep current: shapes, tallies and the hash.

use super::lines::Lines;
use super::plane::{Patch, Plane};
use super::rays::{Change, RAYS};
use super::rules::Rules;
use super::shape::{Shape, Threat};
use super::square::{DIRECTIONS, PAD, SQUARES, STEPS, STRIDE, Square, SquareSet, set_bits};
use super::tally::{Tally, TallyTables, Threats};
use crate::game::{Colour, Position, Size, Stone};
use crate::simd::Simd;

/// The most moves that can be made on top of the starting position.
pub const MAX_PLY: usize = 128;

/// The offset from a new stone to each cell of its eight rays. The index is `RAYS` times the cell's
/// place on its ray, plus the ray's number.
static NEIGHBOURS: [i16; 8 * RAYS] = {
    let mut table = [0; 8 * RAYS];
    let mut bit = 0;
    while bit < table.len() {
        let (cell, direction, side) = (bit / RAYS, bit % RAYS / 2, bit % 2);
        table[bit] = (STEPS[direction] * (cell as isize + 1) * (2 * side as isize - 1)) as i16;
        bit += 1;
    }
    table
};

/// What undo puts back.
#[derive(Clone, Copy)]
struct Saved {
    hash: u64,
    tallies: [Tally; 2],
    patches: [Patch; 2],
}

pub struct Board<'a, R, S> {
    pub simd: S,
    /// Tactics may try stones here, if they take them away again.
    pub lines: Lines<R>,
    tables: &'a TallyTables,
    size: Size,
    planes: [Plane; 2],
    tallies: [Tally; 2],
    playable: SquareSet,
    empty: SquareSet,
    to_move: Colour,
    hash: u64,
    ply: usize,
    /// The two moves before the starting position, then those made since.
    moves: [Square; MAX_PLY + 2],
    /// One for each ply. It grows as plies are reached, since most searches stay shallow.
    saved: Vec<Saved>,
}

/// Everything that scoring a move reads. It is copied out of the board so that a loop can keep it
/// in registers.
#[derive(Clone, Copy)]
pub struct MoveShapes<'a> {
    planes: [&'a Plane; 2],
    pub own_last_move: Square,
    pub last_move: Square,
}

impl MoveShapes<'_> {
    /// What the side to move would make on `square`, and what it would deny the opponent.
    #[inline(always)]
    pub fn shapes(self, square: Square) -> [Shape; 2] {
        [self.planes[0].shape(square), self.planes[1].shape(square)]
    }
}

/// SplitMix64's finaliser stands in for a table of random keys.
pub const fn hash_key(seed: usize) -> u64 {
    let mut x = (seed as u64 + 1).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    x = (x ^ x >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    x = (x ^ x >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
    x ^ x >> 31
}

const WHITE_TO_MOVE: u64 = hash_key(3 * SQUARES);

#[inline(always)]
pub fn stone_key(square: Square, stone: Stone) -> u64 {
    let kind = match stone {
        Stone::Live(colour) => colour.index(),
        Stone::Dead => 2,
    };
    hash_key(kind * SQUARES + square.index())
}

/// The hash that a board has in this position.
pub fn position_hash(position: &Position) -> u64 {
    let turn = if position.to_move == Colour::White { WHITE_TO_MOVE } else { 0 };
    let add = |hash, &(cell, stone)| hash ^ stone_key(Square::from_cell(cell), stone);
    position.stones().iter().fold(turn, add)
}

impl<'a, R: Rules, S: Simd> Board<'a, R, S> {
    pub fn new(position: &Position, tables: &'a TallyTables, simd: S) -> Board<'a, R, S> {
        let mut board = Board {
            simd,
            lines: Lines::new(position),
            tables,
            size: position.size(),
            planes: [Plane::BLANK; 2],
            tallies: [Tally::default(); 2],
            playable: position.size().cells().map(Square::from_cell).collect(),
            empty: position.empty_cells().map(Square::from_cell).collect(),
            to_move: position.to_move,
            hash: position_hash(position),
            ply: 0,
            moves: [Square::NONE; MAX_PLY + 2],
            saved: Vec::with_capacity(MAX_PLY),
        };
        for &(cell, _) in position.stones() {
            board.moves[0] = board.moves[1];
            board.moves[1] = Square::from_cell(cell);
        }
        for colour in Colour::BOTH {
            let (shapes, tallies) = board.tables_of(colour);
            for square in board.empty.iter() {
                let classes = board.lines.cross(square, colour).classes;
                let key = classes.iter().rev().fold(0, |key, &class| key << 4 | class as u16);
                let shape = shapes[usize::from(key)];
                board.tallies[colour.index()].exchange(&tallies[0], &tallies[shape.index()]);
                board.planes[colour.index()].replace(square, key, shape);
            }
        }
        board
    }

    /// Colours that the rule treats alike share tables, which halves their cache footprint.
    #[inline(always)]
    fn tables_of(&self, colour: Colour) -> (&'static [Shape; 1 << 16], &'a [Tally; Shape::SLOTS]) {
        let has_fouls = R::RENJU && colour == Colour::Black;
        (
            &self.lines.patterns.shapes[usize::from(has_fouls)],
            &self.tables.0[if R::RENJU { colour.index() } else { 0 }],
        )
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
        let mover = self.to_move;
        let mut windows = [0; DIRECTIONS];
        for (direction, window) in windows.iter_mut().enumerate() {
            *window = self.lines.window(square, direction, 2 * R::REACH);
        }
        let changes = self.lines.patterns.rays.changes::<R>(windows, mover);
        self.save(square);
        self.update_plane(mover, square, &changes[0]);
        self.update_plane(!mover, square, &changes[1]);

        self.hash = self.hash_after(square);
        self.flip(square, mover);
        self.moves[self.ply + 2] = square;
        self.ply += 1;
        self.empty.remove(square);
    }

    #[inline(always)]
    fn save(&mut self, square: Square) {
        if self.saved.len() == self.ply {
            self.make_room();
        }
        let saved = &mut self.saved[self.ply];
        (saved.hash, saved.tallies) = (self.hash, self.tallies);
        for (plane, patch) in self.planes.iter().zip(&mut saved.patches) {
            plane.save::<R>(square, patch);
        }
    }

    #[cold]
    fn make_room(&mut self) {
        self.saved.push(Saved { hash: 0, tallies: self.tallies, patches: [Patch::BLANK; 2] });
    }

    #[inline(always)]
    fn update_plane(&mut self, colour: Colour, square: Square, changes: &[Change; RAYS]) {
        // What to XOR into each neighbour's classes, by distance and ray.
        let (mut flips, mut changed) = ([[0; RAYS]; 8], 0);
        for (cell, flips) in flips[..R::REACH].iter_mut().enumerate() {
            for (ray, flip) in flips.iter_mut().enumerate() {
                *flip = (changes[ray] >> (4 * cell) & 15) << (4 * (ray / 2));
            }
            changed |= u64::from(self.simd.at_least(flips, 1)) << (RAYS * cell);
        }
        let (shapes, tallies) = self.tables_of(colour);
        let (plane, mut tally) = (&mut self.planes[colour.index()], self.tallies[colour.index()]);
        let centre = plane.replace(square, 0, Shape::default());
        tally.exchange(&tallies[centre.index()], &Tally::default());
        for bit in set_bits(changed) {
            let square = square.offset(NEIGHBOURS[bit]);
            let key = plane.classes(square) ^ flips.as_flattened()[bit] as u16;
            let shape = shapes[usize::from(key)];
            let old = plane.replace(square, key, shape);
            tally.exchange(&tallies[old.index()], &tallies[shape.index()]);
        }
        self.tallies[colour.index()] = tally;
    }

    #[inline(always)]
    pub fn undo(&mut self) {
        let square = self.last_move();
        self.flip(square, !self.to_move);
        self.ply -= 1;
        self.empty.insert(square);
        let saved = &self.saved[self.ply];
        (self.hash, self.tallies) = (saved.hash, saved.tallies);
        for (plane, patch) in self.planes.iter_mut().zip(&saved.patches) {
            plane.restore::<R>(square, patch);
        }
    }

    /// Adds or removes the stone, and changes the side to move. Make and undo both do this.
    #[inline(always)]
    fn flip(&mut self, square: Square, colour: Colour) {
        self.lines.toggle(square, colour);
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

    /// The moves made on top of the starting position.
    #[inline(always)]
    pub fn moves(&self) -> &[Square] {
        &self.moves[2..self.ply + 2]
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
        self.planes[colour.index()].shape(square)
    }

    #[inline(always)]
    pub fn move_shapes(&self) -> MoveShapes<'_> {
        MoveShapes {
            planes: [&self.planes[self.to_move.index()], &self.planes[(!self.to_move).index()]],
            own_last_move: self.own_last_move(),
            last_move: self.last_move(),
        }
    }

    #[inline(always)]
    pub fn threats(&self, colour: Colour) -> Threats {
        self.tallies[colour.index()].threats(self.simd)
    }

    /// The sum of the evaluator's values over the empty cells of both colours, for the side to
    /// move.
    #[inline(always)]
    pub fn balance(&self) -> i32 {
        Tally::balance(&self.tallies[self.to_move.index()], &self.tallies[(!self.to_move).index()])
    }

    /// Where `colour` would make `threat` or better. `Quiet` is no threat.
    #[inline(always)]
    pub fn squares(&self, colour: Colour, threat: Threat) -> SquareSet {
        self.scan([&self.planes[colour.index()]], threat)
    }

    /// Where either colour would make `threat` or better.
    #[inline(always)]
    pub fn contested(&self, threat: Threat) -> SquareSet {
        self.scan(self.planes.each_ref(), threat)
    }

    #[inline(always)]
    fn scan<const N: usize>(&self, planes: [&Plane; N], threat: Threat) -> SquareSet {
        let floor = (threat as u16) << Shape::INDEX_BITS;
        SquareSet::from_rows(
            PAD..PAD + self.size.height().min(Size::MAX_SIDE),
            #[inline(always)]
            |y| {
                let mut best = [0; STRIDE];
                for plane in planes {
                    for (best, &shape) in best.iter_mut().zip(plane.row(y)) {
                        *best = shape.max(*best);
                    }
                }
                self.simd.shorts_at_least(&best, floor)
            },
        )
    }

    /// The empty squares that are near a stone, or on which either colour would make at least a
    /// two.
    #[inline(always)]
    pub fn candidates(&self) -> SquareSet {
        self.contested(Threat::ClosedTwo) | self.near_stones()
    }

    /// Whether the side to move may not play on the empty `square`.
    #[inline(always)]
    pub fn is_forbidden(&mut self, square: Square) -> bool {
        R::RENJU
            && self.to_move == Colour::Black
            && self.lines.patterns.suspect[self.shape(square, Colour::Black).index()]
            && self.lines.is_forbidden(
                square,
                Colour::Black,
                &self.lines.cross(square, Colour::Black),
            )
    }

    /// Those of `squares` on which the side to move may play.
    #[inline(always)]
    pub fn allowed(&mut self, mut squares: SquareSet) -> SquareSet {
        // Every shape that may be forbidden has at least this rank.
        let weakest = Threat::ThreePlus;
        if R::RENJU && self.to_move == Colour::Black && self.threats(self.to_move).at_least(weakest)
        {
            for square in self.squares(Colour::Black, weakest).iter() {
                if self.is_forbidden(square) {
                    squares.remove(square);
                }
            }
        }
        squares
    }
}
