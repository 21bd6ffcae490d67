//! Lines for people to read. The search's own stop where the table or tactics took over.

use super::{Engine, Limits, Report};
use crate::game::{Position, Verdict};

const NODES: u64 = 3000;
const LEAST_PLIES: usize = 5;

impl Engine {
    /// Plays a proven line on to its five, and any other on to a few moves.
    pub fn finish_line(&mut self, position: &Position, line: &mut Report) {
        let (mut position, score) = (position.clone(), line.score);
        for ply in 0.. {
            if ply == line.pv.len() && (score.is_proven() || ply < LEAST_PLIES) {
                let must_win = score.is_proven() && score.is_win() == (ply % 2 == 0);
                let next = self.search(&position, Limits::nodes(NODES), &mut ());
                line.pv.extend(
                    next.filter(|next| !must_win || next.score.is_win()).map(|next| next.pv[0]),
                );
            }
            let Some(&cell) = line.pv.get(ply) else { return };
            if position.verdict(cell, position.to_move) != Verdict::Ordinary {
                return line.pv.truncate(ply + 1);
            }
            position.play(cell).expect("a line has empty cells");
        }
    }
}
