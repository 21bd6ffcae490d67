//! Analysis must give the quickest win and the longest resistance. Plain minimax over the referee judges that.

use rand::prelude::*;

use super::{Engine, Limits, RootMoves, Score, SearchInfo};
use crate::game::samples::{cells_judged, crowd};
use crate::game::{Cell, Game, Position, Rule, Verdict};

/// Whether the side to move makes five within `plies`, which is odd.
fn wins(position: &Position, plies: u32) -> bool {
    position.empty_cells().any(|cell| move_wins(position, cell, plies))
}

fn move_wins(position: &Position, cell: Cell, plies: u32) -> bool {
    match position.verdict(cell, position.to_move) {
        Verdict::Five => true,
        Verdict::Forbidden => false,
        Verdict::Ordinary if plies == 1 => false,
        Verdict::Ordinary => {
            let next = position.after(cell);
            let replies = |verdict| cells_judged(&next, next.to_move, verdict);
            !next.is_full()
                && replies(Verdict::Five).is_empty()
                && replies(Verdict::Ordinary)
                    .iter()
                    .all(|&reply| wins(&next.after(reply), plies - 2))
        }
    }
}

/// The plies to the five after this move, if they are at most `most`.
fn length(position: &Position, cell: Cell, most: u32) -> Option<u32> {
    (1..=most).find(|&plies| match plies % 2 {
        1 => move_wins(position, cell, plies),
        _ => wins(&position.after(cell), plies - 1),
    })
}

fn analysis(position: &Position, root_moves: RootMoves, nodes: u64) -> Vec<SearchInfo> {
    Engine::new().search_lines(position, Limits::nodes(nodes), &root_moves, &mut ())
}

#[test]
fn proven_lines_are_the_best_that_minimax_finds() {
    const MOST_PLIES: u32 = 5;
    let mut lengths_seen = [0; MOST_PLIES as usize + 1];
    let mut rng = StdRng::seed_from_u64(11);
    for rule in Rule::ALL {
        let mut pending = Vec::from_iter((0..600).map(|_| crowd(&mut rng, rule, 7)));
        while let Some(position) = pending.pop() {
            if position.empty_cells().count() > 16 {
                continue;
            }
            let lines = analysis(&position, RootMoves::best(2).shortening_wins(), 5000);
            let is_short =
                |score: Score| score.plies_to_end().is_some_and(|plies| plies <= MOST_PLIES);
            let lines = Vec::from_iter(lines.into_iter().take_while(|line| is_short(line.score)));
            let Some(best) = lines.first() else { continue };
            // Lost positions are rare among random ones, but one follows each win.
            if best.score.plies_to_end() == Some(MOST_PLIES) {
                pending.push(position.after(best.pv[0]));
            }
            let allowed =
                |&cell: &Cell| position.verdict(cell, position.to_move) != Verdict::Forbidden;
            let mut lengths = Vec::from_iter(
                position
                    .empty_cells()
                    .filter(allowed)
                    .map(|cell| length(&position, cell, MOST_PLIES)),
            );
            // Quick wins come first, then the undecided moves, and then the losses from the slowest.
            lengths.sort_by_key(|plies| match plies.map(|plies| plies as i32) {
                Some(plies) if plies % 2 == 1 => plies - 100,
                Some(plies) => 100 - plies,
                None => 0,
            });
            for (line, plies) in lines.iter().zip(lengths) {
                assert_eq!(line.score.plies_to_end(), plies, "{lines:?} {position:?}");
                assert_eq!(
                    length(&position, line.pv[0], MOST_PLIES),
                    plies,
                    "{lines:?} {position:?}"
                );
                lengths_seen[plies.unwrap() as usize] += 1;
            }
        }
    }
    assert!(lengths_seen[1..].iter().all(|&count| count > 0), "{lengths_seen:?}");
}

#[test]
fn a_quicker_win_than_the_first_is_found_and_its_line_ends_with_the_five() {
    let mut rng = StdRng::seed_from_u64(12);
    let mut shortened = 0;
    for rule in Rule::ALL.into_iter().cycle().take(400) {
        let position = crowd(&mut rng, rule, 15);
        let glance = analysis(&position, RootMoves::best(1), 1000).remove(0).score;
        if !glance.is_win() || glance.plies_to_end() < Some(7) {
            continue;
        }
        let first = analysis(&position, RootMoves::best(1), 20_000).remove(0).score;
        let best = analysis(&position, RootMoves::best(1).shortening_wins(), 20_000).remove(0);
        assert!(best.score >= first, "{position:?}");
        if best.score.plies_to_end() == Some(best.pv.len() as u32) {
            let mut game = Game::set_up(position.clone());
            best.pv.iter().for_each(|&cell| game.play(cell).unwrap());
            assert_eq!(game.ending().unwrap().winner(), Some(position.to_move));
            shortened += usize::from(best.score > first);
        }
    }
    assert!(shortened >= 2, "only {shortened} wins were shortened");
}
