//! A training position as the tables see it: the weights that its position and its moves use.

use super::positions::{Sample, TrainingPosition};
use crate::board::Rules;
use crate::eval::Weights;
use crate::eval::features::{self, ENEMY_CELL, MOVE_FEATURES, OWN_CELL};

/// An index into both sides' weights laid end to end.
pub type Feature = u16;
const _: () = assert!(2 * features::COUNT <= Feature::MAX as usize);

#[derive(Clone)]
pub struct TableSample {
    /// Each value weight that counts, and how many times.
    pub terms: Box<[(Feature, u16)]>,
    pub target: f32,
    pub moves: Box<[[Feature; MOVE_FEATURES]]>,
}

impl Sample for TableSample {
    const MOVES_OF_A_DRAW: usize = 0;

    fn of(
        TrainingPosition { position, board, target, threat_state, moves, .. }: TrainingPosition<
            impl Rules,
        >,
    ) -> TableSample {
        let colour = board.to_move();
        let first = colour.index() % Weights::side_count(position.rule) * features::COUNT;
        let feature = |index: usize| (first + index) as Feature;

        let initiative = features::initiative(board.threats(colour), board.threats(!colour));
        let mut used = vec![feature(initiative)];
        for (table, owner) in [(OWN_CELL, colour), (ENEMY_CELL, !colour)] {
            let shapes = board.empty().iter().map(|square| board.shape(square, owner).index());
            used.extend(
                shapes.filter(|&shape| shape != 0).map(|shape| feature(table.at(shape, 0))),
            );
        }
        used.sort_unstable();
        let terms = used.chunk_by(|a, b| a == b).map(|same| (same[0], same.len() as u16)).collect();
        let moves = moves.iter().map(|&square| {
            features::of_move(board.move_shapes(), square, threat_state).map(feature)
        });
        TableSample { terms, target, moves: moves.collect() }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::board::{Board, Renju};
    use crate::eval::{Evaluator, WEIGHTS_PER_POINT};
    use crate::game::samples::played;
    use crate::game::{Colour, Rule, Size, parse_cells};
    use crate::self_play::{PlayedGame, SelfPlaySettings, Turn};
    use crate::simd::Scalar;
    use crate::train::positions::extract;

    fn samples_of(rule: Rule, moves: &str, winner: Colour) -> Vec<TableSample> {
        let settings =
            SelfPlaySettings { rule, size: Size::DEFAULT, nodes: 0, seed: 0, weights_checksum: 0 };
        let moves = parse_cells(moves)
            .unwrap()
            .into_iter()
            .map(|cell| Turn { played: cell, best: cell, score: 0 })
            .collect();
        let game = PlayedGame { number: 0, winner: Some(winner), opening: Vec::new(), moves };
        extract(&settings, &game, &Evaluator::new(Weights::seed(rule)), 0.5).unwrap()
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
            let weights = Weights::embedded(Rule::Renju, Size::DEFAULT);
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
            let board =
                Board::<Renju, _>::new(&played(Rule::Renju, before), evaluator.tallies(), Scalar);
            let colour = board.to_move();
            assert_eq!(
                sum / WEIGHTS_PER_POINT,
                evaluator.value(&board, board.threats(colour), board.threats(!colour))
            );
        }
    }
}
