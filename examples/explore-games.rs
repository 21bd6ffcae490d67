//! A benchmark: makes so many games of 50 moves on average, and times opening them for the explorer and
//! stepping through one. `cargo run --release --example explore-games 200000 FILE` also leaves them in
//! that file, as SGF.

use std::error::Error;
use std::fmt::Write;
use std::time::Instant;

use fivefold::{Cell, Explorer, Game, GameFilter, ReadOptions, Rule, Size};
use rand::prelude::*;

const PLAYERS: usize = 5000;
const GAMES_AN_EVENT: usize = 200;

/// The stones spread from the centre, so that many games share their first moves and often transpose.
fn moves(rng: &mut StdRng) -> Vec<Cell> {
    let (mut moves, length) = (Vec::new(), rng.random_range(20..=80_usize));
    while moves.len() < length {
        let reach = moves.len().isqrt().min(7) as u8;
        let [x, y] = [(); 2].map(|()| rng.random_range(7 - reach..=7 + reach));
        if !moves.contains(&Cell { x, y }) {
            moves.push(Cell { x, y });
        }
    }
    moves
}

fn collection(games: usize) -> Result<String, std::fmt::Error> {
    let (mut rng, mut sgf) = (StdRng::seed_from_u64(1), String::new());
    for number in 0..games {
        let [black, white] = [(); 2].map(|()| rng.random_range(0..PLAYERS));
        let (event, result) = (number / GAMES_AN_EVENT, ["B+", "W+", "0"][number % 3]);
        write!(sgf, "(;FF[4]GM[4]SZ[15]RU[Renju]EV[Event {event}]DT[{}-05-01]", 1990 + event % 35)?;
        write!(sgf, "PB[Player {black}]PW[Player {white}]RE[{result}]")?;
        for (Cell { x, y }, side) in moves(&mut rng).into_iter().zip("BW".chars().cycle()) {
            write!(sgf, ";{side}[{}{}]", char::from(b'a' + x), char::from(b'a' + y))?;
        }
        sgf += ")\n";
    }
    Ok(sgf)
}

fn main() -> Result<(), Box<dyn Error>> {
    let mut arguments = std::env::args().skip(1);
    let sgf = collection(arguments.next().map_or(Ok(200_000), |games| games.parse())?)?;
    arguments.next().map_or(Ok(()), |file| std::fs::write(file, &sgf))?;

    let (started, mut explorer) = (Instant::now(), Explorer::new(Rule::Renju));
    explorer.read("games.sgf", sgf.as_bytes(), &ReadOptions::new())?;
    println!("{} games, {} bytes: {:.2?}", explorer.game_count(), sgf.len(), started.elapsed());

    let mut game = Game::new(Rule::Renju, Size::DEFAULT);
    for _ in 0..8 {
        let started = Instant::now();
        let found = explorer.explore(game.position(), &GameFilter::default(), 50);
        println!(
            "after {} moves, {} games: {:.1?}",
            game.moves().len(),
            found.tally.games,
            started.elapsed()
        );
        let Some(most_played) = found.moves.first() else { break };
        game.play(most_played.cell)?;
    }
    Ok(())
}
