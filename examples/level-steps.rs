//! A benchmark: each step of strength against the one below, from the empty board, with both colours.
//! `cargo run --release --example level-steps 400 1 6` plays 400 games for each step up to level 6.

use std::error::Error;

use fivefold::{Colour, Engine, Game, Level, Limits, Rule, Size};
use rayon::prelude::*;

const DRAW_AT_STONES: usize = 150;
/// The first move wins nearly every game between strong levels, so Black begins off the centre.
const FIRST_MOVES: [&str; 6] = ["b2", "c2", "d2", "c3", "f2", "h2"];

/// The half points of the upper level, which is Black in the even games.
fn play(engines: &mut [Engine; 2], number: u64) -> Result<usize, fivefold::Error> {
    let first = FIRST_MOVES[number as usize / 2 % FIRST_MOVES.len()].parse()?;
    let mut game = Game::from_moves(Rule::Freestyle, Size::DEFAULT, &[first])?;
    let upper = if number.is_multiple_of(2) { Colour::Black } else { Colour::White };
    while game.ending().is_none() && game.moves().len() < DRAW_AT_STONES {
        let engine = &mut engines[usize::from(game.position().to_move() == upper)];
        engine.set_seed(number);
        game.play(engine.best_line(game.position(), Limits::none())?.pv[0])?;
    }
    let winner = game.ending().and_then(|ending| ending.winner());
    Ok(winner.map_or(1, |winner| 2 * usize::from(winner == upper)))
}

fn main() -> Result<(), Box<dyn Error>> {
    let arguments = Vec::from_iter(std::env::args().skip(1));
    let [games, from, to] = &arguments[..] else { return Err("give GAMES FROM TO".into()) };
    let (games, from, to): (u64, Level, Level) = (games.parse()?, from.parse()?, to.parse()?);
    let steps = Level::all().zip(Level::all().skip(1)).skip_while(|&(lower, _)| lower != from);
    for (lower, upper) in steps.take_while(|&(lower, upper)| lower != to && upper != Level::FULL) {
        let engines = || {
            [lower, upper].map(|level| {
                let mut engine = Engine::new();
                engine.set_level(level);
                engine
            })
        };
        let halves: usize =
            (0..games).into_par_iter().map_init(engines, play).sum::<Result<_, _>>()?;
        println!("{upper} against {lower}: {:.0}%", 50.0 * halves as f64 / games as f64);
    }
    Ok(())
}
