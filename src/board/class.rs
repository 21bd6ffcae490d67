//! What a stone would make on one line, derived from the rule by trying further stones.

use super::square::Span;
use crate::game::{Colour, Rule};

/// Weakest first. Each class is named for the best that one more stone makes of it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Class {
    /// No five can pass through here.
    Dead,
    /// Renju's Black only: an overline, or two fours on this one line.
    Foul,
    ClosedOne,
    OpenOne,
    WideOne,
    WidestOne,
    ClosedTwo,
    OpenTwo,
    WideTwo,
    WidestTwo,
    ClosedThree,
    OpenThree,
    WideThree,
    Four,
    /// A four that no single stone stops.
    OpenFour,
    Five,
}

use Class::*;

impl Class {
    pub const ALL: [Class; 16] = [
        Dead,
        Foul,
        ClosedOne,
        OpenOne,
        WideOne,
        WidestOne,
        ClosedTwo,
        OpenTwo,
        WideTwo,
        WidestTwo,
        ClosedThree,
        OpenThree,
        WideThree,
        Four,
        OpenFour,
        Five,
    ];

    pub fn is_open_two(self) -> bool {
        (OpenTwo..=WidestTwo).contains(&self)
    }

    #[inline(always)]
    pub fn is_open_three(self) -> bool {
        (OpenThree..=WideThree).contains(&self)
    }

    /// The wide classes differ from the open ones only in how many ways they can be improved. This
    /// drops that difference.
    fn ungraded(self) -> Class {
        match self {
            WideOne | WidestOne => OpenOne,
            WideTwo | WidestTwo => OpenTwo,
            WideThree => OpenThree,
            other => other,
        }
    }
}

/// One side of a line as one colour sees it. Nothing past the first obstacle matters.
#[derive(Clone, Copy, Debug)]
pub struct Half {
    /// Own stones; bit 0 is next to the centre.
    pub stones: u16,
    /// Cells before the obstacle, or the whole reach.
    pub room: u8,
    /// Caro only: the obstacle is an enemy stone.
    pub blocked: bool,
}

impl Half {
    pub const CODES: usize = 128;

    pub fn code(self) -> usize {
        usize::from(self.blocked) << 6 | 1 << self.room | usize::from(self.stones)
    }

    fn from_code(code: usize) -> Half {
        let marked = (code % (1 << 6)) as u16;
        let room = marked.ilog2() as u8;
        Half { stones: marked ^ 1 << room, room, blocked: code >> 6 & 1 != 0 }
    }

    /// This half, cut down to its first `length` cells.
    pub fn within(self, length: usize) -> Half {
        if usize::from(self.room) < length {
            return self;
        }
        Half { stones: self.stones & ((1 << length) - 1), room: length as u8, blocked: false }
    }

    fn run(self) -> u8 {
        self.stones.trailing_ones() as u8
    }
}

/// An own stone at the centre, with what lies before and after it.
#[derive(Clone, Copy, Debug)]
pub struct Line(pub [Half; 2]);

impl Line {
    pub const CODES: usize = Half::CODES * Half::CODES;

    pub fn code(self) -> usize {
        self.0[0].code() * Half::CODES + self.0[1].code()
    }

    pub fn from_code(code: usize) -> Line {
        Line([code / Half::CODES, code].map(Half::from_code))
    }

    /// The stone at the centre is not counted.
    pub fn own_stones(self) -> u32 {
        self.0[0].stones.count_ones() + self.0[1].stones.count_ones()
    }

    fn run(self) -> u8 {
        self.0[0].run() + 1 + self.0[1].run()
    }

    /// Offsets from the centre of the empty cells within the obstacles.
    pub fn gaps(self) -> impl Iterator<Item = isize> {
        let offsets = -isize::from(self.0[0].room)..=isize::from(self.0[1].room);
        offsets.filter(move |&offset| {
            offset != 0 && self.0[usize::from(offset > 0)].stones >> (offset.abs() - 1) & 1 == 0
        })
    }

    fn with_own(mut self, offset: isize) -> Line {
        self.0[usize::from(offset > 0)].stones |= 1 << (offset.abs() - 1);
        self
    }

    fn with_enemy(mut self, offset: isize, blocked: bool) -> Line {
        let half = &mut self.0[usize::from(offset > 0)];
        *half = Half { blocked, ..half.within(offset.unsigned_abs() - 1) };
        self
    }
}

pub struct Classifier {
    rule: Rule,
    colour: Colour,
    known: Vec<Option<Class>>,
}

impl Classifier {
    pub fn new(rule: Rule, colour: Colour) -> Classifier {
        Classifier { rule, colour, known: vec![None; Line::CODES] }
    }

    pub fn class(&mut self, line: Line) -> Class {
        if let Some(class) = self.known[line.code()] {
            return class;
        }
        let class = self.derive(line);
        self.known[line.code()] = Some(class);
        class
    }

    /// The cells on which an enemy stone lowers the class of a four or five.
    pub fn defence_cells(&mut self, line: Line) -> Span {
        let (class, blocks) = (self.class(line), self.enemy_blocks());
        line.gaps()
            .filter(|&gap| class >= Four && self.class(line.with_enemy(gap, blocks)) < class)
            .collect()
    }

    /// The cells on which an own stone makes a four with the centre. If the line is a four already,
    /// these are all its gaps.
    pub fn four_cells(&mut self, line: Line) -> Span {
        let class = self.class(line);
        line.gaps()
            .filter(|&gap| {
                class >= Four || class >= ClosedThree && self.class(line.with_own(gap)) >= Four
            })
            .collect()
    }

    fn enemy_blocks(&self) -> bool {
        matches!(self.rule, Rule::Caro | Rule::CaroOverline)
    }

    fn has_fouls(&self) -> bool {
        self.rule == Rule::Renju && self.colour == Colour::Black
    }

    fn is_five(&self, line: Line) -> bool {
        let overline_wins = !matches!(self.rule, Rule::Standard | Rule::Caro) && !self.has_fouls();
        match line.run() {
            5 => !line.0.iter().all(|half| half.blocked && half.run() == half.room),
            run => run > 5 && overline_wins,
        }
    }

    fn derive(&mut self, line: Line) -> Class {
        if self.is_five(line) {
            return Five;
        }
        if line.run() > 5 {
            return if self.has_fouls() { Foul } else { Dead };
        }
        let (mut best, mut ways) = (Dead, 0);
        for gap in line.gaps() {
            let next = self.class(line.with_own(gap)).ungraded();
            if next > best {
                (best, ways) = (next, 0);
            }
            ways += usize::from(next == best);
        }
        match (best, ways) {
            (Five, _) => self.kind_of_four(line),
            (OpenFour, 1) => OpenThree,
            (OpenFour, _) => WideThree,
            (Four, _) => ClosedThree,
            (OpenThree, ..=2) => OpenTwo,
            (OpenThree, 3) => WideTwo,
            (OpenThree, _) => WidestTwo,
            (ClosedThree, _) => ClosedTwo,
            (OpenTwo, ..=3) => OpenOne,
            (OpenTwo, ..=5) => WideOne,
            (OpenTwo, _) => WidestOne,
            (ClosedTwo, _) => ClosedOne,
            _ => Dead,
        }
    }

    fn kind_of_four(&self, line: Line) -> Class {
        let is_four = |line: Line| line.gaps().any(|gap| self.is_five(line.with_own(gap)));
        if !line.gaps().all(|gap| is_four(line.with_enemy(gap, self.enemy_blocks()))) {
            Four
        } else if self.has_fouls() && line.run() != 4 {
            Foul
        } else {
            OpenFour
        }
    }
}
