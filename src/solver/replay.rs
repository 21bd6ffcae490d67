//! Plays a suggested win against every defence, and so turns it into a proof.
//!
//! The winner's moves come from hints or from the engine, and nothing rests on their being right. The
//! proof rests on `board` and `tactics` alone, which list the defences and find the wins by fours.

use super::hints::Hints;
use crate::board::{Board, MAX_PLY, Rules, Square, SquareSet, Threat, stone_key};
use crate::engine::{Engine, SearchInfo};
use crate::eval::Evaluator;
use crate::game::{Position, Stone};
use crate::simd::Scalar;
use crate::tactics::{Effort, Vcf, answers_to_four, defences, evident_win};

const PROVEN_SLOTS: usize = 1 << 16;

/// What one thread keeps from proof to proof.
pub struct Memory {
    pub engine: Engine,
    pub vcf: Vcf,
    hints: Hints,
    /// The hashes of positions that are proven to be won, each with its plies to the five.
    proven: Vec<(u64, u32)>,
}

impl Memory {
    pub fn new(engine: Engine) -> Memory {
        Memory { engine, vcf: Vcf::new(), hints: Hints::new(), proven: vec![(0, 0); PROVEN_SLOTS] }
    }

    pub fn clear(&mut self) {
        self.engine.new_game();
        self.hints.clear();
        self.proven.fill((0, 0));
    }
}

/// The defender's moves that need an answer of their own.
pub struct Replies {
    pub squares: SquareSet,
    /// Every other move, and a pass, loses within this many plies. It is `None` if the attacker
    /// threatens no win by fours, and then `squares` holds every legal move.
    pub others_lose_within: Option<u32>,
}

impl Replies {
    /// `None` if the side to move has a five to make, or the board is full.
    pub fn of<R: Rules>(board: &mut Board<R, Scalar>, vcf: &mut Vcf) -> Option<Replies> {
        let defender = board.to_move();
        if board.threats(defender).has(Threat::Five) || board.empty().len() == 0 {
            return None;
        }
        let (squares, others_lose_within) = if board.threats(!defender).has(Threat::Five) {
            (answers_to_four(board), Some(2))
        } else if let Some(defences) = defences(board, vcf) {
            (defences.squares, Some(defences.plies as u32))
        } else {
            (*board.empty(), None)
        };
        Some(Replies { squares: board.allowed(squares), others_lose_within })
    }
}

/// Searches a position with the given engine. It gives `None` once no more searches are allowed.
pub type Search<'a> = &'a mut dyn FnMut(&mut Engine, &Position) -> Option<SearchInfo>;

/// Where the attacker's moves may come from.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Source {
    HintsOnly,
    Engine,
}

pub struct Replay<'a, 'b, R> {
    board: Board<'a, R, Scalar>,
    /// It is kept level with the board, for the engine's sake.
    position: Position,
    evaluator: &'a Evaluator,
    memory: &'a mut Memory,
    search: Search<'b>,
    /// How many more of the attacker's turns may be visited.
    pub steps_left: u64,
}

impl<'a, 'b, R: Rules> Replay<'a, 'b, R> {
    pub fn new(
        position: &Position,
        evaluator: &'a Evaluator,
        memory: &'a mut Memory,
        search: Search<'b>,
        steps_left: u64,
    ) -> Replay<'a, 'b, R> {
        let board = Board::new(position, evaluator.tallies(), Scalar);
        Replay { board, position: position.clone(), evaluator, memory, search, steps_left }
    }

    /// The most plies that the side to move needs for a five, if that can be proved. `first` is the
    /// engine's move here, if it has found a win.
    pub fn prove(&mut self, first: Option<Square>) -> Option<u32> {
        // The defender's stones are left out of the key, so that all replies share their hints.
        let own = Stone::Live(self.board.to_move());
        let stones = self.position.stones().iter().filter(|&&(_, stone)| stone == own);
        let key = stones.fold(0, |key, &(cell, _)| key ^ stone_key(Square::from_cell(cell), own));
        match first {
            Some(square) => self.try_move(square, key, Source::Engine),
            None => self.attack(key, Source::HintsOnly),
        }
    }

