//! A benchmark: the engine's choices under an opening rule against random legal ones. After the
//! opening, both sides play alike. `cargo run --release --example opening-choices soosorv-8 100`

use std::error::Error;

use fivefold::{Engine, Limits, OpeningRule, SeatedGame, Size, Step};
use rand::prelude::*;
use rayon::prelude::*;

const NODES_A_CHOICE: u64 = 200_000;
const NODES_A_MOVE: u64 = 10_000;
const DRAW_AT_STONES: usize = 200;

/// The chooser's half points. It starts the even games.
fn play(opening_rule: OpeningRule, number: u64) -> Result<usize, fivefold::Error> {
    let mut seated = SeatedGame::new(opening_rule, opening_rule.usual_rule(), Size::DEFAULT)?;
    let (mut engines, mut rng) = ([Engine::new(), Engine::new()], StdRng::seed_from_u64(number));
    let chooser = number as usize % 2;
    while seated.game().ending().is_none() && seated.game().moves().len() < DRAW_AT_STONES {
        let (engine, seed) = (&mut engines[seated.seat()], rng.random());
        let choices = match (seated.step(), seated.seat() == chooser) {
            (Step::Play, _) => {
                engine.choose(&seated, Limits::nodes(NODES_A_MOVE), seed, &mut ())?
            }
            (_, true) => engine.choose(&seated, Limits::nodes(NODES_A_CHOICE), seed, &mut ())?,
            (_, false) => Vec::from_iter(seated.legal_choices().choose(&mut rng).copied()),
        };
        choices.into_iter().try_for_each(|choice| seated.choose(choice))?;
    }
    let winner = seated.game().ending().and_then(|ending| ending.winner());
    Ok(winner.map_or(1, |colour| 2 * usize::from(seated.seat_of(colour) == chooser)))
}

fn main() -> Result<(), Box<dyn Error>> {
    let mut arguments = std::env::args().skip(1);
    let opening_rule = arguments.next().ok_or("name an opening rule")?.parse()?;
    let games: u64 = arguments.next().map_or(Ok(100), |games| games.parse())?;
    let halves: Vec<usize> = (0..games)
        .into_par_iter()
        .map(|number| play(opening_rule, number))
        .collect::<Result<_, _>>()?;
    let [losses, draws, wins] =
        [0, 1, 2].map(|half| halves.iter().filter(|&&own| own == half).count());
    let percent = 50.0 * halves.iter().sum::<usize>() as f64 / games as f64;
    println!("{opening_rule}: {percent:.1}% in {games} games, +{wins} ={draws} -{losses}");
    Ok(())
}
