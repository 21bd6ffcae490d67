//! A move even when the search fails, since a forfeit is worse than any move.

use std::cmp::Reverse;
use std::panic::{AssertUnwindSafe, catch_unwind};

use super::{Engine, Limits, RootMoves, SearchInfo, SearchListener};
use crate::game::{Cell, Position, Verdict};

/// Remembers the last finished depth.
struct LatestLine<'a> {
    listener: &'a mut dyn SearchListener,
    latest: Option<SearchInfo>,
}

impl SearchListener for LatestLine<'_> {
    fn progress(&mut self, lines: &[SearchInfo]) {
        self.latest = lines.first().cloned();
        self.listener.progress(lines);
    }

    fn should_stop(&mut self) -> bool {
        self.listener.should_stop()
    }
}

impl Engine {
    /// The best lines, of which there is one unless the board is full. A panic on any of the search's
    /// threads still gives a legal move, and so do bans that leave none.
    pub(crate) fn lines_or_fall_back(
        &mut self,
        position: &Position,
        limits: Limits,
        root_moves: &RootMoves,
        listener: &mut dyn SearchListener,
    ) -> Vec<SearchInfo> {
        let mut latest_line = LatestLine { listener, latest: None };
        // Whatever the search left half done is dropped below.
        let search =
            AssertUnwindSafe(|| self.search_lines(position, limits, root_moves, &mut latest_line));
        let mut lines = catch_unwind(search).unwrap_or_else(|_| {
            log::error!("the search failed; playing the best move known");
            self.release_table();
            Vec::from_iter(latest_line.latest)
        });
        if lines.is_empty() {
            lines.extend(plain_move(position).map(SearchInfo::unsearched));
        }
        lines
    }

    /// The best line of `lines_or_fall_back`.
    pub(crate) fn search_or_fall_back(
        &mut self,
        position: &Position,
        limits: Limits,
        root_moves: &RootMoves,
        listener: &mut dyn SearchListener,
    ) -> Option<SearchInfo> {
        self.lines_or_fall_back(position, limits, root_moves, listener).into_iter().next()
    }
}

/// A five, a block, or the allowed cell nearest the last stone. It trusts only the referee.
fn plain_move(position: &Position) -> Option<Cell> {
    let colour = position.to_move;
    let last = position.stones().last().map_or(position.size().centre(), |&(cell, _)| cell);
    position.empty_cells().max_by_key(|&cell| {
        let verdict = position.verdict(cell, colour);
        let blocks = position.verdict(cell, !colour) == Verdict::Five;
        (
            verdict != Verdict::Forbidden,
            verdict == Verdict::Five,
            blocks,
            Reverse(cell.distance(last)),
        )
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::game::Rule;
    use crate::game::samples::{cell, played};

    /// Panics inside the search, at the first look for an interruption after so many depths.
    struct Saboteur(u32);

    impl SearchListener for Saboteur {
        fn progress(&mut self, _: &[SearchInfo]) {
            self.0 = self.0.saturating_sub(1);
        }

        fn should_stop(&mut self) -> bool {
            assert!(self.0 > 0, "sabotage");
            false
        }
    }

    #[test]
    fn a_search_that_panics_plays_its_last_finished_depth_and_the_next_is_unharmed() {
        let position = played(Rule::Renju, "c4e5d7");
        let search = |engine: &mut Engine| engine.search(&position, Limits::nodes(3000), &mut ());
        for threads in [1, 3] {
            let mut engine = Engine { thread_count: threads, ..Engine::new() };
            let report = engine
                .search_or_fall_back(
                    &position,
                    Limits::none(),
                    &RootMoves::BEST_MOVE,
                    &mut Saboteur(4),
                )
                .unwrap();
            assert!(report.depth >= 4 && position.stone(report.pv[0]).is_none());
            engine.thread_count = 1;
            assert_eq!(search(&mut engine).unwrap().pv, search(&mut Engine::new()).unwrap().pv);
        }
    }

    #[test]
    fn the_referee_alone_wins_blocks_and_avoids_forbidden_cells() {
        let choice = |moves| plain_move(&played(Rule::Renju, moves)).unwrap();
        assert_eq!(choice("h8a1i8a2j8a3k8g8b9a4"), cell("l8"));
        assert_eq!(choice("a1o15a2m13a3c9a4"), cell("a5"));
        assert_ne!(choice("f8l12g8k11h6j10h7i9m13a1"), cell("h8"));
    }
}
