//! Victory by continuous fours, searched on the bare lines with no evaluation.
//!
//! It trades completeness for speed: each four must share a live line with the one before. The main
//! search finds what that misses.

use crate::board::{
    Board, Class, Cross, DIRECTIONS, FoulRisk, Lines, Rules, Square, SquareSet, Threat, foul_risk,
};
use crate::game::Colour;
use crate::simd::Simd;

const CAPACITY: usize = 256;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Effort {
    /// The first four must also make a two or a three on another line, and the search takes few
    /// steps.
    Quick,
    /// Wide enough to find again any win that a quick search found, from any later point of it.
    Thorough,
}

/// A stack that drops what does not fit, which can only lose a win, never invent one.
struct Stack {
    squares: [Square; CAPACITY],
    len: usize,
}

impl Stack {
    const EMPTY: Stack = Stack { squares: [Square::NONE; CAPACITY], len: 0 };

    #[inline(always)]
    fn push(&mut self, square: Square) {
        if let Some(slot) = self.squares.get_mut(self.len) {
            *slot = square;
            self.len += 1;
        }
    }
}

/// A win by fours. It still works after any defending move that is outside `zone` and no four.
pub struct VcfThreat {
    pub plies: i32,
    pub zone: SquareSet,
}

/// Scratch space, reused from call to call.
pub struct Vcf {
    attacker: Colour,
    steps_left: u32,
    /// Squares that made a four at some point of the current line.
    known: Stack,
    /// The fours that are still to be tried, for every move of the current line.
    agenda: Stack,
    /// The zone is worked out only for the opponent's threat, since our own win needs no defences
    /// listed.
    wants_zone: bool,
    zone: SquareSet,
    /// The win rests on whether a three is real, which a stone far outside the zone can change.
    fragile: bool,
    /// While this is set, it gathers the zones of the threats that are found, widened so that each
    /// still works after two defending moves of which one is outside this set.
    pub wide_zone: Option<SquareSet>,
}

impl Vcf {
    pub fn new() -> Vcf {
        Vcf {
            attacker: Colour::Black,
            steps_left: 0,
            known: Stack::EMPTY,
            agenda: Stack::EMPTY,
            wants_zone: false,
            zone: SquareSet::default(),
            fragile: false,
            wide_zone: None,
        }
    }

    /// The first move and length of a win within `max_plies`. Nobody may have a four on the board.
    #[inline(always)]
    pub fn find_win<R: Rules>(
        &mut self,
        board: &mut Board<R, impl Simd>,
        max_plies: i32,
        effort: Effort,
    ) -> Option<(Square, i32)> {
        self.wants_zone = false;
        self.win_of(board, board.to_move(), max_plies, effort)
    }

    /// The plies of a win as `find_win` finds it, and its zone unless a far stone might spoil it.
    #[cfg(feature = "tools")]
    pub fn find_win_with_zone<R: Rules>(
        &mut self,
        board: &mut Board<R, impl Simd>,
        effort: Effort,
    ) -> Option<(i32, Option<SquareSet>)> {
        (self.wants_zone, self.zone, self.fragile) = (true, SquareSet::default(), false);
        let (_, plies) = self.win_of(board, board.to_move(), i32::MAX, effort)?;
        Some((plies, (!self.fragile).then_some(self.zone)))
    }

    /// Whether the opponent would have a win if the side to move passed.
    pub fn is_threatened<R: Rules>(&mut self, board: &mut Board<R, impl Simd>) -> bool {
        self.wants_zone = false;
        self.win_of(board, !board.to_move(), i32::MAX, Effort::Quick).is_some()
    }

    #[inline(always)]
    fn win_of<R: Rules>(
        &mut self,
        board: &mut Board<R, impl Simd>,
        attacker: Colour,
        max_plies: i32,
        effort: Effort,
    ) -> Option<(Square, i32)> {
        board.simd.run(
            #[inline(always)]
            || {
                for first in 0..self.prepare(board, attacker, effort) {
                    let square = self.agenda.squares[first];
                    if let Some(plies) =
                        self.attack(board.simd, &mut board.lines, square, max_plies)
                    {
                        return Some((square, plies));
                    }
                }
                None
            },
        )
    }

