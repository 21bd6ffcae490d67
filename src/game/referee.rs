//! Judges one move, written to read like the rule book.

use super::foul::{Foul, FoulKind};
use super::position::{Position, Stone};
use crate::terms::{Cell, Colour, Rule};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Verdict {
    Ordinary,
    Five,
    Forbidden,
}

type Point = (i64, i64);
type Direction = (i64, i64);

const DIRECTIONS: [Direction; 4] = [(1, 0), (0, 1), (1, 1), (1, -1)];

impl Position {
    /// What a stone of `colour` on `cell` means, whether or not it is there yet.
    pub(crate) fn verdict(&self, cell: Cell, colour: Colour) -> Verdict {
        Trial { position: self, colour, added: None }.verdict((cell.x.into(), cell.y.into()))
    }

    /// Whether the side to move can have forbidden moves at all, as only Black in renju can.
    pub(super) fn has_fouls(&self) -> bool {
        (self.rule, self.to_move) == (Rule::Renju, Colour::Black)
    }

    /// Whether the side to move may not play on `cell`.
    pub(crate) fn is_forbidden(&self, cell: Cell) -> bool {
        self.has_fouls() && self.verdict(cell, Colour::Black) == Verdict::Forbidden
    }

    /// What a black stone on `cell` makes that is forbidden, whether or not it is there yet.
    pub fn foul(&self, cell: Cell) -> Option<Foul> {
        let is_open = self.size().contains(cell)
            && self.stone(cell).is_none_or(|stone| stone == Stone::Live(Colour::Black));
        let trial = Trial { position: self, colour: Colour::Black, added: None };
        let point = (cell.x.into(), cell.y.into());
        (is_open && trial.verdict(point) == Verdict::Forbidden)
            .then(|| trial.with(point).name_foul(point))
    }

    /// Whether the verdict would be `Five`, without the cost of looking for fouls.
    pub(crate) fn makes_five(&self, cell: Cell, colour: Colour) -> bool {
        let trial = Trial { position: self, colour, added: None };
        DIRECTIONS.iter().any(|&direction| trial.wins((cell.x.into(), cell.y.into()), direction))
    }

    /// The empty cells on which `colour` would make five.
    pub(crate) fn fives(&self, colour: Colour) -> impl Iterator<Item = Cell> {
        self.empty_cells().filter(move |&cell| self.makes_five(cell, colour))
    }

    /// The cells of the run that would win with a stone of `colour` on `cell`, if one would.
    pub(crate) fn winning_run(&self, cell: Cell, colour: Colour) -> Vec<Cell> {
        let trial = Trial { position: self, colour, added: None };
        let point = (cell.x.into(), cell.y.into());
        let winning = DIRECTIONS.into_iter().find(|&direction| trial.wins(point, direction));
        winning.map_or_else(Vec::new, |direction| trial.stones_of_run(point, direction, None))
    }

    /// The empty cells that make a five with the stone of `colour` on `cell` in it.
    pub(crate) fn fives_through(&self, cell: Cell, colour: Colour) -> Vec<Cell> {
        let trial = &Trial { position: self, colour, added: None };
        let point = (cell.x.into(), cell.y.into());
        let points = DIRECTIONS.into_iter().flat_map(|direction| {
            trial.open_ends(point, direction).filter(move |&end| trial.wins(end, direction))
        });
        points.filter_map(|(x, y)| self.size().cell(x, y)).collect()
    }

    /// The only empty cells where a stone can stop `cell` from making five: itself, and the ends
    /// of the run that it would make.
    pub(crate) fn cells_deciding(&self, cell: Cell, colour: Colour) -> Vec<Cell> {
        let trial = &Trial { position: self, colour, added: None };
        let point = (cell.x.into(), cell.y.into());
        let winning = DIRECTIONS.into_iter().find(|&direction| trial.wins(point, direction));
        let ends = winning.into_iter().flat_map(|direction| trial.open_ends(point, direction));
        ends.chain([point]).filter_map(|(x, y)| self.size().cell(x, y)).collect()
    }
}

/// The position with some imagined stones of one colour, kept as a chain on the stack.
struct Trial<'a> {
    position: &'a Position,
    colour: Colour,
    added: Option<(Point, &'a Trial<'a>)>,
}

/// An unbroken line of one colour, as the steps from a stone in it to the cells just past its ends.
#[derive(Clone, Copy)]
struct Run {
    ends: [i64; 2],
}

impl Run {
    fn len(self) -> i64 {
        self.ends[1] - self.ends[0] - 1
    }
}

fn step((x, y): Point, (dx, dy): Direction, steps: i64) -> Point {
    (x + dx * steps, y + dy * steps)
}

