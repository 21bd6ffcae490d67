//! Prints the best move of a position: `cargo run --release --example best-move h8i9g7`.

use std::process::ExitCode;
use std::time::Duration;

use fivefold::{Cell, Engine, Error, Game, Limits, Rule, Size, parse_cells};

fn best_move(position: &str) -> Result<Cell, Error> {
    let game = Game::from_moves(Rule::Freestyle, Size::DEFAULT, &parse_cells(position)?)?;
    let line = Engine::new().best_line(game.position(), Limits::time(Duration::from_secs(1)))?;
    Ok(line.pv[0])
}

fn main() -> ExitCode {
    let position = Vec::from_iter(std::env::args().skip(1)).join(" ");
    match best_move(&position) {
        Ok(cell) => {
            println!("{cell}");
            ExitCode::SUCCESS
        }
        Err(error) => {
            eprintln!("error: {error}");
            ExitCode::FAILURE
        }
    }
}
