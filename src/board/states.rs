//! Numbers every way that a line through an empty cell can look to the two colours.

use std::collections::HashMap;
use std::sync::OnceLock;

use super::class::{Class, Half};
use super::line_code::read_half;
use super::patterns::Patterns;
use super::rules::{Rules, with_rules};
use super::square::PAD;
use super::table::filled;
use crate::game::{Colour, Rule};

/// A layout records this many cells on each side. Any effect of the cells beyond them shows in the
/// line's class.
const LAYOUT_REACH: usize = 4;
const HALF_LAYOUTS: usize = (1 << (LAYOUT_REACH + 1)) - 1;

/// The nearest stone blocks the other colour's view, so the layout of its own colour describes that
/// whole side.
const JOINT_HALVES: usize = 2 * HALF_LAYOUTS;

/// A line as one colour sees it, alike under reflection.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct View {
    pub class: Class,
    /// Its own stones and its room on both sides, as a number that is the same in every rule.
    pub layout: u16,
    /// The same kind of number, for its own stones and its enemy's together.
    pub joint: u16,
}

impl View {
    pub const LAYOUTS: usize = HALF_LAYOUTS * (HALF_LAYOUTS + 1) / 2;
    pub const JOINTS: usize = JOINT_HALVES * (JOINT_HALVES + 1) / 2;
}

/// 0 is a line with no stone in sight. The number is in the top bits, where it is nearly the
/// address of its row, and the compiler can see that it is below `SLOTS`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct LineState(u16);

impl LineState {
    const SPARE_BITS: u32 = 4;
    pub const SLOTS: usize = 1 << (u16::BITS - LineState::SPARE_BITS);

    fn new(index: usize) -> LineState {
        LineState((index << LineState::SPARE_BITS).try_into().expect("no rule has so many states"))
    }

    #[inline(always)]
    pub fn index(self) -> usize {
        usize::from(self.0) >> LineState::SPARE_BITS
    }
}

pub struct LineStates {
    /// An index into `states` is the sum of two of these, one for the cells on each side of the
    /// centre.
    halves: Box<[[u16; 1 << (2 * PAD)]; 2]>,
    states: Box<[LineState; 1 << 16]>,
    /// By state: Black's view and White's, or none for state 0.
    pub views: Vec<Option<[View; 2]>>,
}

/// The tables of `LineStates` by value, so that a loop keeps them in registers.
#[derive(Clone, Copy)]
pub struct StateLookup<'a> {
    halves: &'a [[u16; 1 << (2 * PAD)]; 2],
    states: &'a [LineState; 1 << 16],
}

impl StateLookup<'_> {
    /// The state of the cell that lies `REACH` steps into `window`.
    #[inline(always)]
    pub fn at<R: Rules>(self, window: u64) -> LineState {
        let cells = |from: usize| (window >> (2 * from)) as usize & ((1 << (2 * R::REACH)) - 1);
        self.states[usize::from(self.halves[0][cells(0)] + self.halves[1][cells(R::REACH + 1)])]
    }
}

impl LineStates {
    pub fn of(rule: Rule) -> &'static LineStates {
        static BUILT: [OnceLock<LineStates>; Rule::ALL.len()] =
            [const { OnceLock::new() }; Rule::ALL.len()];
        BUILT[rule as usize]
            .get_or_init(|| with_rules!(rule, R => LineStates::build::<R>(Patterns::of(rule))))
    }

    #[inline(always)]
    pub fn lookup(&self) -> StateLookup<'_> {
        StateLookup { halves: &self.halves, states: &self.states }
    }

    fn build<R: Rules>(patterns: &Patterns) -> LineStates {
        let mut table =
            LineStates { halves: filled([0; _]), states: filled(LineState(0)), views: vec![None] };
        let [befores, afters] =
            [0, 1].map(|side| distinct_halves::<R>(side, &mut table.halves[side]));
        table.halves[0].iter_mut().for_each(|number| *number *= afters.len() as u16);

        let mut known = HashMap::new();
        let pairs =
            befores.iter().flat_map(|before| afters.iter().map(move |after| [before, after]));
        for (state, [before, after]) in table.states.iter_mut().zip(pairs) {
            if before.seen.iter().chain(&after.seen).all(|half| half.stones == 0) {
                continue;
            }
            let window = before.cells | after.cells << (2 * (R::REACH + 1));
            let views = Colour::BOTH.map(|colour| {
                let halves = [before, after];
                View {
                    class: patterns.classes[usize::from(patterns.code::<R>(window, colour))],
                    layout: unordered(halves.map(|half| half.layout(colour))),
                    joint: unordered(halves.map(|half| half.joint(colour))),
                }
            });
            *state = *known.entry(views).or_insert_with(|| {
                table.views.push(Some(views));
                LineState::new(table.views.len() - 1)
            });
        }
        table
    }
}

/// One example from each group of half lines that neither colour can tell apart.
struct Example {
    cells: u64,
    /// Each colour's view, cut to the length of a layout.
    seen: [Half; 2],
}

impl Example {
    fn layout(&self, colour: Colour) -> usize {
        self.seen[colour.index()].code() - 1
    }

    fn joint(&self, colour: Colour) -> usize {
        match self.seen[(!colour).index()].stones {
            0 => self.layout(colour),
            _ => HALF_LAYOUTS + self.layout(!colour),
        }
    }
}

/// Numbers an unordered pair, so that a line and its mirror image get the same number.
fn unordered([a, b]: [usize; 2]) -> u16 {
    (a.max(b) * (a.max(b) + 1) / 2 + a.min(b)) as u16
}

/// Fills `numbers` with each content's place among the examples.
fn distinct_halves<R: Rules>(side: usize, numbers: &mut [u16]) -> Vec<Example> {
    let (mut examples, mut known) = (Vec::new(), HashMap::new());
    for (cells, number) in numbers.iter_mut().enumerate().take(1 << (2 * R::REACH)) {
        let halves = Colour::BOTH.map(|colour| read_half::<R>(cells, side, colour));
        *number = *known.entry(halves.map(Half::code)).or_insert_with(|| {
            let seen = halves.map(|half| Half { blocked: false, ..half.within(LAYOUT_REACH) });
            examples.push(Example { cells: cells as u64, seen });
            examples.len() as u16 - 1
        });
    }
    examples
}
