//! Draws graded puzzles from games that the engine plays against itself.

use std::ops::RangeInclusive;

use rand::prelude::*;
use rayon::prelude::*;

use super::hint::winning_line;
use super::judge::{Judgement, ROUNDS, judge};
use super::{GRADE_LIMITS, Puzzle, Task, grade_of};
use crate::engine::random_opening::random_opening;
use crate::engine::{Level, Limits, RootMoves, SearchInfo};
use crate::game::{Cell, Position, Rule, Size};
use crate::record::Rows;
use crate::solver::{Goal, Solution};
use crate::study::prover::{Prover, Provers};

const GRADES: usize = GRADE_LIMITS.len() + 1;
const GAMES_AT_ONCE: u64 = 16;
/// Weak players leave short wins, and stronger ones long wins.
const LEVELS: [&str; 4] = ["1.75", "2", "3", "4"];
/// A fuller board is hard to take in.
const STONES: RangeInclusive<usize> = 10..=44;
const GLANCE_NODES: u64 = 400;
/// A position is no puzzle if more first moves than this have the win chance `WINNING`.
const MOST_WINNING_MOVES: usize = 2;
const WINNING: f64 = 0.8;
/// The solver's work, and the size of its proof. Within these, a puzzle is proved and checked in milliseconds.
const PROOF_CHECKS: u32 = 100;
const MOST_REPLIES: u64 = 2_000_000;

impl Puzzle {
    /// `count` wins to find, one from a game, as many of each grade as can be and the easiest first.
    /// The same seed and weights give the same puzzles on any number of cores. `progress` is told
    /// how many are found. If it is stopped, it gives those.
    pub(crate) fn compose(
        board: (Rule, Size),
        count: usize,
        seed: u64,
        progress: &dyn Fn(usize),
        should_stop: &(dyn Fn() -> bool + Sync),
    ) -> Vec<Puzzle> {
        let mut lacking: [usize; GRADES] =
            std::array::from_fn(|grade| (count + GRADES - 1 - grade) / GRADES);
        let (mut puzzles, provers) = (Vec::new(), Provers::new(should_stop));
        // On a small board some grades hardly exist, so the games are limited.
        for first in (0..100 * count as u64).step_by(GAMES_AT_ONCE as usize) {
            let from_game = |prover: &mut Prover, number: u64| {
                let positions = self_play(prover, board, seed.rotate_left(32) ^ number);
                let puzzle = best_of(prover, positions, lacking)?;
                Some(Puzzle { source: format!("self-play game {}", number + 1), ..puzzle })
            };
            let numbers = Vec::from_iter(first..first + GAMES_AT_ONCE);
            let found: Vec<_> = numbers
                .into_par_iter()
                .map(|number| provers.lend(|prover| from_game(prover, number)))
                .collect();
            if should_stop() {
                break;
            }
            for puzzle in found.into_iter().flatten() {
                let lacking = &mut lacking[usize::from(puzzle.grade.unwrap_or(1)) - 1];
                if *lacking > 0 {
                    *lacking -= 1;
                    puzzles.push(puzzle);
                }
            }
            progress(puzzles.len());
            if puzzles.len() == count {
                break;
            }
        }
        puzzles.sort_by_key(|puzzle| {
            (puzzle.grade, puzzle.answer.len(), puzzle.position.stones().len())
        });
        puzzles
    }
}

/// The positions of one game in which the side to move seems to have a win, but not an overwhelming one.
fn self_play(prover: &mut Prover, (rule, size): (Rule, Size), seed: u64) -> Vec<Position> {
    let mut rng = StdRng::seed_from_u64(seed);
    let level = *LEVELS.choose(&mut rng).expect("there are levels");
    let openings = std::iter::repeat_with(|| random_opening(&mut rng, rule, size, 4));
    let mut central =
        openings.filter(|game| game.moves().iter().all(|cell| cell.distance(size.centre()) <= 3));
    let (mut game, engine) =
        (central.next().expect("there is no last opening"), &mut prover.engine);
    engine.set_seed(seed);
    engine.set_level(level.parse().expect("it is a level"));
    let mut positions = Vec::new();
    while game.len() <= *STONES.end()
        && let Ok(best) = engine.best_line(game.position(), Limits::none())
    {
        positions.push(game.position().clone());
        game.play(best.pv[0]).expect("the engine's move is legal");
    }
    engine.set_level(Level::FULL);
    positions.retain(|position| {
        let is_forced = || position.fives(!position.to_move).next().is_some();
        let mut has_chances = || {
            prover
                .search(position, GLANCE_NODES, &RootMoves::BEST_MOVE)
                .first()
                .is_some_and(is_winning(rule))
        };
        STONES.contains(&position.stones().len()) && !is_forced() && has_chances()
    });
    positions
}

fn is_winning(rule: Rule) -> impl Fn(&SearchInfo) -> bool {
    move |line| line.score.win_chance(rule) > WINNING
}

/// The sound puzzle among `positions` whose grade is lacking most.
fn best_of(
    prover: &mut Prover,
    positions: Vec<Position>,
    lacking: [usize; GRADES],
) -> Option<Puzzle> {
    let lack = |position: &Position, line: &[Cell]| {
        if line.len() > 3 { lacking[usize::from(grade_of(position, line)) - 1] } else { 0 }
    };
    let mut candidates = Vec::new();
    for position in positions {
        let lines =
            prover.search(&position, 3 * GLANCE_NODES, &RootMoves::best(MOST_WINNING_MOVES + 1));
        if let Some(wrong) = lines.last().filter(|line| !is_winning(position.rule)(line))
            && let Solution::Win { line, proof } = prover.solve(&position, Goal::Vct, PROOF_CHECKS)
            && lack(&position, &line) > 0
        {
            candidates.push((lack(&position, &line), position, wrong.pv[0], proof));
        }
    }
    candidates.sort_by_key(|candidate| candidate.0);
    candidates.into_iter().rev().find_map(|(_, position, wrong, proof)| {
        let answer = winning_line(prover, &position, &ROUNDS[1..2])?;
        let mut verdict = |cell| judge(prover, Task::Win, &position, cell, &ROUNDS[..1]);
        let is_sound = lack(&position, &answer) > 0
            && matches!(verdict(wrong), Ok(Judgement::Wrong { .. }))
            && matches!(verdict(answer[0]), Ok(Judgement::Right { .. }))
            && proof.check().is_ok_and(|replies| replies <= MOST_REPLIES);
        let (grade, source) = (Some(grade_of(&position, &answer)), String::new());
        is_sound.then_some(Puzzle {
            position,
            task: Task::Win,
            answer,
            grade,
            source,
            rows: Rows::Unstated,
        })
    })
}
