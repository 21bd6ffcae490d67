//! A position as a database names it: the same for every move order, rotation and reflection.

use std::cmp::Ordering;

use anyhow::{Context, Result, ensure};

use crate::game::{Cell, Colour, Position, Rule, Size, Symmetry};

/// A key has a rule's place in this list.
const RULES: [Rule; 3] = [Rule::Freestyle, Rule::Standard, Rule::Renju];
/// The rule, the width and the height.
pub const HEAD_BYTES: usize = 3;

/// The head, and then x and y of each black stone and each white one.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Key(pub(super) Vec<u8>);

/// A key, and the symmetries that turn a position into it. There are several if it is symmetric.
pub struct Oriented {
    pub key: Key,
    pub symmetries: Vec<Symmetry>,
    size: Size,
}

/// The order of a file, in which a position comes before all that follow from it.
pub fn in_file_order(a: &[u8], b: &[u8]) -> Ordering {
    (&a[..HEAD_BYTES], a.len(), a).cmp(&(&b[..HEAD_BYTES], b.len(), b))
}

impl Ord for Key {
    fn cmp(&self, other: &Key) -> Ordering {
        in_file_order(&self.0, &other.0)
    }
}

impl PartialOrd for Key {
    fn partial_cmp(&self, other: &Key) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

/// The rule and the board of a key, if they are ones that we play.
pub fn board_of(key: &[u8]) -> Option<(Rule, Size)> {
    Some((*RULES.get(usize::from(key[0]))?, Size::new(key[1].into(), key[2].into()).ok()?))
}

pub fn rule_number(rule: Rule) -> Result<u8> {
    let number = RULES.iter().position(|&known| known == rule).map(|number| number as u8);
    number.with_context(|| format!("a database holds freestyle, standard and renju, not {rule}"))
}

impl Oriented {
    pub fn of(position: &Position) -> Result<Oriented> {
        let stones = Colour::BOTH.map(|colour| position.cells_of(colour));
        let (black, white) = (stones[0].len(), stones[1].len());
        ensure!(
            black == white + position.to_move.index() && black + white == position.stones().len(),
            "a database holds only positions in which the sides have taken turns"
        );
        Ok(Oriented::new(rule_number(position.rule)?, position.size(), &stones))
    }

    fn new(rule: u8, size: Size, [black, white]: &[Vec<Cell>; 2]) -> Oriented {
        let (mut least, mut image, mut symmetries) = (Vec::new(), Vec::new(), Vec::new());
        for symmetry in Symmetry::of(size) {
            image.clear();
            image.extend(black.iter().chain(white).map(|&cell| symmetry.apply(cell, size)));
            image[..black.len()].sort_unstable();
            image[black.len()..].sort_unstable();
            if symmetries.is_empty() || image < least {
                std::mem::swap(&mut least, &mut image);
                symmetries.clear();
            } else if image != least {
                continue;
            }
            symmetries.push(symmetry);
        }
        let head = [rule, size.width() as u8, size.height() as u8];
        let bytes = head.into_iter().chain(least.iter().flat_map(|cell| [cell.x, cell.y]));
        Oriented { key: Key(bytes.collect()), symmetries, size }
    }

    /// Where the key has `cell`. Of several such places, the format takes the first, row by row.
    pub fn to_key(&self, cell: Cell) -> Cell {
        let images = self.symmetries.iter().map(|symmetry| symmetry.apply(cell, self.size));
        images.min_by_key(|cell| (cell.y, cell.x)).expect("there is a symmetry")
    }

    /// Whether the position's `cell` is the key's `place`, in any of the ways that they match.
    pub fn matches(&self, cell: Cell, place: Cell) -> bool {
        self.symmetries.iter().any(|symmetry| symmetry.apply(cell, self.size) == place)
    }
}

impl Key {
    pub fn of(position: &Position) -> Result<Key> {
        Ok(Oriented::of(position)?.key)
    }

    /// `None` for another game's key, and for one with a pass or a stone that does not fit.
    pub fn position(&self) -> Option<Position> {
        let (rule, size) = board_of(&self.0)?;
        let cells =
            self.0[HEAD_BYTES..].chunks_exact(2).map(|pair| Cell { x: pair[0], y: pair[1] });
        let cells = Vec::from_iter(cells);
        let (black, white) = cells.split_at(cells.len().div_ceil(2));
        Position::set_up(rule, size, [black, white], Colour::after(cells.len())).ok()
    }
}

/// Each empty cell, and the position after a move there. A position that has no key has none.
pub fn children(position: &Position) -> impl Iterator<Item = (Cell, Oriented)> {
    let rule = Key::of(position).ok().map(|key| key.0[0]);
    let mut stones = Colour::BOTH.map(|colour| position.cells_of(colour));
    position.empty_cells().filter_map(move |cell| {
        let (rule, mover) = (rule?, position.to_move.index());
        stones[mover].push(cell);
        let child = Oriented::new(rule, position.size(), &stones);
        stones[mover].pop();
        Some((cell, child))
    })
}

/// Each stone that may have been the last, and the position without it.
pub fn parents(position: &Position) -> impl Iterator<Item = (Cell, Oriented)> {
    let (rule, mover) = (rule_number(position.rule).ok(), (!position.to_move).index());
    let mut stones = Colour::BOTH.map(|colour| position.cells_of(colour));
    (0..stones[mover].len()).filter_map(move |index| {
        let (rule, cell) = (rule?, stones[mover].remove(index));
        let parent = Oriented::new(rule, position.size(), &stones);
        stones[mover].insert(index, cell);
        Some((cell, parent))
    })
}
