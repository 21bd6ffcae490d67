//! A full-width search for a win within a given number of plies.
//!
//! The main search proves a win and bounds its length, but it prunes quiet moves and takes the first
//! win by fours that it finds. This search does neither, so it finds the shortest win. Its cost grows
//! some fiftyfold with each move of the winner, which limits it to short wins.

use std::cmp::Reverse;

use crate::board::{Board, Rules, Square, SquareSet, Threat};
use crate::eval::{Evaluator, ThreatState};
use crate::game::Position;
use crate::simd::Scalar;
use crate::tactics::{Vcf, answers_to_four, defences, evident_win};

/// The cache takes a megabyte.
const CACHE_SLOTS: usize = 1 << 16;

/// Called for each move that is made. It returns `None` to stop the search, which then does the same.
pub type CountNode<'a> = &'a mut dyn FnMut() -> Option<()>;

/// Behind this trait, the caller is compiled once for all rules.
pub trait MateSearch {
    /// The root's legal moves, the likeliest first.
    fn root_moves(&mut self) -> Vec<Square>;

    /// The result of `first`, if it wins within an odd number of `plies` or loses within an even
    /// number. Both count `first` itself.
    fn mate(&mut self, first: Square, plies: i32, count: CountNode) -> Option<Option<Mate>>;
}

pub struct Mate {
    /// The plies to the five under best play.
    pub plies: i32,
    /// That play, unless the search was stopped on the way.
    pub line: Vec<Square>,
}

/// What is known of a position with the attacker to move.
#[derive(Clone, Copy, Default)]
struct Known {
    hash: u64,
    no_win_within: u8,
    wins_within: Option<u8>,
}

pub struct FullWidth<'a, R> {
    board: Board<'a, R, Scalar>,
    evaluator: &'a Evaluator,
    vcf: Vcf,
    cache: Vec<Known>,
}

