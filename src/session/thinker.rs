//! The jobs that take time: a move, a hint, an analysis, a review, a proof.

use std::ops::ControlFlow;
use std::time::Duration;

use anyhow::Result;
use rand::prelude::*;
use serde::{Deserialize, Serialize};

use super::defaults::{
    DRAW_CHANCE, DRAW_NODES, HINT_MILLIS, PUZZLE_MILLIS_A_MOVE, REVIEW_MILLIS_A_MOVE, SOLVE_MILLIS,
};
use super::puzzle_jobs::{self, Mistakes};
use super::request::{Edit, Place};
use crate::engine::{Engine, Level, Limits, RootMoves, SearchInfo, SearchListener, bench};
use crate::game::{Cell, Position, Rule, SeatedGame};
use crate::record::{Collection, ReadOptions};
use crate::simd::Backend;
use crate::solver::{Goal, Proof, Solution, solve};
use crate::study::Review;

/// A level that does not search gets its evaluation from a search of so many nodes.
const EVALUATION_NODES: u64 = 2000;

/// Each `game` is the end of a link, as a view gives it.
#[derive(Clone, PartialEq, Deserialize, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(tag = "job", rename_all = "snake_case")]
pub enum Job {
    Move {
        game: String,
        level: Level,
        millis: u64,
        millis_left: Option<u64>,
    },
    /// Answers the offer of a draw by the side to move.
    Draw {
        game: String,
    },
    Hint {
        game: String,
    },
    Analyze {
        game: String,
        lines: usize,
        millis: Option<u64>,
        excluded: Vec<Cell>,
    },
    /// The first `given` moves are not judged. The result belongs to `end`.
    Review {
        game: String,
        given: usize,
        end: Place,
    },
    /// Proves a win, unless the last proof is of this game, and plays it against the defences.
    Solve {
        game: String,
        defences: Vec<Cell>,
    },
    FindPuzzles {
        game: String,
        which: Mistakes,
    },
    /// `puzzle` is SGF, and `line` holds the moves since its start. The last of them is judged.
    Judge {
        puzzle: String,
        line: Vec<Cell>,
    },
    PuzzleHint {
        puzzle: String,
        line: Vec<Cell>,
    },
    Bench {
        nodes: u64,
    },
}

/// A job's progress or its result.
#[derive(Clone, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(tag = "found", rename_all = "snake_case")]
pub enum Found {
    /// An edit for the place that the job was made at.
    Edit {
        edit: Edit,
    },
    Hint {
        cells: Vec<Cell>,
        words: String,
    },
    Lines {
        lines: Vec<Line>,
        depth: u32,
        nodes: u64,
        millis: u64,
    },
    Count {
        done: usize,
        planned: usize,
    },
    /// `line` is the play so far, and `tries` are the defences that hold longest after it.
    Win {
        longest: Vec<Cell>,
        line: Vec<Cell>,
        tries: Vec<Cell>,
        five: Vec<Cell>,
        ending: Option<String>,
    },
    Puzzles {
        sgf: String,
        count: usize,
    },
    NoWin,
    Unknown,
    Bench {
        signature: u32,
        nodes_per_second: u64,
        simd: &'static str,
    },
}

#[derive(Clone, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Line {
    pub pv: Vec<Cell>,
    /// The moves that a symmetry makes the same as the first.
    pub twins: Vec<Cell>,
    pub eval: String,
    pub chance: f64,
    /// Only the winner's moves count here, as is usual among players.
    pub moves_to_end: Option<u32>,
}

/// How a job stands.
#[derive(Clone, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "snake_case")]
pub enum Report {
    Progress(Option<Found>),
    Done(Found),
    Error(String),
}

impl From<Result<Found>> for Report {
    fn from(result: Result<Found>) -> Report {
        result.map_or_else(|error| Report::Error(format!("{error:#}")), Report::Done)
    }
}

