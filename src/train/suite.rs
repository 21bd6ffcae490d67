//! The quiet suite: positions of self-play games, in which a deep search judges each engine's move.
//!
//! Engines meet the same positions and mostly agree, so a move is judged only once two of them
//! differ over it.

use std::path::Path;
use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use rayon::prelude::*;

use super::judge::{Judge, Question};
use super::positions::{Sample, TrainingPosition, extract};
use crate::board::Rules;
use crate::engine::{Engine, Limits};
use crate::eval::{Evaluator, Weights};
use crate::game::{Cell, Colour, Position, Rule};
use crate::job::progress::progress_bar;
use crate::self_play::{self, PlayedGame, SelfPlaySettings};

/// A position is left out if the side to move's chance is further than this from a half.
const MAX_LEAD: f32 = 0.38;
/// The slope of Elo against the score, near a level match.
const ELO_PER_SCORE: f64 = 1600.0 / std::f64::consts::LN_10;

/// `None` where the game is as good as decided, or there is no choice.
#[derive(Clone)]
struct Open(Option<Position>);

impl Sample for Open {
    const MOVES_OF_A_DRAW: usize = 40;

    fn of(labelled: TrainingPosition<impl Rules>) -> Open {
        let is_open = (labelled.target - 0.5).abs() < MAX_LEAD && !labelled.moves.is_empty();
        Open(is_open.then(|| labelled.position.clone()))
    }
}

/// A run is one side's positions in one game. An engine keeps its table along it, as in play.
pub struct Suite {
    settings: SelfPlaySettings,
    games: Vec<PlayedGame>,
    /// Of the embedded weights.
    pub evaluator: Arc<Evaluator>,
    pub judge: Judge,
}

impl Suite {
    pub fn open(games: &Path, judge_nodes: u64) -> Result<Suite> {
        let (settings, played) = self_play::read(games)?;
        ensure!(!played.is_empty(), "{} holds no games", games.display());
        let evaluator = Arc::new(Evaluator::new(Weights::embedded(settings.rule, settings.size)));
        let judge = Judge::beside(games, settings, &evaluator, judge_nodes)?;
        Ok(Suite { settings, games: played, evaluator, judge })
    }

    pub fn rule(&self) -> Rule {
        self.settings.rule
    }

    fn runs(&self) -> u64 {
        2 * self.games.len() as u64
    }

    /// For each engine after the first, the chance of winning that it gains on the first over a run.
    fn gains(&self, run: u64, engines: &mut [Engine], nodes: u64) -> Result<Vec<f64>> {
        let (game, colour) = (&self.games[run as usize / 2], Colour::BOTH[run as usize % 2]);
        let positions = extract::<Open>(&self.settings, game, &self.evaluator, 0.0)?;
        let positions = positions.into_iter().filter_map(|open| open.0);
        let mut gains = vec![0.0; engines.len() - 1];
        engines.iter_mut().for_each(Engine::new_game);
        for position in positions.filter(|position| position.to_move == colour) {
            let choose = |engine: &mut Engine| {
                let report = engine.search(&position, Limits::nodes(nodes), &mut ());
                Ok(report.context("a position of the suite has no empty cell")?.pv[0])
            };
            let moves: Vec<Cell> = engines.iter_mut().map(choose).collect::<Result<_>>()?;
            let chance =
                |cell| self.judge.chance(Question { game: game.number, position: &position, cell });
            for (gain, &cell) in gains.iter_mut().zip(&moves[1..]) {
                if cell != moves[0] {
                    *gain += chance(cell) - chance(moves[0]);
                }
            }
        }
        Ok(gains)
    }

    /// For each engine after the first, its lead in Elo and the half width of the 95% interval.
    pub fn screen(
        &self,
        engines: impl Fn() -> Vec<Engine> + Send + Sync,
        runs: u64,
        nodes: u64,
    ) -> Result<Vec<[f64; 2]>> {
        ensure!(runs <= self.runs(), "the games hold only {} runs", self.runs());
        let bar = progress_bar(0, runs);
        let play = |engines: &mut Vec<Engine>, run| {
            self.gains(run, engines, nodes).inspect(|_| bar.inc(1))
        };
        let by_run: Vec<Vec<f64>> =
            (0..runs).into_par_iter().map_init(engines, play).collect::<Result<_>>()?;
        bar.finish_and_clear();
        let count = runs as f64;
        let estimate = |engine: usize| {
            let gains = by_run.iter().map(move |gains| ELO_PER_SCORE * gains[engine]);
            let mean = gains.clone().sum::<f64>() / count;
            let variance = gains.map(|gain| (gain - mean).powi(2)).sum::<f64>() / (count - 1.0);
            [mean, 1.96 * (variance / count).sqrt()]
        };
        Ok((0..by_run[0].len()).map(estimate).collect())
    }
}
