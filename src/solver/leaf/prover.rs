//! The ways to prove a leaf, the cheapest first: a known win, its moves replayed, and a search.

use std::cmp::Reverse;
use std::sync::Arc;

use super::glance::Glance;
use super::hints::Hints;
use super::known_wins::{Defenders, KnownWins, remote_stones};
use super::recent::Recent;
pub use super::replay::ShouldStop;
use super::replay::{Allowance, Memory, Replay, Replies, Source};
use super::zone::Win;
use crate::board::{Board, Square, position_hash, with_rules};
use crate::engine::{Engine, SearchInfo};
use crate::eval::Evaluator;
use crate::game::{Cell, Position};
use crate::simd::{Backend, Scalar, with_simd};
use crate::tactics::Vcf;

/// A win by threats that a search finds within this many nodes is a leaf.
pub const LEAF_NODES: u64 = 10_000;
const TABLE_BYTES: usize = 32 << 20;
/// The most turns that a replay of hints may visit. One that needs more is seldom on its way to a proof.
const REPLAY_TURNS: u64 = 4000;
/// An announced win is no larger than its search, unless the search recalled parts of it from the table.
const TURNS_OF_A_RECALLED_WIN: u64 = 50_000;
/// Where the engine's table lacks a move of a win that it has announced, a search gets this many nodes.
const NODES_TO_RECALL: u64 = 20_000;

pub struct LeafProver<'a> {
    evaluator: Arc<Evaluator>,
    memory: Memory<'a>,
    /// The nodes with which a position, less a remote stone, has been searched in vain.
    failures: Recent<u64>,
    pub glance: Glance,
}

/// The defender's moves that need an answer of their own, the farthest from the stones first.
pub struct Defences {
    pub cells: Vec<Cell>,
    /// Every other move, and a pass, loses within this many plies. It is `None` if the attacker
    /// threatens no win by fours, and then `cells` holds every legal move, up to symmetry.
    pub others_lose_within: Option<u32>,
}

/// If there is no proof, the search's best line, unless no move is legal.
pub type Attempt = Result<Win, Option<SearchInfo>>;

impl<'a> LeafProver<'a> {
    /// It serves the rule of `evaluator`, on one size of board.
    pub fn new(evaluator: &Arc<Evaluator>, should_stop: ShouldStop<'a>) -> LeafProver<'a> {
        let mut engine = Engine::with_evaluator(evaluator);
        engine.set_keeps_table(true);
        engine.set_fixed_table(TABLE_BYTES);
        let (vcf, hints, wins) = (Vcf::new(), Hints::new(), KnownWins::new());
        let memory = Memory { engine, vcf, hints, wins, should_stop };
        LeafProver {
            evaluator: Arc::clone(evaluator),
            memory,
            failures: Recent::new(),
            glance: Glance::new(evaluator),
        }
    }

    /// Forgets everything, so that what follows goes as it would in a new prover.
    pub fn reset(&mut self) {
        self.memory.engine.new_game();
        self.memory.hints.clear();
        (self.memory.wins, self.failures) = (KnownWins::new(), Recent::new());
    }

    /// `None` if the side to move has a five to make, or the board is full.
    pub fn defences(&mut self, position: &Position) -> Option<Defences> {
        let Replies { squares, others } = with_rules!(position.rule, R => {
            let mut board = Board::<R, _>::new(position, self.evaluator.tallies(), Scalar);
            Replies::of(&mut board, &mut self.memory.vcf)?
        });
        let mut cells = position.without_twins(squares.iter().map(Square::cell));
        // In this order, each reply's win is much like that of the one before.
        cells.sort_by_cached_key(|&cell| {
            let distances = position.stones().iter().map(|&(stone, _)| cell.distance(stone));
            Reverse((distances.clone().min(), distances.map(usize::from).sum::<usize>()))
        });
        Some(Defences { cells, others_lose_within: others.map(|win| win.plies) })
    }

    /// Tries to prove a win for the side to move: by analogy, and then by a search of at most `nodes`.
    pub fn prove(&mut self, position: &Position, nodes: u64) -> Attempt {
        if let Some(win) = self.prove_by_analogy(position, nodes) {
            return Ok(win);
        }
        let line = self.search(position, nodes, &[]).ok_or(None)?;
        self.prove_line(position, &line).ok_or(Some(line))
    }

    /// Proves a win by those of similar positions. It may first spend `nodes` on this position without
    /// its remotest stone, whose win then serves wherever else that stone might stand.
    pub fn prove_by_analogy(&mut self, position: &Position, nodes: u64) -> Option<Win> {
        if let Ok(win) = self.memory.wins.find(position_hash(position), &Defenders::of(position)) {
            return Some(win);
        }
        if let Some(&remotest) = remote_stones(position).first() {
            let (simpler, nodes) = (without_stone(position, remotest), nodes.min(LEAF_NODES));
            let hash = position_hash(&simpler);
            let is_untried = self.failures.get(hash).is_none_or(|spent| spent < nodes);
            if is_untried && self.prove(&simpler, nodes).is_err() {
                self.failures.insert(hash, nodes);
            }
        }
        let unaided = Allowance { turns: REPLAY_TURNS, nodes: 0 };
        self.replay(position, Source::Hints, None, unaided)
    }

    /// As `Memory::search`, which the replays use too.
    pub fn search(
        &mut self,
        position: &Position,
        nodes: u64,
        banned: &[Cell],
    ) -> Option<SearchInfo> {
        self.memory.search(position, nodes, banned)
    }

    /// Proves the win that the last search announced, if it did.
    pub fn prove_line(&mut self, position: &Position, line: &SearchInfo) -> Option<Win> {
        let first = line.score.is_win().then(|| Square::from_cell(line.pv[0]))?;
        let (turns, nodes) =
            (2 * line.nodes + TURNS_OF_A_RECALLED_WIN, line.nodes + NODES_TO_RECALL);
        let allowance = Allowance { turns, nodes };
        self.replay(position, Source::Engine, Some(first), allowance)
    }

    fn replay(
        &mut self,
        position: &Position,
        source: Source,
        first: Option<Square>,
        allowance: Allowance,
    ) -> Option<Win> {
        let LeafProver { evaluator, memory, .. } = self;
        with_rules!(position.rule, R => with_simd!(Backend::fastest(), simd => {
            Replay::<R, _>::new(position, evaluator, memory, allowance, simd).prove(source, first)
        }))
    }
}

fn without_stone(position: &Position, left_out: Cell) -> Position {
    let mut rest = Position::new(position.rule, position.size());
    rest.to_move = position.to_move;
    for &(cell, stone) in position.stones().iter().filter(|&&(cell, _)| cell != left_out) {
        rest.place(cell, stone).expect("it stood there before");
    }
    rest
}
