//! Lengthens lines for people to read. The search's own lines end early, wherever a table hit or a
//! win by fours settled the position.

use super::{Engine, Limits, SearchInfo};
use crate::game::{Game, Position};

const NODES: u64 = 3000;
const LEAST_PLIES: usize = 5;

impl Engine {
    /// Plays a proven line on to its five, and any other on to a few moves, by short searches.
    /// `line` is one that [`analyze`](Engine::analyze) gave for `position`.
    pub fn extend_pv(&mut self, position: &Position, line: &mut SearchInfo) {
        let (mut game, score) = (Game::set_up(position.clone()), line.score);
        for ply in 0.. {
            if ply == line.pv.len() && (score.is_proven() || ply < LEAST_PLIES) {
                let must_win = score.is_proven() && score.is_win() == (ply % 2 == 0);
                let next = self.search(game.position(), Limits::nodes(NODES), &mut ());
                line.pv.extend(
                    next.filter(|next| !must_win || next.score.is_win()).map(|next| next.pv[0]),
                );
            }
            if line.pv.get(ply).is_none_or(|&cell| game.play(cell).is_err()) {
                return line.pv.truncate(ply);
            } else if game.ending().is_some() {
                return line.pv.truncate(ply + 1);
            }
        }
    }
}
