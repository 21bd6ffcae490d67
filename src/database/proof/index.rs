//! Says quickly which moves may lead to a record.
//!
//! A position's key takes eight sorts to make, which is too slow to do for every empty cell. So the index
//! holds a hash of each record that is the same in every orientation, and that one more stone changes simply.

use std::collections::HashSet;

use crate::board::{Square, stone_key};
use crate::database::key::HEAD_BYTES;
use crate::database::positions::Database;
use crate::game::{Cell, Colour, Position, Size, Stone, Symmetry};

/// For the records of one size of board. It never misses one, and seldom names a position that has none.
pub struct Index {
    size: Size,
    hashes: HashSet<u64>,
}

/// A hash of the stones under each symmetry.
#[derive(Clone, Copy, Default)]
struct Images([u64; 8]);

impl Images {
    fn with(mut self, cell: Cell, stone: Stone, size: Size) -> Images {
        for (hash, symmetry) in self.0.iter_mut().zip(Symmetry::of(size)) {
            *hash ^= stone_key(Square::from_cell(symmetry.apply(cell, size)), stone);
        }
        self
    }

    fn of(position: &Position) -> Images {
        let add = |images: Images, &(cell, stone)| images.with(cell, stone, position.size());
        position.stones().iter().fold(Images::default(), add)
    }

    /// A symmetry only reorders the images, so their greatest stays.
    fn hash(self) -> u64 {
        self.0.into_iter().max().unwrap_or(0)
    }
}

impl Index {
    pub fn of(database: &Database, size: Size) -> Index {
        let hash = |key: &[u8]| {
            let cells = key.get(HEAD_BYTES..)?.as_chunks().0;
            let mut stones = cells.iter().enumerate().map(|(place, &[x, y])| {
                (Cell { x, y }, Stone::Live(Colour::BOTH[usize::from(2 * place >= cells.len())]))
            });
            let add = |images: Images, (cell, stone)| {
                size.contains(cell).then(|| images.with(cell, stone, size))
            };
            Some(stones.try_fold(Images::default(), add)?.hash())
        };
        Index { size, hashes: database.records().filter_map(|(key, _)| hash(key)).collect() }
    }

    pub fn add(&mut self, position: &Position) {
        self.hashes.insert(Images::of(position).hash());
    }

    /// The empty cells after which the position may have a record.
    pub fn moves(&self, position: &Position) -> Vec<Cell> {
        let (images, stone) = (Images::of(position), Stone::Live(position.to_move));
        let is_known =
            |&cell: &Cell| self.hashes.contains(&images.with(cell, stone, self.size).hash());
        position.empty_cells().filter(is_known).collect()
    }
}

#[cfg(test)]
mod tests {
    use rand::prelude::*;

    use super::*;
    use crate::database::key::{Key, children};
    use crate::game::Rule;

    #[test]
    fn it_names_exactly_the_moves_whose_keys_are_in_the_database() {
        let mut rng = StdRng::seed_from_u64(1);
        for size in [Size::new(5, 5).unwrap(), Size::new(6, 5).unwrap()] {
            let (mut database, mut positions) = (Database::new(), Vec::new());
            for _ in 0..60 {
                let mut position = Position::new(Rule::Freestyle, size);
                for _ in 0..4 {
                    positions.push(position.clone());
                    position = position.after(position.empty_cells().choose(&mut rng).unwrap());
                    database.update(Key::of(&position).unwrap(), |_| ()).unwrap();
                }
            }
            let index = Index::of(&database, size);
            for position in positions {
                let stored = children(&position).filter(|(_, child)| database.contains(&child.key));
                assert_eq!(index.moves(&position), Vec::from_iter(stored.map(|(cell, _)| cell)));
            }
        }
    }
}
