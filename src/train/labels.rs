//! The value that a position is taught: its search's score, revised by the later ones as in TD(λ).

use crate::engine::{Score, logistic};
use crate::eval::POINTS_PER_LOGIT;
use crate::self_play::Turn;

/// The share of a change in the search's score that is carried back to the position before.
const LAMBDA: f32 = 0.9;
/// Less is carried back across an exploration move. It changes the game, but most of what was
/// misjudged is still on the board.
const LAMBDA_OVER_EXPLORATION: f32 = 0.63;

pub fn chance(score: i16) -> f32 {
    logistic(f64::from(score) / f64::from(POINTS_PER_LOGIT)) as f32
}

/// What the later searches add to each one's chance of winning. They see much further than it did.
pub fn td_corrections(turns: &[Turn]) -> Vec<f32> {
    let mut corrections = vec![0.0; turns.len()];
    for (index, pair) in turns.windows(2).enumerate().rev() {
        let (own, reply, later) =
            (chance(pair[0].score), chance(pair[1].score), corrections[index + 1]);
        corrections[index] = if Score(pair[0].score.into()).is_proven() {
            0.0
        } else if pair[0].played == pair[0].best {
            LAMBDA * (1.0 - reply - later - own)
        } else {
            (-LAMBDA_OVER_EXPLORATION * later).clamp(-own, 1.0 - own)
        };
    }
    corrections
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::game::Cell;

    #[test]
    fn a_later_win_revises_the_chances_before_it_and_exploration_is_not_held_against_the_position()
    {
        let turn = |score, explored: bool| Turn {
            played: Cell { x: explored.into(), y: 0 },
            best: Cell { x: 0, y: 0 },
            score,
        };
        let (level, exploration, won) = (turn(0, false), turn(0, true), turn(29_995, false));
        assert_eq!(
            td_corrections(&[level, level, won]),
            [LAMBDA * LAMBDA / 2.0, -LAMBDA / 2.0, 0.0]
        );
        assert_eq!(td_corrections(&[exploration, won]), [0.0, 0.0]);
        assert_eq!(
            td_corrections(&[exploration, level, won])[0],
            LAMBDA_OVER_EXPLORATION * LAMBDA / 2.0
        );
        assert_eq!(td_corrections(&[won, level]), [0.0, 0.0]);
    }
}