    /// Calls `found` with each win that the opponent would have if the side to move passed.
    #[inline(always)]
    pub fn find_threats<R: Rules>(
        &mut self,
        board: &mut Board<R, impl Simd>,
        max_plies: i32,
        mut found: impl FnMut(VcfThreat),
    ) {
        self.wants_zone = true;
        for first in 0..self.prepare(board, !board.to_move(), Effort::Quick) {
            (self.zone, self.fragile) = (SquareSet::default(), false);
            let win =
                self.attack(board.simd, &mut board.lines, self.agenda.squares[first], max_plies);
            if let Some(plies) = win.filter(|_| !self.fragile) {
                if let Some(wide_zone) = &mut self.wide_zone {
                    *wide_zone = *wide_zone | self.zone;
                }
                found(VcfThreat { plies, zone: self.zone });
            }
        }
    }

    /// Puts the first moves on the agenda, the strongest at the front, and counts them.
    #[inline(always)]
    fn prepare<R: Rules>(
        &mut self,
        board: &Board<R, impl Simd>,
        attacker: Colour,
        effort: Effort,
    ) -> usize {
        // Even a lone four wins if Black may not block it.
        let any_four = effort == Effort::Thorough || R::RENJU && attacker == Colour::White;
        let weakest = if any_four { Threat::Four } else { Threat::FourPlus };
        if !board.threats(attacker).at_least(weakest) {
            return 0;
        }
        (self.attacker, self.steps_left) =
            (attacker, if effort == Effort::Quick { 96 } else { 2048 });
        (self.known.len, self.agenda.len) = (0, 0);
        for square in board.squares(attacker, Threat::Four).iter() {
            self.known.push(square);
            let shape = board.shape(square, attacker);
            if shape.at_least(weakest) {
                self.agenda.push(square);
                if shape.rank() > board.shape(self.agenda.squares[0], attacker).rank() {
                    self.agenda.squares.swap(0, self.agenda.len - 1);
                }
            }
        }
        self.agenda.len
    }

    /// The plies to a win that starts with a four on `square`. Most tries end here, without a call.
    #[inline(always)]
    fn attack<R: Rules>(
        &mut self,
        simd: impl Simd,
        lines: &mut Lines<R>,
        square: Square,
        max_plies: i32,
    ) -> Option<i32> {
        let cross = lines.cross(square, self.attacker);
        let four = Four::of(&cross)?;
        let may_trap = R::RENJU && self.attacker == Colour::White;
        if four != Four::Unstoppable && max_plies < 5 && !may_trap {
            return None;
        }
        self.play_four(simd, lines, square, (four, cross), max_plies)
    }

    fn play_four<R: Rules>(
        &mut self,
        simd: impl Simd,
        lines: &mut Lines<R>,
        square: Square,
        made: (Four, Cross),
        max_plies: i32,
    ) -> Option<i32> {
        simd.run(
            #[inline(always)]
            || self.play_four_inline(simd, lines, square, made, max_plies),
        )
    }

    #[inline(always)]
    fn play_four_inline<R: Rules>(
        &mut self,
        simd: impl Simd,
        lines: &mut Lines<R>,
        square: Square,
        (four, cross): (Four, Cross),
        max_plies: i32,
    ) -> Option<i32> {
        if lines.is_forbidden(square, self.attacker, &cross) {
            return None;
        }
        let plies = match four {
            Four::Unstoppable => 3,
            Four::Along(direction) => {
                let mut longest = Some(0);
                lines.toggle(square, self.attacker);
                for block in square.along(direction, lines.defence_cells(&cross, direction)) {
                    let Some(so_far) = longest else { break };
                    let plies = self.block(simd, lines, square, block, max_plies);
                    longest = plies.map(|plies| plies.max(so_far));
                }
                lines.toggle(square, self.attacker);
                longest?
            }
        };
        if !self.wants_zone {
            return Some(plies);
        }
        self.zone.insert(square);
        for direction in 0..DIRECTIONS {
            self.zone.extend(square.along(direction, lines.defence_cells(&cross, direction)));
            // In caro a stone anywhere on a four's line can give it another answer.
            if R::CARO && four == Four::Along(direction) {
                self.zone.extend(square.along(direction, lines.four_cells(&cross, direction)));
            }
        }
        self.fragile |= R::RENJU
            && self.attacker == Colour::Black
            && foul_risk(cross.classes) != FoulRisk::None;
        Some(plies)
    }

