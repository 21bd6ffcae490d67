//! `fivefold play`.

use std::time::Duration;

use anyhow::Result;

use crate::engine::Level;
use crate::game::{Colour, OpeningRule, Rule, Size};
use crate::session::NewGame;
use crate::terminal::play;
use crate::tournament::Time;

#[derive(clap::Args)]
pub struct Arguments {
    /// freestyle, standard, renju, caro, caro-overline, or a protocol number [default: freestyle, or the opening rule's usual one]
    #[arg(long)]
    rule: Option<Rule>,
    /// The board, as 15 or 20x15
    #[arg(long, default_value_t = NewGame::default().size)]
    size: Size,
    /// From 1, which a beginner can beat, to 10, which is full strength, in steps of 0.25
    #[arg(long, value_name = "N", default_value_t = NewGame::default().level)]
    level: Level,
    /// Your side: black or white. Under an opening rule, black is the seat that starts [default: black]
    #[arg(long, alias = "color")]
    colour: Option<Colour>,
    /// The most that the engine thinks about a move
    #[arg(long, value_name = "T", default_value_t = Time(Duration::from_millis(NewGame::default().move_millis)))]
    time: Time,
    /// pro, long-pro, swap, swap2, swap-first, rif, yamaguchi, soosorv-8 or taraguchi-10
    #[arg(long, value_name = "NAME")]
    opening_rule: Option<OpeningRule>,
    /// Two people at one board
    #[arg(long)]
    two_players: bool,
    /// Draw row 1 at the bottom, as renju books do
    #[arg(long)]
    flip: bool,
}

impl Arguments {
    pub fn run(self) -> Result<()> {
        let engine_seat =
            self.colour.map(|colour| (!colour).index()).or(NewGame::default().engine_seat);
        let game = NewGame {
            rule: self.rule.unwrap_or(NewGame::usual_rule(self.opening_rule)),
            size: self.size,
            opening_rule: self.opening_rule,
            engine_seat: engine_seat.filter(|_| !self.two_players),
            level: self.level,
            move_millis: self.time.0.as_millis().try_into()?,
            clock: None,
        };
        play::run(&game, self.flip)
    }
}
