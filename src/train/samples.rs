//! Turns games into what the model learns from: the weights that each position uses, and labels.

use anyhow::{Context, Result, ensure};

use super::games::{PlayedGame, Recipe, Turn};
use crate::board::{Board, MAX_PLY, Rules, Square, TallyTables, Threat, with_rules};
use crate::eval::features::{self, ENEMY_CELL, MOVE_FEATURES, OWN_CELL};
use crate::eval::{POINTS_PER_LOGIT, Stance, Weights};
use crate::game::{Colour, Game};
use crate::simd::Scalar;
use crate::tactics::{Effort, Vcf, defences, evident_win};

/// An index into both sides' weights laid end to end.
pub type Feature = u16;
const _: () = assert!(2 * features::COUNT <= Feature::MAX as usize);

pub struct Sample {
    /// Each value weight that counts, and how many times.
    pub terms: Box<[(Feature, u16)]>,
    /// The chance of winning for the side to move, a draw counting half.
    pub target: f32,
    /// The moves that the search would list, the one that it chose first. Empty if there is no lesson.
    pub moves: Box<[[Feature; MOVE_FEATURES]]>,
}

pub fn sigmoid(logit: f32) -> f32 {
    1.0 / (1.0 + (-logit).exp())
}

/// `result_share` of each label is the game's result, and the rest the search's score.
pub fn extract(
    recipe: &Recipe,
    played: &PlayedGame,
    tables: &TallyTables,
    result_share: f32,
) -> Result<Vec<Sample>> {
    let replay = || {
        let mut game = Game::from_moves(recipe.rule, recipe.size, &played.opening)?;
        let (mut samples, mut vcf) = (Vec::new(), Vcf::new());
        let mut slips_ahead = played.moves.iter().filter(|turn| turn.played != turn.best).count();
        with_rules!(recipe.rule, R => for stretch in played.moves.chunks(MAX_PLY) {
            let mut board = Board::<R, _>::new(game.position(), tables, Scalar);
            for &Turn { played: cell, best, score } in stretch {
                ensure!(recipe.size.contains(best), "{best} is off the {} board", recipe.size);
                game.play(cell)?;
                let colour = board.to_move();
                let result = played.winner.map_or(0.5, |winner| f32::from(winner == colour));
                let opinion = sigmoid(f32::from(score) / POINTS_PER_LOGIT as f32);
                // The result says little about a position that was then played carelessly.
                let share = if slips_ahead == 0 { result_share } else { 0.0 };
                slips_ahead -= usize::from(cell != best);
                let target = share * result + (1.0 - share) * opinion;
                let first = colour.index() % Weights::side_count(recipe.rule) * features::COUNT;
                // A lost side's longest resistance is no guide to good play.
                let chosen = (opinion > 0.01).then(|| Square::from_cell(best));
                samples.extend(sample(&mut board, &mut vcf, first, target, chosen));
                board.make(Square::from_cell(cell));
            }
        });
        anyhow::Ok(samples)
    };
    replay().with_context(|| format!("game {}", played.number))
}

/// `None` where tactics settle the position, since the search never evaluates those.
fn sample<R: Rules>(
    board: &mut Board<R, Scalar>,
    vcf: &mut Vcf,
    first: usize,
    target: f32,
    chosen: Option<Square>,
) -> Option<Sample> {
    let colour: Colour = board.to_move();
    let (own, enemy) = (board.threats(colour), board.threats(!colour));
    if own.has(Threat::Five)
        || enemy.has(Threat::Five)
        || evident_win(own, enemy).is_some()
        || vcf.find_win(board, i32::MAX, Effort::Quick).is_some()
    {
        return None;
    }
    let feature = |index: usize| (first + index) as Feature;

    let mut used = vec![feature(features::initiative(own, enemy))];
    for (table, owner) in [(OWN_CELL, colour), (ENEMY_CELL, !colour)] {
        let shapes = board.empty().iter().map(|square| board.shape(square, owner).index());
        used.extend(shapes.filter(|&shape| shape != 0).map(|shape| feature(table.at(shape, 0))));
    }
    used.sort_unstable();
    let terms = used.chunk_by(|a, b| a == b).map(|same| (same[0], same.len() as u16)).collect();

    let defences = defences(board, vcf);
    let stance = Stance::new(enemy, defences.is_some());
    let listed = defences.map_or_else(|| board.candidates(), |defences| defences.squares);
    let mut moves: Vec<Square> =
        listed.iter().filter(|&square| !board.is_forbidden(square)).collect();
    match moves.iter().position(|&square| Some(square) == chosen) {
        Some(index) if moves.len() > 1 => moves.swap(0, index),
        _ => moves.clear(),
    }
    let moves = moves
        .into_iter()
        .map(|square| features::of_move(board, square, stance).map(feature))
        .collect();
    Some(Sample { terms, target, moves })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::eval::{Evaluator, WEIGHTS_PER_POINT};
    use crate::game::samples::played;
    use crate::game::{Rule, Size, parse_cells};

    fn samples_of(rule: Rule, moves: &str, winner: Colour) -> Vec<Sample> {
        let recipe = Recipe { rule, size: Size::DEFAULT, nodes: 0, seed: 0, weights_checksum: 0 };
        let moves = parse_cells(moves)
            .unwrap()
            .into_iter()
            .map(|cell| Turn { played: cell, best: cell, score: 0 })
            .collect();
        let game = PlayedGame { number: 0, winner: Some(winner), opening: Vec::new(), moves };
        extract(&recipe, &game, &TallyTables::new(rule, |_, _| [0, 0]), 0.5).unwrap()
    }

    #[test]
    fn labels_are_for_the_side_to_move() {
        let targets: Vec<f32> = samples_of(Rule::Freestyle, "h8a1i8a3j8", Colour::Black)
            .iter()
            .map(|sample| sample.target)
            .collect();
        assert_eq!(targets, [0.75, 0.25, 0.75, 0.25, 0.75]);
    }

    #[test]
    fn a_samples_terms_add_up_to_the_searchs_value() {
        for (before, last) in [("h8i9j9g7i7", "k10"), ("h8i9j9g7i7k10", "c3")] {
            let weights = Weights::embedded(Rule::Renju);
            let sample =
                samples_of(Rule::Renju, &format!("{before}{last}"), Colour::Black).pop().unwrap();
            let weight =
                |feature: Feature| i32::from(weights.sides().as_flattened()[usize::from(feature)]);
            let sum: i32 = sample
                .terms
                .iter()
                .map(|&(feature, count)| weight(feature) * i32::from(count))
                .sum();

            let evaluator = Evaluator::new(weights);
            let board = Board::<crate::board::Renju, _>::new(
                &played(Rule::Renju, before),
                evaluator.tallies(),
                Scalar,
            );
            let colour = board.to_move();
            assert_eq!(
                sum / WEIGHTS_PER_POINT,
                evaluator.value(&board, board.threats(colour), board.threats(!colour))
            );
        }
    }
}
