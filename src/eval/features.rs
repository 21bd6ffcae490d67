//! Which weights a position or a move uses. The search and the trainer both go through here.

use crate::board::{MoveShapes, SQUARES, STRIDE, Shape, Square, Threat, Threats};

/// A two-dimensional table inside the flat list of one side's weights.
#[derive(Clone, Copy)]
pub struct WeightTable {
    start: usize,
    pub rows: usize,
    pub columns: usize,
}

impl WeightTable {
    pub const fn first(rows: usize, columns: usize) -> WeightTable {
        WeightTable { start: 0, rows, columns }
    }

    pub const fn then(self, rows: usize, columns: usize) -> WeightTable {
        WeightTable { start: self.end(), rows, columns }
    }

    #[cfg(feature = "tools")]
    pub const fn vectors(self) -> std::ops::Range<usize> {
        self.start..self.end()
    }

    pub const fn end(self) -> usize {
        self.start + self.rows * self.columns
    }

    #[inline(always)]
    pub const fn at(self, row: usize, column: usize) -> usize {
        self.start + row * self.columns + column
    }
}

pub const RANKS: usize = 16;
const OFFSETS: usize = 16;

/// Value: each empty cell, by the shape that the side to move would make there.
pub const OWN_CELL: WeightTable = WeightTable::first(Shape::SLOTS, 1);
/// Value: each empty cell, by the opponent's shape.
pub const ENEMY_CELL: WeightTable = OWN_CELL.then(Shape::SLOTS, 1);
/// Value: which threats from a three up the side to move holds, and which the opponent does.
pub const INITIATIVE: WeightTable = ENEMY_CELL.then(1 << 6, 1 << 7);
/// Move: the shape that it makes.
pub const MAKES: WeightTable = INITIATIVE.then(Shape::SLOTS, 1);
/// Move: the opponent's shape that it takes away.
pub const DENIES: WeightTable = MAKES.then(Shape::SLOTS, 1);
/// Move: the threat state and the threat that it makes, by the threat that it denies.
pub const EXCHANGE: WeightTable = DENIES.then(ThreatState::ALL.len() * RANKS, RANKS);
/// Move: the threat that it makes, by its offset from our own last move.
pub const FOLLOWS: WeightTable = EXCHANGE.then(RANKS, OFFSETS);
/// Move: the threat that it denies, by its offset from the opponent's last move.
pub const ANSWERS: WeightTable = FOLLOWS.then(RANKS, OFFSETS);

pub const COUNT: usize = ANSWERS.end();
/// The weights that add up to one move's score.
pub const MOVE_FEATURES: usize = 5;

/// Whether a weight is part of the value, not of the move scores.
#[cfg(feature = "tools")]
pub fn is_value(feature: usize) -> bool {
    feature < INITIATIVE.end()
}

/// What the side to move is up against.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ThreatState {
    Safe,
    /// The opponent could make two threes.
    DoubleThree,
    /// The opponent could win by fours.
    Vcf,
    /// The opponent has an open three.
    OpenThree,
}

impl ThreatState {
    /// A pass would lose to fours.
    #[inline(always)]
    pub fn is_threatened(self) -> bool {
        matches!(self, ThreatState::Vcf | ThreatState::OpenThree)
    }

    pub const ALL: [ThreatState; 4] =
        [ThreatState::Safe, ThreatState::DoubleThree, ThreatState::Vcf, ThreatState::OpenThree];

    #[inline(always)]
    pub fn new(enemy: Threats, faces_vcf: bool) -> ThreatState {
        if enemy.at_least(Threat::OpenFour) {
            ThreatState::OpenThree
        } else if faces_vcf {
            ThreatState::Vcf
        } else if enemy.has(Threat::TwoThrees) {
            ThreatState::DoubleThree
        } else {
            ThreatState::Safe
        }
    }
}

pub const THREAT_KEYS: usize = INITIATIVE.rows * INITIATIVE.columns;

/// Numbers the threats that the two sides hold. The strongest threats are left out, since tactics
/// settle those positions before they are evaluated.
#[inline(always)]
pub fn threat_key(own: Threats, enemy: Threats) -> usize {
    own.from(Threat::Three) % INITIATIVE.rows * INITIATIVE.columns
        + enemy.from(Threat::Three) % INITIATIVE.columns
}

#[inline(always)]
pub fn initiative(own: Threats, enemy: Threats) -> usize {
    INITIATIVE.at(0, 0) + threat_key(own, enemy)
}

#[inline(always)]
pub fn of_move(
    move_shapes: MoveShapes,
    square: Square,
    threat_state: ThreatState,
) -> [usize; MOVE_FEATURES] {
    let [own, enemy] = move_shapes.shapes(square);
    [
        MAKES.at(own.index(), 0),
        DENIES.at(enemy.index(), 0),
        EXCHANGE.at(threat_state as usize * RANKS + own.rank(), enemy.rank()),
        FOLLOWS.at(own.rank(), offset(square, move_shapes.own_last_move)),
        ANSWERS.at(enemy.rank(), offset(square, move_shapes.last_move)),
    ]
}

/// Numbers the offsets up to four steps, alike under every symmetry; 0 is anything further.
#[inline(always)]
fn offset(square: Square, from: Square) -> usize {
    static BY_DIFFERENCE: [u8; 2 * SQUARES] = {
        let mut table = [0; 2 * SQUARES];
        let mut i = 0_usize;
        while i < 81 {
            let (dx, dy) = ((i % 9).abs_diff(4), (i / 9).abs_diff(4));
            let (far, near) = if dx > dy { (dx, dy) } else { (dy, dx) };
            table[SQUARES + i / 9 * STRIDE + i % 9 - 4 * (STRIDE + 1)] =
                (far * (far + 1) / 2 + near) as u8;
            i += 1;
        }
        table
    };
    usize::from(BY_DIFFERENCE[SQUARES - from.index()..][square.index()]) % OFFSETS
}
