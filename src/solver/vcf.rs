//! The whole search for a win by fours, and the replay of one against an extra defending stone.
//!
//! A four on no line with the one before is a jump. Wins seldom need many, so the search allows
//! none, then a few, and at last any number.

use std::rc::Rc;

use super::plan::Plan;
use crate::board::{
    Board, Class, Cross, DIRECTIONS, Lines, Rules, Square, SquareSet, Threat, hash_key, stone_key,
};
use crate::game::{Colour, Stone};
use crate::simd::Scalar;
use crate::tactics::{Four, answers_to_four};

const ANY: u32 = u32::MAX;
const JUMPS: [u32; 4] = [0, 1, 2, ANY];
const FAILURE_SLOTS: usize = 1 << 20;
const SHORTENING_STEPS: u64 = 10_000;

pub enum Finding {
    Win(Rc<Plan>),
    NoWin,
    Unfinished,
}

pub struct VcfSearch<'a> {
    attacker: Colour,
    should_stop: &'a dyn Fn() -> bool,
    pub is_stopped: bool,
    /// Keys of turns that are known to fail.
    failures: Vec<u64>,
    /// The fours to try at every level of the current line, each with its promise.
    agenda: Vec<(u8, Square)>,
    steps: u64,
    last_step: u64,
    /// How often a four was left untried. A failure is final only if this did not change.
    cuts: u64,
}

/// The attacker to move.
#[derive(Clone, Copy)]
struct Turn {
    hash: u64,
    /// It holds every square that makes a four, and may hold others too.
    known: SquareSet,
    last: Square,
    jumps_left: u32,
    fours_left: u32,
}

fn less_one(allowance: u32) -> u32 {
    if allowance == ANY { ANY } else { allowance - 1 }
}

/// Places a defending stone, calls `then`, and removes the stone. If the stone makes a four, `then`
/// is given the cells that answer it. The result is false if nothing answers it, and true if the
/// stone is forbidden.
#[inline(always)]
fn defend<R: Rules>(
    lines: &mut Lines<R>,
    defender: Colour,
    square: Square,
    then: impl FnOnce(&mut Lines<R>, Option<&SquareSet>) -> bool,
) -> bool {
    let cross = lines.cross(square, defender);
    if lines.is_forbidden(square, defender, &cross) {
        return true;
    }
    let answers = match Four::of(&cross) {
        None => None,
        Some(Four::Along(direction)) => {
            Some(square.along(direction, lines.defence_cells(&cross, direction)).collect())
        }
        Some(Four::Unstoppable) => return false,
    };
    lines.toggle(square, defender);
    let wins = then(lines, answers.as_ref());
    lines.toggle(square, defender);
    wins
}

/// Whether `square` is an allowed four, and `then` holds after each allowed block.
#[inline(always)]
fn attack<R: Rules>(
    lines: &mut Lines<R>,
    attacker: Colour,
    square: Square,
    mut then: impl FnMut(&mut Lines<R>, Square, Option<&SquareSet>) -> bool,
) -> bool {
    let cross = lines.cross(square, attacker);
    match Four::of(&cross).filter(|_| !lines.is_forbidden(square, attacker, &cross)) {
        None => false,
        Some(Four::Unstoppable) => true,
        Some(Four::Along(direction)) => {
            lines.toggle(square, attacker);
            let wins =
                square.along(direction, lines.defence_cells(&cross, direction)).all(|block| {
                    defend(lines, !attacker, block, |lines, answers| then(lines, block, answers))
                });
            lines.toggle(square, attacker);
            wins
        }
    }
}

