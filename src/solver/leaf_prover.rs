//! Proves the wins at the leaves of a large proof: those that a short search can find.
//!
//! It first replays the wins of similar positions, which answers most replies with no search.

use std::cmp::Reverse;
use std::sync::Arc;

use super::replay::{Memory, Replay, Replies};
use super::until_won::UntilWon;
use crate::board::{Board, Square, with_rules};
use crate::engine::{Engine, Limits, RootMoves, SearchInfo};
use crate::eval::Evaluator;
use crate::game::{Cell, Position};
use crate::simd::Scalar;

const TABLE_BYTES: usize = 32 << 20;
/// The most turns that a replay of hints may visit. One that needs more is seldom on its way to a proof.
const REPLAY_STEPS: u64 = 4000;
/// Where the engine's table lacks a move of a win that it has announced, a search gets this many nodes.
const NODES_TO_RECALL: u64 = 20_000;
/// Each such search counts as at least this many nodes, for the cost of starting it.
const SEARCH_OVERHEAD: u64 = 100;

pub type ShouldStop<'a> = &'a (dyn Fn() -> bool + Sync);

pub struct LeafProver<'a> {
    evaluator: Arc<Evaluator>,
    memory: Memory,
    should_stop: ShouldStop<'a>,
}

/// The defender's moves that need an answer of their own, the farthest from the stones first.
pub struct Defences {
    pub cells: Vec<Cell>,
    /// Every other move, and a pass, loses within this many plies. It is `None` if the attacker
    /// threatens no win by fours, and then `cells` holds every legal move, up to symmetry.
    pub others_lose_within: Option<u32>,
}

/// The most plies to the five. If there is no proof, the search's best line, unless no move is legal.
pub type Attempt = Result<u32, Option<SearchInfo>>;

impl<'a> LeafProver<'a> {
    /// It serves the rule of `evaluator`, on one size of board.
    pub fn new(evaluator: &Arc<Evaluator>, should_stop: ShouldStop<'a>) -> LeafProver<'a> {
        let mut engine = Engine::with_evaluator(evaluator);
        engine.set_keeps_table(true);
        engine.set_fixed_table(TABLE_BYTES);
        LeafProver { evaluator: Arc::clone(evaluator), memory: Memory::new(engine), should_stop }
    }

    /// Forgets everything, so that what follows goes as it would in a new prover.
    pub fn reset(&mut self) {
        self.memory.clear();
    }

    /// Forgets the searches but keeps the hints. The nodes that a win then takes show how hard it is.
    pub fn forget_searches(&mut self) {
        self.memory.engine.new_game();
    }

    /// `None` if the side to move has a five to make, or the board is full.
    pub fn defences(&mut self, position: &Position) -> Option<Defences> {
        let Replies { squares, others_lose_within } = with_rules!(position.rule, R => {
            let mut board = Board::<R, _>::new(position, self.evaluator.tallies(), Scalar);
            Replies::of(&mut board, &mut self.memory.vcf)?
        });
        let mut cells = position.without_twins(squares.iter().map(Square::cell));
        // In this order, each reply's win is much like that of the one before.
        cells.sort_by_cached_key(|&cell| {
            let distances = position.stones().iter().map(|&(stone, _)| cell.distance(stone));
            Reverse((distances.clone().min(), distances.map(usize::from).sum::<usize>()))
        });
        Some(Defences { cells, others_lose_within })
    }

    /// Tries to prove a win for the side to move: by hints, and then by a search of at most `nodes`.
    pub fn prove(&mut self, position: &Position, nodes: u64) -> Attempt {
        if let Some(plies) = self.prove_by_hints(position) {
            return Ok(plies);
        }
        let line = self.search(position, nodes, &[]).ok_or(None)?;
        self.prove_line(position, &line).ok_or(Some(line))
    }

    pub fn prove_by_hints(&mut self, position: &Position) -> Option<u32> {
        with_rules!(position.rule, R => {
            let (memory, no_search) = (&mut self.memory, &mut |_: &mut Engine, _: &Position| None);
            Replay::<R>::new(position, &self.evaluator, memory, no_search, REPLAY_STEPS).prove(None)
        })
    }

    /// The best line that begins with none of `banned`. The search ends as soon as it finds a win.
    pub fn search(
        &mut self,
        position: &Position,
        nodes: u64,
        banned: &[Cell],
    ) -> Option<SearchInfo> {
        search(&mut self.memory.engine, position, nodes, banned, self.should_stop)
    }

    /// Proves the win that the last search announced, if it did.
    pub fn prove_line(&mut self, position: &Position, line: &SearchInfo) -> Option<u32> {
        let first = line.score.is_win().then(|| Square::from_cell(line.pv[0]))?;
        let (should_stop, mut nodes_left) = (self.should_stop, line.nodes + NODES_TO_RECALL);
        let recall = &mut |engine: &mut Engine, position: &Position| {
            nodes_left = nodes_left.checked_sub(SEARCH_OVERHEAD)?;
            let line = search(engine, position, nodes_left.min(NODES_TO_RECALL), &[], should_stop)?;
            nodes_left = nodes_left.saturating_sub(line.nodes);
            Some(line)
        };
        // The search visited every position of its win, so the proof is hardly larger than that was.
        let steps = 2 * line.nodes + REPLAY_STEPS;
        with_rules!(position.rule, R => {
            Replay::<R>::new(position, &self.evaluator, &mut self.memory, recall, steps).prove(Some(first))
        })
    }
}

fn search(
    engine: &mut Engine,
    position: &Position,
    nodes: u64,
    banned: &[Cell],
    should_stop: ShouldStop,
) -> Option<SearchInfo> {
    let root_moves = RootMoves::BEST_MOVE.excluding(banned.iter().copied());
    let mut listener = UntilWon::new(should_stop);
    // On a nearly full board, deeper iterations would only spend the nodes on the same tree again.
    let empty = position.size().area() - position.stones().len();
    let limits = Limits::nodes(nodes.max(1)).with_depth(empty as u32);
    engine.search_lines(position, limits, &root_moves, &mut listener).pop()
}
