//! Reflections and rotations, and the moves that they make alike.

use super::position::Position;
use crate::terms::{Cell, Size};

const FLIPS_X: u8 = 1;
const FLIPS_Y: u8 = 2;
/// Whether the axes are exchanged, which is done after any flips.
const TRANSPOSES: u8 = 4;

/// One of the eight symmetries of a square.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Symmetry(u8);

impl Symmetry {
    pub const IDENTITY: Symmetry = Symmetry(0);

    /// Those that map the board onto itself, with the identity first.
    pub fn of(size: Size) -> impl Iterator<Item = Symmetry> + Clone {
        (0..if size.width() == size.height() { 8 } else { TRANSPOSES }).map(Symmetry)
    }

    /// The image of an offset from the centre.
    pub(super) fn turn(self, (x, y): (i64, i64)) -> (i64, i64) {
        let x = if self.0 & FLIPS_X == 0 { x } else { -x };
        let y = if self.0 & FLIPS_Y == 0 { y } else { -y };
        if self.0 & TRANSPOSES == 0 { (x, y) } else { (y, x) }
    }

    /// The image of `cell`. `self` must be a symmetry of a board of this size.
    pub fn apply(self, Cell { x, y }: Cell, size: Size) -> Cell {
        let x = if self.0 & FLIPS_X == 0 { x } else { size.width() as u8 - 1 - x };
        let y = if self.0 & FLIPS_Y == 0 { y } else { size.height() as u8 - 1 - y };
        if self.0 & TRANSPOSES == 0 { Cell { x, y } } else { Cell { x: y, y: x } }
    }

    /// `self`, and then `next`.
    #[cfg(feature = "session")]
    pub fn then(self, next: Symmetry) -> Symmetry {
        let crosses = self.0 & TRANSPOSES != 0 && matches!(next.0 & !TRANSPOSES, FLIPS_X | FLIPS_Y);
        Symmetry(self.0 ^ next.0 ^ if crosses { FLIPS_X | FLIPS_Y } else { 0 })
    }
}

/// When two moves count as one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Likeness {
    /// A symmetry of the board keeps every stone, and maps one move onto the other.
    Exact,
    /// The same, about any axis or point: renju's test for fifth moves.
    IgnoringEdges,
}

impl Position {
    /// Of those `cells` that a symmetry of the position makes the same move, only the first is kept.
    #[cfg(feature = "tools")]
    pub(crate) fn without_twins(&self, cells: impl Iterator<Item = Cell>) -> Vec<Cell> {
        let size = self.size();
        let keeps_stones = |symmetry: &Symmetry| {
            let stays = |&(cell, stone)| self.stone(symmetry.apply(cell, size)) == Some(stone);
            self.stones().iter().all(stays)
        };
        let symmetries = Vec::from_iter(Symmetry::of(size).skip(1).filter(keeps_stones));
        let mut kept = Vec::new();
        for cell in cells {
            if !symmetries.iter().any(|symmetry| kept.contains(&symmetry.apply(cell, size))) {
                kept.push(cell);
            }
        }
        kept
    }

