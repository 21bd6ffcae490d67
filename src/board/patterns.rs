//! The lookup tables of one rule, built on first use in a few milliseconds.

use std::sync::OnceLock;

use super::class::{Class, Classifier, Half, Line};
use super::line_code::{first_code, half_lines, read_half};
use super::rays::Rays;
use super::rules::{Rules, with_rules};
use super::shape::{FoulRisk, Shape, Threat, foul_risk};
use super::square::{PAD, Span};
use super::table::filled;
use crate::game::{Colour, Rule};

const KEYS: usize = 1 << 16;

/// Tables indexed by a `u16` have `KEYS` entries, used or not, which spares the bounds checks.
pub struct Patterns {
    /// A line's code is the sum of two entries, one for the cells on each side of its centre. They
    /// are indexed by colour, by side, and by the contents of those cells.
    halves: Box<[[[u16; 1 << (2 * PAD)]; 2]; 2]>,
    pub rays: Rays,
    pub classes: Box<[Class; KEYS]>,
    pub defence_cells: Box<[Span; KEYS]>,
    pub four_cells: Box<[Span; KEYS]>,
    /// Indexed by a cell's four classes, four bits each. The first table is for a side without
    /// fouls, and the second for renju's Black.
    pub shapes: Box<[[Shape; KEYS]; 2]>,
    /// By shape: whether renju's Black may be forbidden to make it.
    pub suspect: Box<[bool; Shape::SLOTS]>,
}

impl Patterns {
    pub fn of(rule: Rule) -> &'static Patterns {
        static BUILT: [OnceLock<Patterns>; Rule::ALL.len()] =
            [const { OnceLock::new() }; Rule::ALL.len()];
        BUILT[rule as usize].get_or_init(|| with_rules!(rule, R => Patterns::build::<R>(rule)))
    }

    /// The line code of the cell that lies `REACH` steps into `window`.
    #[inline(always)]
    pub fn code<R: Rules>(&self, window: u64, colour: Colour) -> u16 {
        let cells = |from: usize| (window >> (2 * from)) as usize & ((1 << (2 * R::REACH)) - 1);
        let [before, after] = &self.halves[colour.index()];
        before[cells(0)] + after[cells(R::REACH + 1)]
    }

    fn build<R: Rules>(rule: Rule) -> Patterns {
        let (mut classes, mut defence_cells, mut four_cells) =
            (filled(Class::Dead), filled(Span::default()), filled(Span::default()));
        for &colour in &Colour::BOTH[..1 + usize::from(R::RENJU)] {
            let mut classifier = Classifier::new(rule, colour);
            for before in half_lines::<R>(R::REACH) {
                for line in half_lines::<R>(R::REACH).map(|after| Line([before, after])) {
                    let code = first_code::<R>(colour) + line.code();
                    classes[code] = classifier.class(line);
                    defence_cells[code] = classifier.defence_cells(line);
                    four_cells[code] = classifier.four_cells(line);
                }
            }
        }
        let mut patterns = Patterns {
            halves: filled([[0; _]; 2]),
            rays: Rays::build::<R>(&classes[..]),
            classes,
            defence_cells,
            four_cells,
            shapes: filled([Shape::default(); KEYS]),
            suspect: filled(false),
        };
        for colour in Colour::BOTH {
            let [before, after] = &mut patterns.halves[colour.index()];
            for cells in 0..1 << (2 * R::REACH) {
                before[cells] = (first_code::<R>(colour)
                    + read_half::<R>(cells, 0, colour).code() * Half::CODES)
                    as u16;
                after[cells] = read_half::<R>(cells, 1, colour).code() as u16;
            }
        }
        for fouls in 0..=usize::from(R::RENJU) {
            patterns.fill_shapes(fouls);
        }
        for (suspect, classes) in patterns.suspect.iter_mut().zip(Shape::all_classes()) {
            *suspect = foul_risk(classes) != FoulRisk::None;
        }
        patterns
    }

    fn fill_shapes(&mut self, fouls: usize) {
        let threats: Vec<Threat> =
            Shape::all_classes().map(|classes| Threat::of(classes, fouls == 1)).collect();
        for (key, shape) in self.shapes[fouls].iter_mut().enumerate() {
            let index = Shape::index_of([key & 15, key >> 4 & 15, key >> 8 & 15, key >> 12]);
            *shape = Shape((threats[index] as u16) << Shape::INDEX_BITS | index as u16);
        }
    }
}
