//! Renju's forbidden moves, and the stones that would make one legal.

use super::class::Class;
use super::lines::{Cross, Lines};
use super::rules::Rules;
use super::shape::{FoulRisk, foul_risk};
use super::square::{DIRECTIONS, Square, SquareSet};
use crate::game::Colour;

impl Cross {
    /// A three is real only if it can become a straight four. A move that also makes a five does
    /// not count as one.
    fn is_straight_four(&self, direction: usize) -> bool {
        self.classes[direction] == Class::OpenFour && !self.classes.contains(&Class::Five)
    }
}

impl<R: Rules> Lines<R> {
    /// Whether `colour` may not play on the empty `square`, whose cross is given.
    #[inline(always)]
    pub fn is_forbidden(&mut self, square: Square, colour: Colour, cross: &Cross) -> bool {
        R::RENJU
            && colour == Colour::Black
            && match foul_risk(cross.classes) {
                FoulRisk::None => false,
                FoulRisk::TwoThrees => self.real_threes(square, cross) >= 2,
                FoulRisk::Certain => true,
            }
    }

    fn real_threes(&mut self, square: Square, cross: &Cross) -> usize {
        self.toggle(square, Colour::Black);
        let is_real = |&direction: &usize| {
            cross.classes[direction].is_open_three()
                && square.along(direction, self.four_cells(cross, direction)).any(|next| {
                    let cross = self.cross(next, Colour::Black);
                    cross.is_straight_four(direction)
                        && !self.is_forbidden(next, Colour::Black, &cross)
                })
        };
        let count = (0..DIRECTIONS).filter(is_real).count();
        self.toggle(square, Colour::Black);
        count
    }

    /// Every cell on which one more black stone might make the forbidden `square` legal. It is
    /// `None` if the answer depends on whether further cells are forbidden.
    pub fn legalising_cells(&mut self, square: Square, cross: &Cross) -> Option<SquareSet> {
        // One stone can undo a foul, or turn the move into a five, only on a line that holds two
        // black stones already.
        let mut cells = self.gaps_among(square, cross, 2, None);
        if foul_risk(cross.classes) == FoulRisk::Certain {
            return Some(cells);
        }
        // A three also stops counting when the cell that makes it an open four is forbidden.
        self.toggle(square, Colour::Black);
        let mut threes = 0;
        for direction in (0..DIRECTIONS).filter(|&line| cross.classes[line].is_open_three()) {
            let fours = square.along(direction, self.four_cells(cross, direction));
            let bans = fours.filter_map(|four| self.bans_of_open_four(four, direction));
            if let Some(bans) = bans.min_by_key(SquareSet::len) {
                cells = cells | bans;
                threes += 1;
            }
        }
        self.toggle(square, Colour::Black);
        (threes >= 2).then_some(cells)
    }

    /// The cells on other lines where one more black stone might make `square` forbidden. It is
    /// `None` unless `square` makes an open four along `direction` with no risk of a foul.
    fn bans_of_open_four(&self, square: Square, direction: usize) -> Option<SquareSet> {
        let cross = self.cross(square, Colour::Black);
        let is_plain =
            cross.is_straight_four(direction) && foul_risk(cross.classes) == FoulRisk::None;
        // One stone can make it a foul only by adding a second four or a second three, and both
        // need two stones on another line already.
        let is_near_foul =
            (0..DIRECTIONS).any(|line| line != direction && self.own_stones(&cross, line) >= 2);
        is_plain.then(|| match is_near_foul {
            true => self.gaps_among(square, &cross, 1, Some(direction)),
            false => SquareSet::default(),
        })
    }

    /// The gaps of the lines through `square` that hold at least `stones` own stones.
    fn gaps_among(
        &self,
        square: Square,
        cross: &Cross,
        stones: u32,
        except: Option<usize>,
    ) -> SquareSet {
        (0..DIRECTIONS)
            .filter(|&line| Some(line) != except && self.own_stones(cross, line) >= stones)
            .flat_map(|line| square.along(line, self.gaps(cross, line)))
            .collect()
    }
}