    /// The other cells that are the same move as `cell`, row by row.
    pub(crate) fn twins(&self, cell: Cell, likeness: Likeness) -> Vec<Cell> {
        let size = self.size();
        let span = |coordinate: fn(Cell) -> u8| {
            let all = self.stones().iter().map(|&(cell, _)| i64::from(coordinate(cell)));
            Some(all.clone().min()? + all.max()?)
        };
        let of_stones = span(|cell| cell.x).zip(span(|cell| cell.y));
        // Offsets are counted in half cells, since the centre may lie between two cells.
        let ((centre_x, centre_y), square) = match (likeness, of_stones) {
            (Likeness::IgnoringEdges, Some(centre)) => (centre, Size::DEFAULT),
            _ => ((size.width() as i64 - 1, size.height() as i64 - 1), size),
        };
        let image = |symmetry: Symmetry, cell: Cell| {
            let offset = (2 * i64::from(cell.x) - centre_x, 2 * i64::from(cell.y) - centre_y);
            let (x, y) = symmetry.turn(offset);
            let (x, y) = (x + centre_x, y + centre_y);
            size.cell(x / 2, y / 2).filter(|_| x % 2 == 0 && y % 2 == 0)
        };
        let keeps_stones = |&symmetry: &Symmetry| {
            self.stones().iter().all(|&(cell, stone)| {
                image(symmetry, cell).is_some_and(|image| self.stone(image) == Some(stone))
            })
        };
        let images = Symmetry::of(square).filter(keeps_stones).filter_map(|one| image(one, cell));
        let mut twins = Vec::from_iter(images.filter(|&twin| twin != cell));
        twins.sort_by_key(|twin| (twin.y, twin.x));
        twins.dedup();
        twins
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use rand::prelude::*;

    use super::*;
    use crate::game::samples::{cell, played};
    use crate::game::{Colour, Rule, format_cells};

    #[test]
    fn symmetries_compose_and_invert() {
        let (size, start) = (Size::DEFAULT, cell("b4"));
        for first in Symmetry::of(size) {
            for second in Symmetry::of(size) {
                let in_turn = second.apply(first.apply(start, size), size);
                assert_eq!(first.then(second).apply(start, size), in_turn);
            }
        }
    }

    #[test]
    fn the_axis_of_fifth_moves_need_not_pass_through_the_centre() {
        let twins = |moves, of, likeness| {
            format_cells(&played(Rule::Renju, moves).twins(cell(of), likeness), "")
        };
        assert_eq!(twins("h8h9i8i9", "g8", Likeness::IgnoringEdges), "j8");
        assert_eq!(twins("h8h9i8i9", "g8", Likeness::Exact), "");
        assert_eq!(twins("h8", "i9", Likeness::Exact), "g7i7g9");
    }

    /// Tries every rotation, reflection and shift of the plane.
    fn twins_by_brute_force(position: &Position, of: Cell) -> BTreeSet<Cell> {
        let mut twins = BTreeSet::new();
        for (turns, mirrors) in (0..4).flat_map(|turns| [(turns, 1), (turns, -1)]) {
            for (dx, dy) in (-14..=28).flat_map(|dx| (-14..=28).map(move |dy| (dx, dy))) {
                let image = |cell: Cell| {
                    let start = (mirrors * i64::from(cell.x), i64::from(cell.y));
                    let (x, y) = (0..turns).fold(start, |(x, y), _| (-y, x));
                    position.size().cell(x + dx, y + dy)
                };
                let keeps = |&(cell, stone): &(Cell, _)| {
                    image(cell).is_some_and(|image| position.stone(image) == Some(stone))
                };
                if position.stones().iter().all(keeps) {
                    twins.extend(image(of).filter(|&twin| twin != of));
                }
            }
        }
        twins
    }

    #[test]
    fn duplicates_agree_with_brute_force() {
        let (mut rng, mut found) = (StdRng::seed_from_u64(18), 0);
        for _ in 0..400 {
            let corner = Cell { x: rng.random_range(0..13), y: rng.random_range(0..13) };
            let near = (0..9).map(|i| Cell { x: corner.x + i % 3, y: corner.y + i / 3 });
            let mut stones = Vec::from_iter(near);
            stones.shuffle(&mut rng);
            let sides = [&stones[..2], &stones[2..4]];
            let position =
                Position::set_up(Rule::Renju, Size::DEFAULT, sides, Colour::Black).unwrap();
            let of = position.empty_cells().choose(&mut rng).unwrap();
            let twins = BTreeSet::from_iter(position.twins(of, Likeness::IgnoringEdges));
            assert_eq!(twins, twins_by_brute_force(&position, of), "{stones:?} {of}");
            found += twins.len();
        }
        assert!(found > 30, "{found}");
    }
}
