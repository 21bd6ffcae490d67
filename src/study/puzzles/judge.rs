//! Judges one move of a puzzle. The search proves wins and picks the defences, and the solver
//! proves that no win by threats is left. They take turns, with more work in each round.

use super::{Puzzle, Task};
use crate::engine::RootMoves;
use crate::error::Result;
use crate::game::{Cell, Ending, Game, Position};
use crate::solver::{Goal, Solution};
use crate::study::prover::Prover;

/// The search's nodes and the solver's stop checks in one round.
#[derive(Clone, Copy)]
pub struct Work {
    pub nodes: u64,
    pub checks: u32,
}

/// A person waits for the last round only where the earlier ones prove nothing.
pub const ROUNDS: [Work; 4] = [
    Work { nodes: 5000, checks: 250 },
    Work { nodes: 25_000, checks: 1500 },
    Work { nodes: 150_000, checks: 8000 },
    Work { nodes: 800_000, checks: 40_000 },
];

/// The solver takes on so many defences. After a quiet move every cell is one, which is the search's job.
const MOST_BEATEN: usize = 12;
/// While the defender's chance is below this, a quiet move may still win, so the search gets every round.
const HOPELESS: f64 = 0.15;

/// The verdict on one move of a [`Puzzle`].
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Judgement {
    /// The move ends the puzzle: it makes five, or leaves the opponent no win by threats.
    Solved,
    /// The move keeps the win, or is a four that puts the defence off. The puzzle goes on.
    Right {
        /// The opponent's most stubborn reply.
        reply: Cell,
    },
    /// The move fails.
    Wrong {
        /// Why.
        refutation: Refutation,
        /// The moves after it that show this, from the opponent's reply on.
        line: Vec<Cell>,
    },
    /// Nothing was proved before the work ran out or the order to stop came.
    Unknown,
}

/// Why a move of a [`Puzzle`] fails.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Refutation {
    /// It is forbidden.
    Forbidden,
    /// The opponent wins by force.
    Loses,
    /// After the line, no win by threats is left.
    NoWinLeft,
}

impl Puzzle {
    /// Judges the move `cell` in `position`, which is the puzzle's own or one that right moves and
    /// their replies have led to. Most verdicts take milliseconds, and none more than some seconds.
    /// It fails if the cell is taken or the game is over.
    pub fn judge(
        &self,
        position: &Position,
        cell: Cell,
        should_stop: &(dyn Fn() -> bool + Sync),
    ) -> Result<Judgement> {
        let prover = &mut Prover::new(should_stop);
        Ok(match judge(prover, self.task, position, cell, &ROUNDS)? {
            Judgement::Right { reply } if self.task == Task::Win => Judgement::Right {
                reply: longest_defence(prover, &position.after(cell)).unwrap_or(reply),
            },
            other => other,
        })
    }
}

pub fn judge(
    prover: &mut Prover,
    task: Task,
    position: &Position,
    cell: Cell,
    rounds: &[Work],
) -> Result<Judgement> {
    let mut game = Game::set_up(position.clone());
    game.play(cell)?;
    let wrong = |refutation| Judgement::Wrong { refutation, line: Vec::new() };
    Ok(match (game.ending(), task) {
        (Some(Ending::Forbidden), _) => wrong(Refutation::Forbidden),
        (Some(Ending::Full), Task::Win) => wrong(Refutation::NoWinLeft),
        (Some(_), _) => Judgement::Solved,
        (None, _) if game.legal_moves().is_empty() => Judgement::Solved,
        (None, Task::Win) => attack(prover, game.position(), rounds),
        (None, Task::Defend) => defence(prover, game.position(), rounds),
    })
}

/// `after` has the defender to move. The reply to a right move is any allowed one.
fn attack(prover: &mut Prover, after: &Position, rounds: &[Work]) -> Judgement {
    // The defences that the solver has beaten, and the one that it has proved to stop all threats.
    let (mut beaten, mut holding) = (Vec::new(), None);
    for &Work { nodes, checks } in rounds {
        loop {
            let defences = RootMoves::BEST_MOVE.excluding(beaten.iter().copied());
            let best = prover.search(after, nodes, &defences).pop();
            if (prover.should_stop)() {
                return Judgement::Unknown;
            }
            let Some(mut best) = best else { return Judgement::Right { reply: beaten[0] } };
            let reply = best.pv[0];
            if best.score.is_loss() {
                return Judgement::Right { reply };
            } else if best.score.is_win() {
                prover.engine.extend_pv(after, &mut best);
                return Judgement::Wrong { refutation: Refutation::Loses, line: best.pv };
            }
            if holding.is_none() {
                match prover.solve(&after.after(reply), Goal::Vct, checks) {
                    Solution::NoWin => holding = Some(reply),
                    Solution::Win { .. } if beaten.len() < MOST_BEATEN => {
                        beaten.push(reply);
                        continue;
                    }
                    _ => {}
                }
            }
            match holding {
                Some(reply) if best.score.win_chance(after.rule) > HOPELESS => {
                    return no_win_left(reply);
                }
                _ => break,
            }
        }
    }
    holding.map_or(Judgement::Unknown, no_win_left)
}

fn no_win_left(reply: Cell) -> Judgement {
    Judgement::Wrong { refutation: Refutation::NoWinLeft, line: vec![reply] }
}

/// The reply that puts the loss off longest, with the lengths as exact as a short search makes them.
fn longest_defence(prover: &mut Prover, lost: &Position) -> Option<Cell> {
    // The search does not tell a block from any other move once both lose at once.
    let block = lost.fives(!lost.to_move).find(|&block| !lost.is_forbidden(block));
    let best =
        prover.search(lost, ROUNDS[1].nodes, &RootMoves::BEST_MOVE.shortening_wins()).pop()?;
    block.filter(|_| best.score.plies_to_end() == Some(2)).or(Some(best.pv[0]))
}

/// `after` has the attacker to move.
fn defence(prover: &mut Prover, after: &Position, rounds: &[Work]) -> Judgement {
    for &Work { nodes, checks } in rounds {
        let solution = prover.solve(after, Goal::Vct, checks);
        if let Solution::Win { line, .. } = solution {
            return Judgement::Wrong { refutation: Refutation::Loses, line };
        }
        // The search may prove a win that begins with a quiet move, which the solver does not try.
        let Some(mut best) = prover.search(after, nodes, &RootMoves::BEST_MOVE).pop() else {
            break;
        };
        if (prover.should_stop)() {
            break;
        } else if best.score.is_win() {
            prover.engine.extend_pv(after, &mut best);
            return Judgement::Wrong { refutation: Refutation::Loses, line: best.pv };
        } else if matches!(solution, Solution::NoWin) {
            // A four has only put the defence off, if the threat is still there once it is blocked.
            let (reply, is_four) = (best.pv[0], after.fives(!after.to_move).next().is_some());
            let goes_on = is_four && !best.score.is_loss() && {
                let threat = prover.solve(&after.after(reply).after_pass(), Goal::Vct, checks);
                matches!(threat, Solution::Win { .. })
            };
            return if goes_on { Judgement::Right { reply } } else { Judgement::Solved };
        }
    }
    Judgement::Unknown
}
