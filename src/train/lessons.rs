//! Replays games into labelled positions, for either stage of the evaluator to learn from.

use std::ops::AddAssign;
use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use rayon::prelude::*;

use super::games::{self, PlayedGame, Recipe, Turn};
use crate::board::{Board, MAX_PLY, Rules, Square, Threat, with_rules};
use crate::engine::{Score, logistic};
use crate::eval::{Evaluator, POINTS_PER_LOGIT, Stance};
use crate::game::{Game, Position, Rule};
use crate::simd::Scalar;
use crate::tactics::{Effort, Vcf, defences, evident_win};

/// Every game with a number divisible by this is held out.
const HELD_OUT_EVERY: u64 = 16;
/// How much of a change in the search's opinion is laid to the move before, as in TD(λ).
const CARRY: f32 = 0.9;
/// After a careless move the game is another, but most of what was misjudged is still on the board.
const CARRY_OVER_A_SLIP: f32 = 0.63;

pub struct Lesson<'a, R> {
    pub position: &'a Position,
    pub board: &'a Board<'a, R, Scalar>,
    pub evaluator: &'a Evaluator,
    /// The chance of winning for the side to move, a draw counting half.
    pub target: f32,
    /// What the rest of the game adds to `target`.
    pub hindsight: f32,
    pub stance: Stance,
    /// The moves that the search would list, the one that it chose first. Empty if that teaches nothing.
    pub moves: Vec<Square>,
}

/// What a model keeps of a lesson.
pub trait Sample: Send {
    /// Only the start of a drawn game teaches: the rest is play on a dead board, where the search's
    /// choice is noise.
    const MOVES_OF_A_DRAW: usize;

    fn of(lesson: Lesson<impl Rules>) -> Self;
}

pub struct Dataset<T> {
    pub rule: Rule,
    pub training: Vec<T>,
    pub held_out: Vec<T>,
}

impl<T: Sample> Dataset<T> {
    /// `evaluator` is asked once, for the rule of the games.
    pub fn load(
        files: &[PathBuf],
        result_share: f32,
        evaluator: impl Fn(Rule) -> Evaluator,
    ) -> Result<Dataset<T>> {
        let mut loaded: Option<(Dataset<T>, Evaluator)> = None;
        for path in files {
            let (recipe @ Recipe { rule, .. }, games) = games::read(path)?;
            let (data, evaluator) = loaded.get_or_insert_with(|| {
                (Dataset { rule, training: Vec::new(), held_out: Vec::new() }, evaluator(rule))
            });
            ensure!(
                rule == data.rule,
                "{} holds {rule} games, and the first file {}",
                path.display(),
                data.rule
            );
            let samples: Result<Vec<Vec<T>>> = games
                .par_iter()
                .map(|game| extract(&recipe, game, evaluator, result_share))
                .collect();
            let samples = samples.with_context(|| format!("cannot use {}", path.display()))?;
            for (game, samples) in games.iter().zip(samples) {
                match game.number % HELD_OUT_EVERY {
                    0 => data.held_out.extend(samples),
                    _ => data.training.extend(samples),
                }
            }
        }
        let (data, _) = loaded.context("no games were given")?;
        for (samples, purpose) in
            [(&data.training, "to learn from"), (&data.held_out, "to hold out")]
        {
            ensure!(
                !samples.is_empty(),
                "there are too few decisive games: none is left {purpose}, since those held out are the ones whose number divides by {HELD_OUT_EVERY}"
            );
        }
        Ok(data)
    }

    /// A table of the held-out losses of some named weights.
    pub fn report(&self, losses: &[(&str, Loss)]) -> String {
        let (positions, held_out) = (self.training.len(), self.held_out.len());
        let mut text = format!("{positions} positions of {}, and {held_out} held out\n", self.rule);
        text += "held-out loss   value    move\n";
        for (name, loss) in losses {
            text += &format!("{name:<13} {:7.4} {:7.4}\n", loss.value(), loss.policy());
        }
        text
    }
}

/// `result_share` of each label is the game's result, and the rest the search's score.
pub fn extract<T: Sample>(
    recipe: &Recipe,
    played: &PlayedGame,
    evaluator: &Evaluator,
    result_share: f32,
) -> Result<Vec<T>> {
    let replay = || {
        let mut game = Game::from_moves(recipe.rule, recipe.size, &played.opening)?;
        let (mut samples, mut vcf) = (Vec::new(), Vcf::new());
        let taught = if played.winner.is_some() { usize::MAX } else { T::MOVES_OF_A_DRAW };
        let turns = &played.moves[..taught.min(played.moves.len())];
        let mut slips_ahead = turns.iter().filter(|turn| turn.played != turn.best).count();
        let mut revisions = revisions(&played.moves).into_iter();
        with_rules!(recipe.rule, R => for stretch in turns.chunks(MAX_PLY) {
            let mut board = Board::<R, _>::new(game.position(), evaluator.tallies(), Scalar);
            for (&Turn { played: cell, best, score }, revision) in stretch.iter().zip(&mut revisions) {
                ensure!(recipe.size.contains(best), "{best} is off the {} board", recipe.size);
                let result = played.winner.map_or(0.5, |winner| f32::from(winner == board.to_move()));
                let opinion = chance(score);
                // The result says little about a position that was then played carelessly.
                let share = if slips_ahead == 0 { result_share } else { 0.0 };
                slips_ahead -= usize::from(cell != best);
                let target = share * result + (1.0 - share) * opinion;
                // A lost side's longest resistance is no guide to good play.
                let chosen = (opinion > 0.01).then(|| Square::from_cell(best));
                if let Some((stance, moves)) = choices(&mut board, &mut vcf, chosen) {
                    let (position, board) = (game.position(), &board);
                    let hindsight = (1.0 - share) * revision;
                    let lesson = Lesson { position, board, evaluator, target, hindsight, stance, moves };
                    samples.push(T::of(lesson));
                }
                game.play(cell)?;
                board.make(Square::from_cell(cell));
            }
        });
        anyhow::Ok(samples)
    };
    replay().with_context(|| format!("game {}", played.number))
}