/// The engines of one front end.
pub struct Thinker {
    /// Play has an engine of its own, so that a weak level never profits from an analysis.
    player: Engine,
    analyst: Engine,
    /// The last proof, with its game and its longest line.
    proof: Option<(String, Proof, Vec<Cell>)>,
    clock: fn() -> Duration,
    rng: StdRng,
}

struct Listener<'a> {
    report: &'a (dyn Fn(Found) + Sync),
    should_stop: &'a (dyn Fn() -> bool + Sync),
    position: &'a Position,
    root_moves: &'a RootMoves,
}

impl SearchListener for Listener<'_> {
    fn progress(&mut self, lines: &[SearchInfo]) {
        (self.report)(self.lines(lines));
    }

    fn should_stop(&mut self) -> bool {
        (self.should_stop)()
    }
}

impl Listener<'_> {
    fn lines(&self, lines: &[SearchInfo]) -> Found {
        let line = |SearchInfo { score, pv, .. }: &SearchInfo| Line {
            pv: pv.clone(),
            twins: self.root_moves.twins(self.position, pv[0]),
            eval: score.to_string(),
            chance: score.win_chance(self.position.rule),
            moves_to_end: score.plies_to_end().map(|plies| plies.div_ceil(2)),
        };
        let SearchInfo { depth, nodes, time, .. } = lines[0];
        Found::Lines {
            lines: lines.iter().map(line).collect(),
            depth,
            nodes,
            millis: time.as_millis() as u64,
        }
    }
}

fn game_of(link: &str) -> Result<SeatedGame> {
    let read =
        Collection::read(format!("fivefold://board/{link}").as_bytes(), &ReadOptions::new())?;
    let record = &read.records[0];
    let game =
        record.game_at(record.main_line().last().unwrap_or(record.root()), Rule::default())?;
    Ok(record.seated(&game).unwrap_or_else(|| game.into()))
}

impl Thinker {
    /// Each of its two engines may take `memory` bytes.
    pub fn new(threads: usize, memory: u64, clock: fn() -> Duration, seed: u64) -> Thinker {
        let [player, mut analyst] = [(); 2].map(|()| {
            let mut engine = Engine::new();
            engine.set_threads(threads);
            engine.set_memory(memory);
            engine
        });
        analyst.set_keeps_table(true);
        Thinker { player, analyst, proof: None, clock, rng: StdRng::seed_from_u64(seed) }
    }

