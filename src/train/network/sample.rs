//! A training position in a few hundred bytes: the stones, and what the tables make of them.

use std::f32::consts::LN_2;

use crate::board::{
    DIRECTIONS, LineState, LineStates, Lines, Rules, Square, SquareSet, with_rules,
};
use crate::eval::network::context::{Context, threat_rows};
use crate::eval::{POINTS_PER_LOGIT, SCORE_PER_BIT};
use crate::game::{Colour, Position, Rule, Size};
use crate::train::positions::{Sample, TrainingPosition};

pub const LOGITS_PER_SCORE: f32 = LN_2 / SCORE_PER_BIT as f32;

#[derive(Clone)]
pub struct NetworkSample {
    pub size: Size,
    /// In the order played, Black's first.
    pub stones: Box<[Square]>,
    pub empty: SquareSet,
    pub target: f32,
    td_correction: f32,
    pub context: Context,
    table_value: i16,
    pub moves: Box<[Move]>,
}

/// The search's choice comes first.
#[derive(Clone, Copy)]
pub struct Move {
    pub square: Square,
    pub threat_rows: [u8; 2],
    table_score: i16,
}

impl Move {
    #[inline(always)]
    pub fn table_logit(&self) -> f32 {
        f32::from(self.table_score) * LOGITS_PER_SCORE
    }
}

impl Sample for NetworkSample {
    const MOVES_OF_A_DRAW: usize = 50;

    fn of(
        TrainingPosition {
            position,
            board,
            evaluator,
            target,
            td_correction,
            threat_state,
            moves,
            ..
        }: TrainingPosition<impl Rules>,
    ) -> NetworkSample {
        let colour = board.to_move();
        let scorer = evaluator.move_scorer(board, threat_state);
        NetworkSample {
            size: position.size(),
            stones: position.stones().iter().map(|&(cell, _)| Square::from_cell(cell)).collect(),
            empty: *board.empty(),
            target,
            td_correction,
            context: Context::of(board),
            table_value: evaluator.value(board, board.threats(colour), board.threats(!colour))
                as i16,
            moves: moves
                .iter()
                .map(|&square| Move {
                    square,
                    threat_rows: threat_rows(board.move_shapes(), square),
                    table_score: scorer.score(square) as i16,
                })
                .collect(),
        }
    }
}

impl NetworkSample {
    pub fn to_move(&self) -> Colour {
        Colour::after(self.stones.len())
    }

    pub fn position(&self, rule: Rule) -> Position {
        let mut position = Position::new(rule, self.size);
        for square in &self.stones {
            position.play(square.cell()).expect("these moves were played once");
        }
        position
    }

    /// For each empty cell in turn.
    pub fn line_states(&self, rule: Rule) -> Vec<[LineState; DIRECTIONS]> {
        with_rules!(rule, R => {
            let (stones, table) = (Lines::<R>::new(&self.position(rule)), LineStates::of(rule));
            self.empty.iter().map(|square| stones.states(square, table)).collect()
        })
    }

    /// As a logit.
    pub fn table_value(&self) -> f32 {
        f32::from(self.table_value) / POINTS_PER_LOGIT as f32
    }

    #[inline(always)]
    pub fn label(&self) -> f32 {
        self.target + self.td_correction
    }
}
