//! `fivefold play`.

use anyhow::Result;

use super::BoardArguments;
use crate::engine::Level;
use crate::game::Colour;
use crate::terminal::play::{self, Options, Session};
use crate::tournament::Time;

#[derive(clap::Args)]
pub struct Arguments {
    #[command(flatten)]
    board: BoardArguments,
    /// From 1, which a beginner can beat, to 10, which is full strength
    #[arg(long, value_name = "N", default_value = "4")]
    level: Level,
    /// Your side: black or white. With --swap2, black places the first three stones
    #[arg(long, alias = "color", default_value = "black")]
    colour: Colour,
    /// The most that the engine thinks about a move
    #[arg(long, value_name = "T", default_value = "3s")]
    time: Time,
    /// Open by Swap2
    #[arg(long)]
    swap2: bool,
    /// Two people at one board
    #[arg(long)]
    two_players: bool,
    /// Draw row 1 at the bottom, as renju books do
    #[arg(long)]
    flip: bool,
}

impl Arguments {
    pub fn run(self) -> Result<()> {
        play::run(Session::new(Options {
            rule: self.board.rule,
            size: self.board.size,
            level: self.level,
            time: self.time.0,
            engine_seat: (!self.two_players).then_some((!self.colour).index()),
            swap2: self.swap2,
            flipped: self.flip,
        })?)
    }
}