fn chance(score: i16) -> f32 {
    logistic(f64::from(score) / f64::from(POINTS_PER_LOGIT)) as f32
}

/// What the later searches add to each one's chance of winning. They see much further than it did.
fn revisions(turns: &[Turn]) -> Vec<f32> {
    let mut revisions = vec![0.0; turns.len()];
    for (index, pair) in turns.windows(2).enumerate().rev() {
        let (own, reply, later) =
            (chance(pair[0].score), chance(pair[1].score), revisions[index + 1]);
        revisions[index] = if Score(pair[0].score.into()).is_proven() {
            0.0
        } else if pair[0].played == pair[0].best {
            CARRY * (1.0 - reply - later - own)
        } else {
            (-CARRY_OVER_A_SLIP * later).clamp(-own, 1.0 - own)
        };
    }
    revisions
}

/// `None` where tactics settle the position, since the search never evaluates those.
fn choices<R: Rules>(
    board: &mut Board<R, Scalar>,
    vcf: &mut Vcf,
    chosen: Option<Square>,
) -> Option<(Stance, Vec<Square>)> {
    let (own, enemy) = (board.threats(board.to_move()), board.threats(!board.to_move()));
    if own.has(Threat::Five)
        || enemy.has(Threat::Five)
        || evident_win(own, enemy).is_some()
        || vcf.find_win(board, i32::MAX, Effort::Quick).is_some()
    {
        return None;
    }
    let defences = defences(board, vcf);
    let stance = Stance::new(enemy, defences.is_some());
    let listed = defences.map_or_else(|| board.candidates(), |defences| defences.squares);
    let mut moves: Vec<Square> =
        listed.iter().filter(|&square| !board.is_forbidden(square)).collect();
    match moves.iter().position(|&square| Some(square) == chosen) {
        Some(index) if moves.len() > 1 => moves.swap(0, index),
        _ => moves.clear(),
    }
    Some((stance, moves))
}

/// Sums of cross-entropies, in nats.
#[derive(Clone, Copy, Default)]
pub struct Loss {
    values: f64,
    positions: usize,
    moves: f64,
    choices: usize,
}

impl Loss {
    pub fn value(self) -> f64 {
        self.values / self.positions.max(1) as f64
    }

    pub fn policy(self) -> f64 {
        self.moves / self.choices.max(1) as f64
    }

    /// Counts a value, and returns the loss's slope along it.
    pub fn judge_value(&mut self, logit: f32, target: f32) -> f32 {
        self.values += f64::from(logit.max(0.0) + (-logit.abs()).exp().ln_1p() - target * logit);
        self.positions += 1;
        logistic(logit.into()) as f32 - target
    }

    /// Counts the logits of a lesson's moves, and turns each into the loss's slope along it.
    pub fn judge_moves(&mut self, logits: &mut [f32]) {
        /// A move this far below the best gets a slope of exactly zero, which is work saved.
        const HOPELESS: f32 = -8.0;

        let Some(&chosen) = logits.first() else { return };
        let best =
            logits.iter().fold(chosen, |best, &logit| if logit > best { logit } else { best });
        let mut total = 0.0;
        for logit in logits.iter_mut() {
            *logit = if *logit - best > HOPELESS { (*logit - best).exp() } else { 0.0 };
            total += *logit;
        }
        logits.iter_mut().for_each(|odds| *odds /= total);
        logits[0] -= 1.0;
        self.moves += f64::from(total.ln() + best - chosen);
        self.choices += 1;
    }
}

impl AddAssign for Loss {
    fn add_assign(&mut self, other: Loss) {
        self.values += other.values;
        self.positions += other.positions;
        self.moves += other.moves;
        self.choices += other.choices;
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::game::Cell;

    #[test]
    fn a_later_win_revises_the_chances_before_it_and_a_slip_is_not_held_against_the_position() {
        let turn = |score, slipped: bool| Turn {
            played: Cell { x: slipped.into(), y: 0 },
            best: Cell { x: 0, y: 0 },
            score,
        };
        let (level, slip, won) = (turn(0, false), turn(0, true), turn(29_995, false));
        assert_eq!(revisions(&[level, level, won]), [CARRY * CARRY / 2.0, -CARRY / 2.0, 0.0]);
        assert_eq!(revisions(&[slip, won]), [0.0, 0.0]);
        assert_eq!(revisions(&[slip, level, won])[0], CARRY_OVER_A_SLIP * CARRY / 2.0);
        assert_eq!(revisions(&[won, level]), [0.0, 0.0]);
    }
}
