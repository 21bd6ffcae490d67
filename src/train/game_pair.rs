//! Paired games between two engines in this process, at fixed nodes.

use super::selfplay::{is_open, think};
use crate::engine::{Engine, Limits};
use crate::game::{Colour, Game};

/// The first engine's half points as Black, and then as White.
pub fn play_pair(engines: &mut [Engine; 2], opening: &Game, nodes: u64) -> [usize; 2] {
    Colour::BOTH.map(|colour| {
        let winner = play(engines, opening.clone(), nodes);
        engines.swap(0, 1);
        winner.map_or(1, |winner| 2 * usize::from(winner == colour))
    })
}

/// The winner, with the first engine as Black. An announced win is real, so the game ends there.
fn play(engines: &mut [Engine; 2], mut game: Game, nodes: u64) -> Option<Colour> {
    engines.iter_mut().for_each(Engine::new_game);
    while is_open(&game) {
        let colour = game.position().to_move;
        let report = think(&mut engines[colour.index()], &game, Limits::nodes(nodes));
        if report.score.is_win() {
            return Some(colour);
        }
        game.play(report.pv[0]).expect("the engine plays on empty cells");
    }
    game.ending()?.winner()
}
