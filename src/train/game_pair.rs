//! Paired games between two engines in this process, limited by nodes.

use rayon::prelude::*;

use super::book::Balance;
use super::seeds::rng_for;
use super::selfplay::{OPENING_BALANCE, is_open, think};
use crate::engine::{Engine, Limits};
use crate::game::{Colour, Game, Rule, Size};
use crate::job::progress::progress_bar;
use crate::tournament::Results;

/// More level than self-play's openings, since a pair that one colour wins twice shows nothing.
pub const MATCH_BALANCE: Balance = Balance { nodes: 3000, margin: 90, ..OPENING_BALANCE };

/// The opening of this pair. Self-play with the same `seed` has others.
pub fn level_opening(judge: &mut Engine, seed: u64, pair: u64, rule: Rule, size: Size) -> Game {
    MATCH_BALANCE.find(judge, &mut rng_for(seed.reverse_bits() ^ 1, pair), rule, size)
}

/// The nodes that an engine may search.
#[derive(Clone, Copy)]
pub enum Allowance {
    Move(u64),
    /// Spent as a match clock's time is.
    Game(u64),
}

impl Allowance {
    fn limits(self, spent: u64) -> Limits {
        match self {
            Allowance::Move(nodes) => Limits::nodes(nodes),
            Allowance::Game(nodes) => Limits::game_nodes(nodes.saturating_sub(spent), nodes),
        }
    }
}

/// The first engine's results, on every core. `opening` is given an engine to judge with, and the pair's number.
pub fn play_match(
    engines: impl Fn() -> [Engine; 2] + Send + Sync,
    opening: impl Fn(&mut Engine, u64) -> Game + Sync,
    pairs: u64,
    allowance: Allowance,
) -> Results {
    let bar = progress_bar(0, pairs);
    let play = |engines: &mut [Engine; 2], pair| {
        let opening = opening(&mut engines[1], pair);
        let [first, second] = play_pair(engines, &opening, [allowance; 2]);
        let mut results = Results::default();
        results.add(first, None);
        results.add(second, Some(first));
        bar.inc(1);
        results
    };
    let results = (0..pairs).into_par_iter().map_init(engines, play).sum();
    bar.finish_and_clear();
    results
}

/// The first engine's half points as Black, and then as White.
pub fn play_pair(
    engines: &mut [Engine; 2],
    opening: &Game,
    mut allowances: [Allowance; 2],
) -> [usize; 2] {
    Colour::BOTH.map(|colour| {
        let winner = play(engines, opening.clone(), allowances);
        allowances.swap(0, 1);
        engines.swap(0, 1);
        winner.map_or(1, |winner| 2 * usize::from(winner == colour))
    })
}

/// The winner, with the first engine as Black. An announced win is real, so the game ends there.
fn play(engines: &mut [Engine; 2], mut game: Game, allowances: [Allowance; 2]) -> Option<Colour> {
    let mut spent = [0; 2];
    engines.iter_mut().for_each(Engine::new_game);
    while is_open(&game) {
        let colour = game.position().to_move;
        let side = colour.index();
        let report = think(&mut engines[side], &game, allowances[side].limits(spent[side]));
        spent[side] += report.nodes;
        if report.score.is_win() {
            return Some(colour);
        }
        game.play(report.pv[0]).expect("the engine plays on empty cells");
    }
    game.ending()?.winner()
}
