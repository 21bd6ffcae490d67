//! Replays a game into labelled positions, for either stage of the evaluator to learn from.

use anyhow::{Context, Result, ensure};

use super::labels::{chance, td_corrections};
use crate::board::{Board, MAX_PLY, Rules, Square, Threat, with_rules};
use crate::eval::{Evaluator, ThreatState};
use crate::game::{Game, Position};
use crate::self_play::{PlayedGame, SelfPlaySettings, Turn};
use crate::simd::Scalar;
use crate::tactics::{Effort, Vcf, defences, evident_win};

pub struct TrainingPosition<'a, R> {
    pub position: &'a Position,
    pub board: &'a Board<'a, R, Scalar>,
    pub evaluator: &'a Evaluator,
    /// The chance of winning for the side to move, a draw counting half.
    pub target: f32,
    /// What the rest of the game adds to `target`.
    pub td_correction: f32,
    /// The search's own score, in points.
    pub score: i32,
    pub is_drawn: bool,
    pub threat_state: ThreatState,
    /// The moves that the search would list, the one that it chose first. It is empty if the choice
    /// teaches nothing.
    pub moves: Vec<Square>,
}

/// What a model keeps of a position.
pub trait Sample: Clone + Send {
    /// How many moves of a drawn game are learned from. The rest is play on a dead board, where the
    /// search's choice is noise.
    const MOVES_OF_A_DRAW: usize;

    fn of(position: TrainingPosition<impl Rules>) -> Self;
}

/// `result_share` of each label is the game's result, and the rest the search's score.
pub fn extract<T: Sample>(
    settings: &SelfPlaySettings,
    played: &PlayedGame,
    evaluator: &Evaluator,
    result_share: f32,
) -> Result<Vec<T>> {
    let replay = || {
        let mut game = Game::from_moves(settings.rule, settings.size, &played.opening)?;
        let (mut samples, mut vcf) = (Vec::new(), Vcf::new());
        let taught = if played.winner.is_some() { usize::MAX } else { T::MOVES_OF_A_DRAW };
        let turns = &played.moves[..taught.min(played.moves.len())];
        let mut explorations_ahead = turns.iter().filter(|turn| turn.played != turn.best).count();
        let mut td_corrections = td_corrections(&played.moves).into_iter();
        with_rules!(settings.rule, R => for stretch in turns.chunks(MAX_PLY) {
            let mut board = Board::<R, _>::new(game.position(), evaluator.tallies(), Scalar);
            for (&Turn { played: cell, best, score }, td_correction) in stretch.iter().zip(&mut td_corrections) {
                ensure!(settings.size.contains(best), "{best} is off the {} board", settings.size);
                let result = played.winner.map_or(0.5, |winner| f32::from(winner == board.to_move()));
                let opinion = chance(score);
                // The result says little about a position that was then played carelessly.
                let share = if explorations_ahead == 0 { result_share } else { 0.0 };
                explorations_ahead -= usize::from(cell != best);
                let target = share * result + (1.0 - share) * opinion;
                // A lost side's longest resistance is no guide to good play.
                let chosen = (opinion > 0.01).then(|| Square::from_cell(best));
                if let Some((threat_state, moves)) = choices(&mut board, &mut vcf, chosen) {
                    let (position, board) = (game.position(), &board);
                    let td_correction = (1.0 - share) * td_correction;
                    let (score, is_drawn) = (score.into(), played.winner.is_none());
                    let labelled = TrainingPosition { position, board, evaluator, target, td_correction, score, is_drawn, threat_state, moves };
                    samples.push(T::of(labelled));
                }
                game.play(cell)?;
                board.make(Square::from_cell(cell));
            }
        });
        anyhow::Ok(samples)
    };
    replay().with_context(|| format!("game {}", played.number))
}

/// `None` where tactics settle the position, since the search never evaluates those.
fn choices<R: Rules>(
    board: &mut Board<R, Scalar>,
    vcf: &mut Vcf,
    chosen: Option<Square>,
) -> Option<(ThreatState, Vec<Square>)> {
    let (own, enemy) = (board.threats(board.to_move()), board.threats(!board.to_move()));
    if own.has(Threat::Five)
        || enemy.has(Threat::Five)
        || evident_win(own, enemy).is_some()
        || vcf.find_win(board, i32::MAX, Effort::Quick).is_some()
    {
        return None;
    }
    let defences = defences(board, vcf);
    let threat_state = ThreatState::new(enemy, defences.is_some());
    let listed = defences.map_or_else(|| board.candidates(), |defences| defences.squares);
    let mut moves: Vec<Square> =
        listed.iter().filter(|&square| !board.is_forbidden(square)).collect();
    match moves.iter().position(|&square| Some(square) == chosen) {
        Some(index) if moves.len() > 1 => moves.swap(0, index),
        _ => moves.clear(),
    }
    Some((threat_state, moves))
}
