//! The lookup tables of one rule, built on first use in a few milliseconds.

use std::sync::OnceLock;

use super::class::{Class, Classifier, Half, Line};
use super::rules::{Rules, with_rules};
use super::shape::{FoulRisk, Shape, Threat, foul_risk};
use super::square::{PAD, Span};
use crate::game::{Colour, Rule};

/// A line word holds two bits a cell: 0 empty, then Black, White and wall.
pub const WALL: u64 = 3;

pub const fn stone_bits(colour: Colour) -> u64 {
    colour as u64 + 1
}

const KEYS: usize = 1 << 16;

/// Halves of a `u32` hold one thing for each colour, Black's in the low half.
#[inline(always)]
pub fn half(pair: u32, colour: Colour) -> u16 {
    (pair >> (16 * colour.index())) as u16
}

/// Tables indexed by a `u16` have `KEYS` entries, used or not, which spares the bounds checks.
pub struct Patterns {
    /// By the cells before a centre and the centre itself: both colours' share of the line code.
    before: Box<[u32; 1 << (2 * PAD + 2)]>,
    /// By the cells after it: the rest of the code.
    after: Box<[u32; 1 << (2 * PAD)]>,
    pub classes: Box<[Class; KEYS]>,
    pub spoilers: Box<[Span; KEYS]>,
    pub boosters: Box<[Span; KEYS]>,
    /// By four classes, a nibble each: for a side without fouls, then for renju's Black.
    pub shapes: Box<[[Shape; KEYS]; 2]>,
    /// By shape: whether renju's Black may be forbidden to make it.
    pub suspect: Box<[bool; Shape::SLOTS]>,
}

/// A table on the heap, never on the stack.
pub fn filled<T: Clone, const N: usize>(value: T) -> Box<[T; N]> {
    vec![value; N].try_into().unwrap_or_else(|_| unreachable!("the vector has N items"))
}

impl Patterns {
    pub fn of(rule: Rule) -> &'static Patterns {
        static BUILT: [OnceLock<Patterns>; Rule::ALL.len()] = [const { OnceLock::new() }; Rule::ALL.len()];
        BUILT[rule as usize].get_or_init(|| with_rules!(rule, R => Patterns::build::<R>(rule)))
    }

    /// Both colours' line codes for the cell `REACH` steps into `window`. Occupied cells are dead.
    #[inline(always)]
    pub fn codes<R: Rules>(&self, window: u64) -> u32 {
        let before = window as usize & ((1 << (2 * R::REACH + 2)) - 1);
        let after = (window >> (2 * R::REACH + 2)) as usize & ((1 << (2 * R::REACH)) - 1);
        self.before[before] + self.after[after]
    }

    fn build<R: Rules>(rule: Rule) -> Patterns {
        let mut patterns = Patterns {
            before: filled(0),
            after: filled(0),
            classes: filled(Class::Dead),
            spoilers: filled(Span::default()),
            boosters: filled(Span::default()),
            shapes: filled([Shape::default(); KEYS]),
            suspect: filled(false),
        };
        patterns.fill_halves::<R>();
        for &colour in &Colour::BOTH[..1 + usize::from(R::RENJU)] {
            patterns.fill_lines::<R>(rule, colour);
        }
        for fouls in 0..=usize::from(R::RENJU) {
            patterns.fill_shapes(fouls);
        }
        for (suspect, classes) in patterns.suspect.iter_mut().zip(Shape::all_classes()) {
            *suspect = foul_risk(classes) != FoulRisk::None;
        }
        patterns
    }

    fn fill_halves<R: Rules>(&mut self) {
        for cells in 0..1 << (2 * R::REACH) {
            let outwards = (0..R::REACH).map(|i| (cells >> (2 * i)) as u64 & WALL);
            for colour in Colour::BOTH {
                let before = read_half::<R>(outwards.clone().rev(), colour).code() * Half::CODES;
                let after = read_half::<R>(outwards.clone(), colour).code();
                self.before[cells] |= ((first_code::<R>(colour) + before) as u32) << (16 * colour.index());
                self.after[cells] |= (after as u32) << (16 * colour.index());
            }
        }
    }

    fn fill_lines<R: Rules>(&mut self, rule: Rule, colour: Colour) {
        let mut halves = Vec::new();
        for room in 0..=R::REACH as u8 {
            for stones in 0..1 << room {
                halves.push(Half { stones, room, blocked: false });
                if R::CARO && usize::from(room) < R::REACH {
                    halves.push(Half { stones, room, blocked: true });
                }
            }
        }
        let mut classifier = Classifier::new(rule, colour);
        for &before in &halves {
            for &after in &halves {
                let line = Line([before, after]);
                let code = first_code::<R>(colour) + line.code();
                self.classes[code] = classifier.class(line);
                self.spoilers[code] = classifier.spoilers(line);
                self.boosters[code] = classifier.boosters(line);
            }
        }
    }

    fn fill_shapes(&mut self, fouls: usize) {
        let threats: Vec<Threat> = Shape::all_classes().map(|classes| Threat::of(classes, fouls == 1)).collect();
        for (key, shape) in self.shapes[fouls].iter_mut().enumerate() {
            let index = Shape::index_of([key & 15, key >> 4 & 15, key >> 8 & 15, key >> 12]);
            *shape = Shape((threats[index] as u16) << Shape::INDEX_BITS | index as u16);
        }
    }
}

/// The colours share one set of line codes unless the rule treats them differently.
fn first_code<R: Rules>(colour: Colour) -> usize {
    if R::RENJU { colour.index() * Line::CODES } else { 0 }
}

fn read_half<R: Rules>(outwards: impl Iterator<Item = u64>, colour: Colour) -> Half {
    let mut half = Half { stones: 0, room: 0, blocked: false };
    for cell in outwards {
        if cell != 0 && cell != stone_bits(colour) {
            half.blocked = R::CARO && cell != WALL;
            break;
        }
        half.stones |= u8::from(cell != 0) << half.room;
        half.room += 1;
    }
    half
}