impl<'a> VcfSearch<'a> {
    pub fn new(attacker: Colour, should_stop: &'a dyn Fn() -> bool) -> VcfSearch<'a> {
        VcfSearch {
            attacker,
            should_stop,
            is_stopped: false,
            failures: vec![0; FAILURE_SLOTS],
            agenda: Vec::new(),
            steps: 0,
            last_step: 0,
            cuts: 0,
        }
    }

    /// Searches as if the attacker were to move, even if it is the defender's turn. The defender,
    /// if to move, must have no four.
    pub fn search<R: Rules>(&mut self, board: &mut Board<R, Scalar>, steps: u64) -> Finding {
        self.search_within(board, steps, ANY)
    }

    /// A shorter win, if one turns up soon.
    pub fn shorten<R: Rules>(
        &mut self,
        board: &mut Board<R, Scalar>,
        mut plan: Rc<Plan>,
    ) -> Rc<Plan> {
        while plan.length > 0
            && let Finding::Win(shorter) =
                self.search_within(board, SHORTENING_STEPS, plan.length - 1)
        {
            plan = shorter;
        }
        plan
    }

    /// Whether `plan` still wins after the defender plays `square`, or that move is forbidden.
    pub fn survives<R: Rules>(&self, lines: &mut Lines<R>, plan: &Plan, square: Square) -> bool {
        defend(lines, !self.attacker, square, |lines, answers| self.replay(lines, plan, answers))
    }

    fn replay<R: Rules>(
        &self,
        lines: &mut Lines<R>,
        plan: &Plan,
        answers: Option<&SquareSet>,
    ) -> bool {
        lines.is_empty(plan.attack)
            && answers.is_none_or(|answers| answers.contains(plan.attack))
            && attack(lines, self.attacker, plan.attack, |lines, block, answers| {
                plan.against(block).is_some_and(|next| self.replay(lines, next, answers))
            })
    }

    fn search_within<R: Rules>(
        &mut self,
        board: &mut Board<R, Scalar>,
        steps: u64,
        fours_left: u32,
    ) -> Finding {
        self.last_step = self.steps.saturating_add(steps);
        self.take_step();
        if let Some(five) = board
            .threats(self.attacker)
            .has(Threat::Five)
            .then(|| board.squares(self.attacker, Threat::Five))
        {
            let five = five.iter().next().expect("the tally counted one");
            return Finding::Win(Plan::new(five, Vec::new(), None));
        }
        if !board.threats(self.attacker).at_least(Threat::Four) {
            return Finding::NoWin;
        }
        let answers =
            board.threats(!self.attacker).has(Threat::Five).then(|| answers_to_four(board));
        let (hash, known) = (board.hash(), board.squares(self.attacker, Threat::Four));
        for jumps_left in JUMPS {
            let (turn, cuts) =
                (Turn { hash, known, last: Square::NONE, jumps_left, fours_left }, self.cuts);
            match self.win(&mut board.lines, turn, answers.as_ref()) {
                Some(plan) => return Finding::Win(plan),
                None if self.cuts == cuts => return Finding::NoWin,
                None => {}
            }
        }
        Finding::Unfinished
    }

    fn take_step(&mut self) {
        self.steps += 1;
        if self.steps % 256 == 1 {
            self.is_stopped |= (self.should_stop)();
        }
    }

    fn is_exhausted(&self) -> bool {
        self.steps > self.last_step || self.is_stopped
    }

    fn failure(&mut self, key: u64) -> &mut u64 {
        &mut self.failures[key as usize % FAILURE_SLOTS]
    }

    fn win<R: Rules>(
        &mut self,
        lines: &mut Lines<R>,
        mut turn: Turn,
        answers: Option<&SquareSet>,
    ) -> Option<Rc<Plan>> {
        self.take_step();
        let first = self.agenda.len();
        let at_once = self.list_fours(lines, &mut turn, answers);
        let fours = first..self.agenda.len();
        let plan = match at_once {
            Some(square) => Some(Plan::new(square, Vec::new(), None)),
            None if fours.is_empty() => None,
            None => self.try_fours(lines, &turn, fours, answers.is_some()),
        };
        self.agenda.truncate(first);
        plan
    }

    /// Fills the agenda, or returns a four that has no answer.
    fn list_fours<R: Rules>(
        &mut self,
        lines: &mut Lines<R>,
        turn: &mut Turn,
        answers: Option<&SquareSet>,
    ) -> Option<Square> {
        let may_trap = R::RENJU && self.attacker == Colour::White;
        for square in answers.map_or(turn.known, |answers| *answers & turn.known).iter() {
            let cross = lines.cross(square, self.attacker);
            match Four::of(&cross).filter(|_| lines.is_empty(square)) {
                Some(four) => {
                    let may_win = may_trap || four == Four::Unstoppable;
                    if may_win && attack(lines, self.attacker, square, |_, _, _| false) {
                        return Some(square);
                    }
                    let support = cross
                        .classes
                        .map(|class| (class as u8).saturating_sub(Class::WidestOne as u8));
                    let follows = turn.last.direction_bit(square) != 0;
                    self.agenda.push((support.iter().sum::<u8>() + 64 * u8::from(follows), square));
                }
                // A block may yet leave just one of its two fours.
                None if cross.classes.contains(&Class::Foul) && lines.is_empty(square) => {}
                None => turn.known.remove(square),
            }
        }
        None
    }

    fn try_fours<R: Rules>(
        &mut self,
        lines: &mut Lines<R>,
        turn: &Turn,
        fours: std::ops::Range<usize>,
        is_forced: bool,
    ) -> Option<Rc<Plan>> {
        if *self.failure(turn.hash) == turn.hash {
            return None;
        }
        let allowance = [turn.jumps_left, turn.fours_left].map(|left| left.min(1023) as usize);
        let limited_key = turn.hash
            ^ hash_key(1 << 30 | turn.last.index() << 20 | allowance[0] << 10 | allowance[1]);
        if turn.fours_left == 0 || self.is_exhausted() || *self.failure(limited_key) == limited_key
        {
            self.cuts += 1;
            return None;
        }
        let cuts = self.cuts;
        self.agenda[fours.clone()]
            .sort_unstable_by_key(|&(promise, square)| (!promise, square.index()));
        for index in fours {
            let square = self.agenda[index].1;
            let jumps =
                !is_forced && turn.last != Square::NONE && turn.last.direction_bit(square) == 0;
            if jumps && turn.jumps_left == 0 {
                self.cuts += 1;
                break;
            }
            let next = Turn {
                hash: turn.hash ^ stone_key(square, Stone::Live(self.attacker)),
                known: turn.known
                    | self.fours_made(lines, square, &lines.cross(square, self.attacker)),
                last: square,
                jumps_left: if jumps { less_one(turn.jumps_left) } else { turn.jumps_left },
                fours_left: less_one(turn.fours_left),
            };
            let mut replies = Vec::new();
            let wins = attack(lines, self.attacker, square, |lines, block, answers| {
                let hash = next.hash ^ stone_key(block, Stone::Live(!self.attacker));
                let plan = self.win(lines, Turn { hash, ..next }, answers);
                plan.map(|plan| replies.push((block, plan))).is_some()
            });
            if wins {
                return Some(Plan::new(square, replies, None));
            }
        }
        if !self.is_exhausted() {
            let key = if self.cuts == cuts { turn.hash } else { limited_key };
            *self.failure(key) = key;
        }
        None
    }

    /// Holds every square that would make a four together with a stone on `square`.
    fn fours_made<R: Rules>(&self, lines: &Lines<R>, square: Square, cross: &Cross) -> SquareSet {
        let mut made = SquareSet::default();
        for direction in 0..DIRECTIONS {
            made.extend(square.along(direction, lines.four_cells(cross, direction)));
            // Two fours on one line are a foul, so `four_cells` leaves them out. A later block may
            // leave just one of them.
            if R::RENJU && self.attacker == Colour::Black && lines.own_stones(cross, direction) >= 3
            {
                made.extend(
                    square.along(direction, (-4..=4).collect()).filter(|&gap| lines.is_empty(gap)),
                );
            }
        }
        made
    }
}