    /// The plies to a win, counted from the four on `attack`, when the defender answers on `block`.
    #[inline(always)]
    fn block<R: Rules>(
        &mut self,
        simd: impl Simd,
        lines: &mut Lines<R>,
        attack: Square,
        block: Square,
        max_plies: i32,
    ) -> Option<i32> {
        let defender = !self.attacker;
        let cross = lines.cross(block, defender);
        if lines.is_forbidden(block, defender, &cross) {
            if self.wants_zone {
                match lines.legalising_cells(block, &cross) {
                    Some(cells) => self.zone = self.zone | cells,
                    None => self.fragile = true,
                }
            }
            return Some(3);
        }
        let counter = Four::of(&cross);
        if counter == Some(Four::Unstoppable) || max_plies < 5 || self.steps_left == 0 {
            return None;
        }
        self.steps_left -= 1;

        lines.toggle(block, defender);
        let (known, first) = (self.known.len, self.agenda.len);
        self.list_next_fours(lines, attack);
        if let Some(Four::Along(direction)) = counter {
            self.agenda.len = first;
            block
                .along(direction, lines.defence_cells(&cross, direction))
                .for_each(|answer| self.agenda.push(answer));
        }
        let mut win = self.first_win(simd, lines, first, 3);
        if win.is_none() && max_plies >= 7 {
            win = self.first_win(simd, lines, first, max_plies - 2);
        }
        (self.known.len, self.agenda.len) = (known, first);
        lines.toggle(block, defender);

        let plies = win? + 2;
        // A stone placed beforehand may turn this block into a four.
        if self.wants_zone {
            for direction in 0..DIRECTIONS {
                self.zone.extend(block.along(direction, lines.four_cells(&cross, direction)));
            }
            if let Some(wide_zone) = &mut self.wide_zone {
                add_lines_of_twos(wide_zone, lines, block, &cross);
            }
        }
        Some(plies)
    }

    /// The plies of the first win among the agenda's fours from `first` on.
    #[inline(always)]
    fn first_win<R: Rules>(
        &mut self,
        simd: impl Simd,
        lines: &mut Lines<R>,
        first: usize,
        max_plies: i32,
    ) -> Option<i32> {
        for index in first..self.agenda.len {
            if let Some(plies) = self.attack(simd, lines, self.agenda.squares[index], max_plies) {
                return Some(plies);
            }
        }
        None
    }

    /// The fours that `attack` created, and the older ones that it supports.
    #[inline(always)]
    fn list_next_fours<R: Rules>(&mut self, lines: &Lines<R>, attack: Square) {
        let cross = lines.cross(attack, self.attacker);
        let older = self.known.len;
        for direction in 0..DIRECTIONS {
            for square in attack.along(direction, lines.four_cells(&cross, direction)) {
                self.known.push(square);
                self.agenda.push(square);
            }
        }
        // On a line with a three or better, the supported fours are among those just listed.
        let mut supports = 0;
        for (direction, class) in cross.classes.iter().enumerate() {
            supports |=
                u8::from((Class::ClosedTwo..Class::ClosedThree).contains(class)) << direction;
        }
        for &square in &self.known.squares[..older] {
            if attack.direction_bit(square) & supports != 0 && lines.is_empty(square) {
                self.agenda.push(square);
            }
        }
    }
}

/// Two stones placed beforehand may turn a block into a four on any line where it makes a two.
#[cold]
fn add_lines_of_twos(
    zone: &mut SquareSet,
    lines: &Lines<impl Rules>,
    block: Square,
    cross: &Cross,
) {
    for direction in (0..DIRECTIONS).filter(|&line| cross.classes[line] >= Class::ClosedTwo) {
        zone.extend(block.along(direction, lines.gaps(cross, direction)));
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Four {
    Along(usize),
    Unstoppable,
}

impl Four {
    #[inline(always)]
    pub fn of(cross: &Cross) -> Option<Four> {
        // A plain four sets its direction's bit; a better one sets a second bit as well.
        let mut bits = 0_u32;
        for (direction, &class) in cross.classes.iter().enumerate() {
            bits |= u32::from(class >= Class::Four) << direction
                | u32::from(class > Class::Four) << DIRECTIONS;
        }
        match bits {
            0 => None,
            _ if bits.is_power_of_two() => Some(Four::Along(bits.trailing_zeros() as usize)),
            _ => Some(Four::Unstoppable),
        }
    }
}