impl<'a, R: Rules> FullWidth<'a, R> {
    pub fn new(position: &Position, evaluator: &'a Evaluator) -> FullWidth<'a, R> {
        let board = Board::new(position, evaluator.tallies(), Scalar);
        let cache = vec![Known::default(); CACHE_SLOTS];
        FullWidth { board, evaluator, vcf: Vcf::new(), cache }
    }

    fn makes_five(&self, square: Square) -> bool {
        self.board.shape(square, self.board.to_move()).at_least(Threat::Five)
    }

    /// The allowed ones of `squares`, the likeliest first.
    fn ordered(&mut self, squares: SquareSet) -> Vec<Square> {
        let mut moves = Vec::from_iter(self.board.allowed(squares).iter());
        let threat_state = ThreatState::new(self.board.threats(!self.board.to_move()), false);
        let scorer = self.evaluator.move_scorer(&self.board, threat_state);
        moves.sort_by_cached_key(|&square| Reverse(scorer.score(square)));
        moves
    }

    /// Whether the move wins within an odd number of `plies`, or loses within an even number.
    fn decides(&mut self, square: Square, plies: i32, count: CountNode) -> Option<bool> {
        let is_attacker = plies % 2 == 1;
        if self.makes_five(square) || plies == 1 {
            return Some(is_attacker && self.makes_five(square));
        }
        count()?;
        self.board.make(square);
        let verdict = match is_attacker {
            true => self.loses(plies - 1, count),
            false => self.wins(plies - 1, count),
        };
        self.board.undo();
        verdict
    }

    /// The first of `squares` for which `decides` gives `wanted`.
    fn find(
        &mut self,
        squares: SquareSet,
        plies: i32,
        wanted: bool,
        count: CountNode,
    ) -> Option<Option<Square>> {
        for square in self.ordered(squares) {
            if self.decides(square, plies, count)? == wanted {
                return Some(Some(square));
            }
        }
        Some(None)
    }

    /// The moves that could begin a win within `plies`.
    fn attacks(&self, plies: i32) -> SquareSet {
        let (board, colour) = (&self.board, self.board.to_move());
        match plies {
            _ if board.threats(colour).has(Threat::Five) => board.squares(colour, Threat::Five),
            _ if board.threats(!colour).has(Threat::Five) => answers_to_four(board),
            ..=3 => board.squares(colour, Threat::Four),
            // The move must prepare a four of its own, or spoil one that would delay the win.
            5 => board.squares(colour, Threat::ClosedThree) | board.squares(!colour, Threat::Four),
            _ => board.candidates(),
        }
    }

    /// Whether the side to move makes five within an odd number of `plies`.
    fn wins(&mut self, plies: i32, count: CountNode) -> Option<bool> {
        let colour = self.board.to_move();
        let (own, enemy) = (self.board.threats(colour), self.board.threats(!colour));
        if own.has(Threat::Five) || plies == 1 {
            return Some(own.has(Threat::Five));
        }
        if !enemy.has(Threat::Five) && evident_win(own, enemy).is_some_and(|within| within <= plies)
        {
            return Some(true);
        }
        let hash = self.board.hash();
        let slot = hash as usize % CACHE_SLOTS;
        let mut known = if self.cache[slot].hash == hash {
            self.cache[slot]
        } else {
            Known { hash, ..Known::default() }
        };
        if plies <= known.no_win_within.into() {
            return Some(false);
        } else if known.wins_within.is_some_and(|within| plies >= within.into()) {
            return Some(true);
        }
        let wins = self.find(self.attacks(plies), plies, true, count)?.is_some();
        match wins {
            true => known.wins_within = Some(plies as u8),
            false => known.no_win_within = plies as u8,
        }
        // The shortest questions are quick to answer again, and would crowd the others out.
        if plies > 3 {
            self.cache[slot] = known;
        }
        Some(wins)
    }

    /// Whether every move of the side to move loses within an even number of `plies`.
    fn loses(&mut self, plies: i32, count: CountNode) -> Option<bool> {
        let colour = self.board.to_move();
        let (own, enemy) = (self.board.threats(colour), self.board.threats(!colour));
        if own.has(Threat::Five) || self.board.empty().len() == 0 {
            return Some(false);
        }
        let replies = if enemy.has(Threat::Five) {
            answers_to_four(&self.board)
        } else if plies == 2 || plies == 4 && !enemy.at_least(Threat::Four) {
            return Some(false);
        } else {
            match defences(&mut self.board, &mut self.vcf) {
                Some(defences) if defences.plies <= plies => defences.squares,
                _ => *self.board.empty(),
            }
        };
        // Nearly always one of the few sharp replies holds, which saves ordering the rest.
        let sharp = replies & self.board.contested(Threat::ClosedThree);
        Some(
            self.find(sharp, plies, false, count)?.is_none()
                && self.find(replies - sharp, plies, false, count)?.is_none(),
        )
    }

    /// The next move of a line that ends within `plies`, and the plies that it really takes. The winner
    /// takes the quickest win, and the loser the longest resistance.
    fn best_play(&mut self, plies: i32, count: CountNode) -> Option<Option<(Square, i32)>> {
        if plies % 2 == 1 {
            for within in (1..=plies).step_by(2) {
                if let Some(square) = self.find(self.attacks(within), within, true, count)? {
                    return Some(Some((square, within)));
                }
            }
            return Some(None);
        }
        let empty = *self.board.empty();
        for within in (1..plies / 2).rev().map(|moves| 2 * moves) {
            if let Some(square) = self.find(empty, within, false, count)? {
                return Some(Some((square, within + 2)));
            }
        }
        // Every move loses at once, and a person would still block.
        let blocks = self.board.squares(!self.board.to_move(), Threat::Five);
        Some(
            [blocks, empty]
                .into_iter()
                .find_map(|squares| Some((*self.ordered(squares).first()?, 2))),
        )
    }

    fn line(&mut self, first: Square, plies: i32, count: CountNode) -> Vec<Square> {
        let (mut line, mut next) = (Vec::new(), Some((first, plies)));
        while let Some((square, plies)) = next {
            line.push(square);
            if self.makes_five(square) {
                break;
            }
            self.board.make(square);
            next = self.best_play(plies - 1, count).flatten();
        }
        while self.board.ply() > 0 {
            self.board.undo();
        }
        line
    }
}

impl<R: Rules> MateSearch for FullWidth<'_, R> {
    fn root_moves(&mut self) -> Vec<Square> {
        self.ordered(*self.board.empty())
    }

    fn mate(&mut self, first: Square, plies: i32, count: CountNode) -> Option<Option<Mate>> {
        for plies in (2 - plies % 2..=plies).step_by(2) {
            if self.decides(first, plies, count)? {
                return Some(Some(Mate { plies, line: self.line(first, plies, count) }));
            }
        }
        Some(None)
    }
}