    /// Hands progress to `report`. A search that is stopped still has a result.
    pub(super) fn run(
        &mut self,
        job: Job,
        report: &(dyn Fn(Found) + Sync),
        should_stop: &(dyn Fn() -> bool + Sync),
    ) -> Result<Found> {
        let unlimited = Limits::none().with_clock(self.clock);
        let within = |millis| unlimited.with_time(Duration::from_millis(millis));
        let seated = match &job {
            Job::Move { game, .. }
            | Job::Draw { game }
            | Job::Hint { game }
            | Job::Analyze { game, .. }
            | Job::Review { game, .. }
            | Job::Solve { game, .. }
            | Job::FindPuzzles { game, .. } => game_of(game)?,
            Job::Judge { puzzle, line } => {
                let edit = Edit::Train(puzzle_jobs::judge(puzzle, line.clone(), should_stop)?);
                return Ok(Found::Edit { edit });
            }
            Job::PuzzleHint { puzzle, line } => {
                let edit = Edit::Train(puzzle_jobs::hint(puzzle, line.clone(), should_stop)?);
                return Ok(Found::Edit { edit });
            }
            Job::Bench { nodes } => {
                let backend = Backend::fastest();
                let bench::Bench { signature, nodes_per_second, .. } =
                    bench::run(backend, 1, unlimited.with_nodes(*nodes));
                return Ok(Found::Bench { signature, nodes_per_second, simd: backend.name() });
            }
        };
        let position = seated.game().position();
        let mut listener =
            Listener { report, should_stop, position, root_moves: &RootMoves::BEST_MOVE };
        let seed = self.rng.random();
        self.player.set_seed(seed);
        self.player.set_level(Level::FULL);
        Ok(match job {
            Job::Move { level, millis, millis_left, .. } => {
                if !level.searches() {
                    let limits = unlimited.with_nodes(EVALUATION_NODES);
                    Engine::new().analyze(
                        position,
                        limits,
                        &RootMoves::BEST_MOVE,
                        &mut listener,
                    )?;
                }
                let limits = match millis_left {
                    Some(left) => within(millis).with_time_left(Duration::from_millis(left)),
                    None => within(millis),
                };
                self.player.set_level(level);
                let choices = self.player.choose(&seated, limits, seed, &mut listener)?;
                Found::Edit { edit: Edit::EngineChooses(choices) }
            }
            Job::Draw { .. } => {
                let offerers =
                    self.analyst.best_line(position, unlimited.with_nodes(DRAW_NODES))?;
                let chance = 1.0 - offerers.score.win_chance(position.rule);
                Found::Edit { edit: Edit::EngineAcceptsDraw(chance <= DRAW_CHANCE) }
            }
            Job::Hint { .. } => {
                let choices =
                    self.player.choose(&seated, within(HINT_MILLIS), seed, &mut listener)?;
                let cells = choices.iter().filter_map(|choice| choice.cell()).collect();
                Found::Hint { cells, words: seated.in_words(&choices, "") }
            }
            Job::Analyze { lines, millis, excluded, .. } => {
                let root_moves =
                    &RootMoves::best(lines).distinct().shortening_wins().excluding(excluded);
                let (mut listener, limits) =
                    (Listener { root_moves, ..listener }, millis.map_or(unlimited, within));
                let mut lines =
                    self.analyst.analyze(position, limits, root_moves, &mut listener)?;
                if !should_stop() {
                    lines.iter_mut().for_each(|line| self.player.extend_pv(position, line));
                }
                listener.lines(&lines)
            }
            Job::Review { given, .. } => {
                let progress = |done, planned| {
                    report(Found::Count { done, planned });
                    ControlFlow::Continue(())
                };
                let limits = within(REVIEW_MILLIS_A_MOVE);
                let review = Review::until(seated.game(), given, limits, &progress, should_stop)?;
                Found::Edit { edit: Edit::Reviewed(review.json(position.rule)) }
            }
            Job::Solve { game, defences } => self.solve(game, position, &defences, should_stop)?,
            Job::FindPuzzles { which, .. } => {
                let limits = within(PUZZLE_MILLIS_A_MOVE);
                let puzzles = puzzle_jobs::find(seated.game(), &which, limits, should_stop)?;
                Found::Puzzles { sgf: puzzle_jobs::sgf_of(&puzzles), count: puzzles.len() }
            }
            Job::Judge { .. } | Job::PuzzleHint { .. } | Job::Bench { .. } => {
                unreachable!("they have no game")
            }
        })
    }

    fn solve(
        &mut self,
        game: String,
        position: &Position,
        defences: &[Cell],
        should_stop: &(dyn Fn() -> bool + Sync),
    ) -> Result<Found> {
        let (_, proof, longest) = match self.proof.take().filter(|(proven, ..)| *proven == game) {
            Some(known) => self.proof.insert(known),
            None => {
                let clock = self.clock;
                let deadline = clock().saturating_add(Duration::from_millis(SOLVE_MILLIS));
                match solve(position, Goal::Vct, &|| clock() > deadline || should_stop())? {
                    Solution::Win { line, proof } => self.proof.insert((game, proof, line)),
                    Solution::NoWin => return Ok(Found::NoWin),
                    Solution::Unknown => return Ok(Found::Unknown),
                }
            }
        };
        if let Some((&last, earlier)) = defences.split_last() {
            let game = proof.against(earlier)?;
            game.ensure_open()?;
            game.ensure_allowed(last)?;
        }
        let (game, tries) = proof.follow(defences)?;
        let (line, five, ending) = (game.moves(), game.five(), game.ending_in_words());
        Ok(Found::Win { longest: longest.clone(), line, tries, five, ending })
    }
}
