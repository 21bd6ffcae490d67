//! The jobs that take time: a move, an analysis, a review, a proof.

use std::ops::ControlFlow;
use std::time::Duration;

use anyhow::{Context, Result};
use serde::Deserialize;
use serde_json::{Value, json};

use super::game_text::GameText;
use crate::engine::bench;
use crate::simd::Backend;
use crate::{
    Cell, Choice, Engine, Goal, Limits, Position, Proof, Review, RootMoves, SearchInfo,
    SearchListener, Solution, solve,
};

#[derive(Deserialize)]
#[serde(tag = "job", rename_all = "lowercase")]
enum Job {
    Choose {
        game: GameText,
        level: String,
        millis: u64,
        millis_left: Option<u64>,
        seed: u64,
    },
    Analyze {
        game: GameText,
        lines: usize,
        millis: Option<u64>,
        excluded: Vec<Cell>,
    },
    Review {
        game: GameText,
        given: usize,
        millis: u64,
    },
    Solve {
        game: GameText,
        millis: u64,
    },
    /// Follows the last proof.
    Defend {
        defences: Vec<Cell>,
    },
    Bench {
        nodes: u64,
    },
}

/// One page's engines.
pub struct Thinker {
    /// Apart from the analyst, so that a weak level never profits from an analysis.
    player: Engine,
    analyst: Engine,
    proof: Option<Proof>,
    clock: fn() -> Duration,
}

struct Page<'a> {
    report: &'a (dyn Fn(String) + Sync),
    should_stop: &'a (dyn Fn() -> bool + Sync),
    /// An analysis reports its lines, and a move nothing.
    analysis: Option<(&'a Position, &'a RootMoves)>,
}

impl SearchListener for Page<'_> {
    fn progress(&mut self, lines: &[SearchInfo]) {
        if let Some((position, root_moves)) = self.analysis {
            (self.report)(analysis(position, root_moves, lines).to_string());
        }
    }

    fn should_stop(&mut self) -> bool {
        (self.should_stop)()
    }
}

fn analysis(position: &Position, root_moves: &RootMoves, lines: &[SearchInfo]) -> Value {
    let line = |SearchInfo { score, pv, .. }: &SearchInfo| {
        json!({
            "pv": pv,
            "twins": root_moves.twins(position, pv[0]),
            "chance": score.win_chance(position.rule),
            // In the winner's own moves, as players count.
            "moves_to_end": score.plies_to_end().map(|plies| plies.div_ceil(2)),
        })
    };
    let SearchInfo { depth, nodes, time, .. } = lines[0];
    json!({ "lines": Vec::from_iter(lines.iter().map(line)), "depth": depth, "nodes": nodes, "millis": time.as_millis() as u64 })
}

impl Thinker {
    /// Each of its two engines may take `memory` bytes.
    pub fn new(threads: usize, memory: u64, clock: fn() -> Duration) -> Thinker {
        let [player, mut analyst] = [(); 2].map(|()| {
            let mut engine = Engine::new();
            engine.set_threads(threads);
            engine.set_memory(memory);
            engine
        });
        analyst.keeps_table = true;
        Thinker { player, analyst, proof: None, clock }
    }

    /// Hands progress to `report`, and returns the result. A search that is stopped still has one.
    pub fn run(
        &mut self,
        job: &str,
        report: &(dyn Fn(String) + Sync),
        should_stop: &(dyn Fn() -> bool + Sync),
    ) -> String {
        let job = serde_json::from_str(job).context("the job is not understood");
        super::reply(
            job.and_then(|job| self.work(job, Page { report, should_stop, analysis: None })),
        )
    }

    fn work(&mut self, job: Job, mut page: Page) -> Result<Value> {
        let (unlimited, clock) = (Limits::none().with_clock(self.clock), self.clock);
        let within = |millis| unlimited.with_time(Duration::from_millis(millis));
        match job {
            Job::Choose { game, level, millis, millis_left, seed } => {
                let seated = game.seated()?;
                let limits = millis_left
                    .map(Duration::from_millis)
                    .into_iter()
                    .fold(within(millis), Limits::with_time_left);
                self.player.set_level(level.parse()?);
                self.player.set_seed(seed);
                let choices = self.player.choose(&seated, limits, seed, &mut page)?;
                Ok(json!({
                    "choices": Vec::from_iter(choices.iter().map(Choice::to_string)),
                    "cells": Vec::from_iter(choices.iter().filter_map(|choice| choice.cell())),
                    "advice": seated.in_words(&choices, ""),
                    "news": seated.in_words(&choices, "s"),
                }))
            }
            Job::Analyze { game, lines, millis, excluded } => {
                let seated = game.seated()?;
                let position = seated.game().position();
                let root_moves =
                    RootMoves::best(lines).distinct().shortening_wins().excluding(excluded);
                let mut page = Page { analysis: Some((position, &root_moves)), ..page };
                let mut lines = self.analyst.analyze(
                    position,
                    millis.map_or(unlimited, within),
                    &root_moves,
                    &mut page,
                )?;
                if !page.should_stop() {
                    self.player.set_level(crate::Level::FULL);
                    lines.iter_mut().for_each(|line| self.player.extend_pv(position, line));
                }
                Ok(analysis(position, &root_moves, &lines))
            }
            Job::Review { game, given, millis } => {
                let (seated, Page { report, should_stop, .. }) = (game.seated()?, page);
                let review = Review::until(
                    seated.game(),
                    given,
                    within(millis),
                    &|done, planned| {
                        report(json!({ "done": done, "planned": planned }).to_string());
                        ControlFlow::Continue(())
                    },
                    should_stop,
                );
                Ok(review?.json(seated.game().position().rule))
            }
            Job::Solve { game, millis } => {
                let deadline = clock().saturating_add(Duration::from_millis(millis));
                let should_stop = || clock() > deadline || (page.should_stop)();
                Ok(match solve(game.seated()?.game().position(), Goal::Vct, &should_stop)? {
                    Solution::Win { line, proof } => {
                        self.proof = Some(proof);
                        json!({ "result": "win", "line": line })
                    }
                    Solution::NoWin => json!({ "result": "none" }),
                    Solution::Unknown => json!({ "result": "unknown" }),
                })
            }
            Job::Defend { defences } => self.defend(&defences),
            Job::Bench { nodes } => {
                let (backend, limits) = (Backend::fastest(), unlimited.with_nodes(nodes));
                let bench::Bench { signature, nodes_per_second, .. } =
                    bench::run(backend, 1, limits);
                Ok(
                    json!({ "signature": signature, "nodes_per_second": nodes_per_second, "simd": backend.name() }),
                )
            }
        }
    }

    fn defend(&self, defences: &[Cell]) -> Result<Value> {
        let proof = self.proof.as_ref().context("the proof is gone; solve the position again")?;
        if let Some((&last, earlier)) = defences.split_last() {
            let game = proof.against(earlier)?;
            game.ensure_open()?;
            game.ensure_allowed(last)?;
        }
        let (game, tries) = proof.follow(defences)?;
        Ok(
            json!({ "line": game.moves(), "tries": tries, "five": game.five(), "ending": game.ending_in_words() }),
        )
    }
}