impl Trial<'_> {
    fn with(&self, point: Point) -> Trial<'_> {
        Trial { position: self.position, colour: self.colour, added: Some((point, self)) }
    }

    /// A point off the board counts as a dead stone: it ends a run, but does not block a five in caro.
    fn at(&self, point: Point) -> Option<Stone> {
        match self.added {
            Some((added, _)) if added == point => Some(Stone::Live(self.colour)),
            Some((_, earlier)) => earlier.at(point),
            None => match self.position.size().cell(point.0, point.1) {
                Some(cell) => self.position.stone(cell),
                None => Some(Stone::Dead),
            },
        }
    }

    fn run(&self, point: Point, direction: Direction) -> Run {
        let end = |sign: i64| {
            let mut steps = sign;
            while self.at(step(point, direction, steps)) == Some(Stone::Live(self.colour)) {
                steps += sign;
            }
            steps
        };
        Run { ends: [end(-1), end(1)] }
    }

    /// The run through `point`, which may go on across a `gap`.
    fn stones_of_run(&self, point: Point, direction: Direction, gap: Option<Point>) -> Vec<Cell> {
        let [before, after] = self.with(gap.unwrap_or(point)).run(point, direction).ends;
        let points = (before + 1..after).map(|steps| step(point, direction, steps));
        let stones = points.filter(|&point| Some(point) != gap);
        stones.filter_map(|(x, y)| self.position.size().cell(x, y)).collect()
    }

    fn wins(&self, point: Point, direction: Direction) -> bool {
        let run = self.run(point, direction);
        let enemy = Some(Stone::Live(!self.colour));
        let blocked = run.ends.iter().all(|&end| self.at(step(point, direction, end)) == enemy);
        match (self.position.rule, self.colour) {
            (Rule::Freestyle, _) | (Rule::Renju, Colour::White) => run.len() >= 5,
            (Rule::Standard, _) | (Rule::Renju, Colour::Black) => run.len() == 5,
            (Rule::Caro, _) => run.len() == 5 && !blocked,
            (Rule::CaroOverline, _) => run.len() > 5 || run.len() == 5 && !blocked,
        }
    }

    fn verdict(&self, point: Point) -> Verdict {
        let played = self.with(point);
        if DIRECTIONS.iter().any(|&direction| played.wins(point, direction)) {
            Verdict::Five
        } else if self.position.rule == Rule::Renju
            && self.colour == Colour::Black
            && played.is_foul(point)
        {
            Verdict::Forbidden
        } else {
            Verdict::Ordinary
        }
    }

    fn is_foul(&self, point: Point) -> bool {
        DIRECTIONS.iter().map(|&direction| self.fours(point, direction)).sum::<usize>() >= 2
            || DIRECTIONS.iter().any(|&direction| self.run(point, direction).len() > 5)
            || self.has_two_threes(point)
    }

    /// Describes the foul at `point`, for which `is_foul` must be true.
    fn name_foul(&self, point: Point) -> Foul {
        let (mut overlines, mut fours, mut threes) = (Vec::new(), Vec::new(), Vec::new());
        for direction in DIRECTIONS {
            let stones = |gap| self.stones_of_run(point, direction, gap);
            overlines.extend((self.run(point, direction).len() > 5).then(|| stones(None)));
            let gaps = self.completions(point, direction).take(self.fours(point, direction));
            fours.extend(gaps.map(Some).map(stones));
            threes.extend(self.real_three_point(point, direction).map(Some).map(stones));
        }
        match () {
            _ if !overlines.is_empty() => Foul { kind: FoulKind::Overline, lines: overlines },
            _ if fours.len() >= 2 => Foul { kind: FoulKind::DoubleFour, lines: fours },
            _ => Foul { kind: FoulKind::DoubleThree, lines: threes },
        }
    }

    /// The empty cells at the ends of the run through `point`: only they can lengthen it.
    fn open_ends(&self, point: Point, direction: Direction) -> impl Iterator<Item = Point> {
        let ends = self.run(point, direction).ends.map(|end| step(point, direction, end));
        ends.into_iter().filter(|&end| self.at(end).is_none())
    }

    fn completions(&self, point: Point, direction: Direction) -> impl Iterator<Item = Point> {
        self.open_ends(point, direction).filter(move |&end| self.with(end).wins(point, direction))
    }

    fn is_straight_four(&self, point: Point, direction: Direction) -> bool {
        self.run(point, direction).len() == 4 && self.completions(point, direction).count() == 2
    }

    fn fours(&self, point: Point, direction: Direction) -> usize {
        if self.is_straight_four(point, direction) {
            1
        } else {
            self.completions(point, direction).count()
        }
    }

    fn straight_four_points(
        &self,
        point: Point,
        direction: Direction,
    ) -> impl Iterator<Item = Point> {
        self.open_ends(point, direction)
            .filter(move |&end| self.with(end).is_straight_four(point, direction))
    }

    /// A three is real when an ordinary move turns it into a straight four.
    fn real_three_point(&self, point: Point, direction: Direction) -> Option<Point> {
        self.straight_four_points(point, direction)
            .find(|&end| self.verdict(end) == Verdict::Ordinary)
    }

    fn has_two_threes(&self, point: Point) -> bool {
        let looks_like_three =
            |&direction: &Direction| self.straight_four_points(point, direction).next().is_some();
        let is_real = |&direction: &Direction| self.real_three_point(point, direction).is_some();
        DIRECTIONS.into_iter().filter(looks_like_three).count() >= 2
            && DIRECTIONS.into_iter().filter(is_real).count() >= 2
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::game::samples::{cell, set_up};
    use crate::game::{Size, Verdict::*};

    /// `*` is Black's move, `#` a dead stone; the line starts at the left edge.
    fn on_a_row(rule: Rule, row: &str) -> Verdict {
        let mut position = Position::new(rule, Size::DEFAULT);
        for (x, symbol) in (0..).zip(row.chars()) {
            let stone = match symbol {
                'X' => Stone::Live(Colour::Black),
                'O' => Stone::Live(Colour::White),
                '#' => Stone::Dead,
                _ => continue,
            };
            position.place(Cell { x, y: 7 }, stone).unwrap();
        }
        position.verdict(Cell { x: row.find('*').unwrap() as u8, y: 7 }, Colour::Black)
    }

    #[test]
    fn runs_are_judged_by_the_rule() {
        // freestyle, standard, renju, caro, caro-overline
        for (row, expected) in [
            (".XX*XX.", [Five; 5]),
            ("XX*XXO", [Five; 5]),
            ("#XX*XXO", [Five; 5]),
            ("O.XX*XXO", [Five; 5]),
            ("OXX*XXO", [Five, Five, Five, Ordinary, Ordinary]),
            ("OXXX*XXO", [Five, Ordinary, Forbidden, Ordinary, Five]),
            ("XX*#XX", [Ordinary; 5]),
        ] {
            assert_eq!(Rule::ALL.map(|rule| on_a_row(rule, row)), expected, "{row}");
        }
    }

    #[test]
    fn one_line_can_hold_two_fours() {
        for row in ["X.X*X.X", "XX.*X.XX", "XXX.*.XXX"] {
            assert_eq!(on_a_row(Rule::Renju, row), Forbidden, "{row}");
        }
        for row in [".XX*X.", "XX.X*X.X"] {
            assert_eq!(on_a_row(Rule::Renju, row), Ordinary, "{row}");
        }
    }

    #[test]
    fn a_foul_is_named_with_its_lines() {
        for (black, expected) in [
            ("g8 j8 h7 h9", "a double three, along g8-h8-j8 and h7-h8-h9"),
            ("e8 g8 i8 k8", "a double four, along e8-g8-h8-i8 and g8-h8-i8-k8"),
            ("f8 g8 i8 h5 h6 h7 g7 i9", "a double four, along f8-g8-h8-i8 and h5-h6-h7-h8"),
            ("e8 f8 g8 i8 j8", "an overline, along e8-f8-g8-h8-i8-j8"),
        ] {
            let foul = set_up(Rule::Renju, black, "").foul(cell("h8"));
            assert_eq!(foul.unwrap().to_string(), expected);
        }
        assert_eq!(set_up(Rule::Renju, "g8 j8 h7 h9", "h8").foul(cell("h8")), None);
    }

    #[test]
    fn renju_crossings() {
        for (why, black, white, expected) in [
            ("two threes", "g8 i8 h7 h9", "", Forbidden),
            ("a three without room", "g8 i8 h7 h9", "e8 k8", Ordinary),
            ("four and three", "f8 g8 i8 h7 h9", "e8", Ordinary),
            ("two fours", "e8 f8 g8 h5 h6 h7", "d8 h4", Forbidden),
            ("five beside an overline", "d8 e8 f8 g8 h5 h6 h7 h9 h10", "", Five),
            ("a three that needs a five", "e10 f9 h9 f8 i8 g7 h7 g6 g5 g4", "", Ordinary),
            ("a three that needs a double four", "f8 i8 h7 h9 g10 g11 g12", "", Ordinary),
        ] {
            let position = set_up(Rule::Renju, black, white);
            assert_eq!(position.verdict(cell("h8"), Colour::Black), expected, "{why}");
        }
    }
}