    /// The attacker is to move. `key` names the position among the hints.
    fn attack(&mut self, key: u64, source: Source) -> Option<u32> {
        let attacker = self.board.to_move();
        let (own, enemy) = (self.board.threats(attacker), self.board.threats(!attacker));
        if own.has(Threat::Five) {
            return Some(1);
        }
        self.steps_left = self.steps_left.checked_sub(1)?;
        if self.board.ply() + 2 >= MAX_PLY {
            return None;
        }
        let faces_four = enemy.has(Threat::Five);
        if let Some(plies) = evident_win(own, enemy).filter(|_| !faces_four) {
            return Some(plies as u32);
        }
        let hash = self.board.hash();
        let slot = hash as usize % PROVEN_SLOTS;
        if let (known, plies @ 1..) = self.memory.proven[slot]
            && known == hash
        {
            return Some(plies);
        }
        let plies = if faces_four { self.block(key, source) } else { self.choose(key, source) }?;
        self.memory.proven[slot] = (hash, plies);
        Some(plies)
    }

    /// A four and its block are left out of the key, since the attack usually goes on as before.
    fn block(&mut self, key: u64, source: Source) -> Option<u32> {
        let blocks = self.board.allowed(answers_to_four(&self.board));
        blocks.iter().find_map(|square| self.after(square, |next| next.defend(key, source)))
    }

    fn choose(&mut self, key: u64, source: Source) -> Option<u32> {
        let by_fours = |replay: &mut Self, effort| {
            replay.memory.vcf.find_win(&mut replay.board, i32::MAX, effort)
        };
        if let Some((_, plies)) = by_fours(self, Effort::Quick) {
            return Some(plies as u32);
        }
        if source == Source::HintsOnly {
            return self.try_hints(key);
        }
        let known = self.memory.engine.known_win(self.board.hash());
        let known = known.or_else(|| Some(by_fours(self, Effort::Thorough)?.0));
        let plies = known.and_then(|square| self.try_move(square, key, source));
        plies.or_else(|| self.try_hints(key)).or_else(|| {
            let line = (self.search)(&mut self.memory.engine, &self.position)?;
            let square = Square::from_cell(line.pv[0]);
            let is_new_win = line.score.is_win() && Some(square) != known;
            is_new_win.then(|| self.try_move(square, key, source))?
        })
    }

    fn try_hints(&mut self, key: u64) -> Option<u32> {
        let mut hints = self.memory.hints.moves(key);
        hints.find_map(|square| self.try_move(square, key, Source::HintsOnly))
    }

    fn try_move(&mut self, square: Square, key: u64, source: Source) -> Option<u32> {
        if !self.board.empty().contains(square) || self.board.is_forbidden(square) {
            return None;
        }
        let attacker = self.board.to_move();
        if self.board.shape(square, attacker).at_least(Threat::Five) {
            return Some(1);
        }
        let next_key = key ^ stone_key(square, Stone::Live(attacker));
        let plies = self.after(square, |next| next.defend(next_key, source))?;
        self.memory.hints.add(key, square);
        Some(plies)
    }

    /// The defender is to move.
    fn defend(&mut self, key: u64, source: Source) -> Option<u32> {
        let defender = self.board.to_move();
        let Replies { squares, others_lose_within } =
            Replies::of(&mut self.board, &mut self.memory.vcf)?;
        let mut longest = match others_lose_within {
            Some(plies) => plies,
            None if R::RENJU => self.pass(key, source)? + 1,
            None => 0,
        };
        for square in squares.iter() {
            let is_four = self.board.shape(square, defender).at_least(Threat::Four);
            let shapes_the_win = others_lose_within.is_some() && !is_four;
            let key =
                key ^ if shapes_the_win { stone_key(square, Stone::Live(defender)) } else { 0 };
            longest = longest.max(self.after(square, |next| next.attack(key, source))?);
        }
        Some(longest)
    }

    /// Renju lets the defender pass. The board cannot, so the rest is played on a new one.
    fn pass(&mut self, key: u64, source: Source) -> Option<u32> {
        let (position, steps) = (self.position.after_pass(), self.steps_left);
        let mut rest = Replay::<R>::new(&position, self.evaluator, self.memory, self.search, steps);
        let plies = rest.attack(key, source);
        self.steps_left = rest.steps_left;
        plies
    }

    /// The plies that `then` finds after a move on `square`, with that move counted.
    fn after(
        &mut self,
        square: Square,
        then: impl FnOnce(&mut Self) -> Option<u32>,
    ) -> Option<u32> {
        self.board.make(square);
        self.position.play(square.cell()).expect("the board plays on empty cells");
        let plies = then(self);
        self.position.take_back();
        self.board.undo();
        Some(plies? + 1)
    }
}
