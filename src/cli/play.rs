//! `fivefold play`.

use anyhow::Result;

use crate::engine::Level;
use crate::game::{Colour, OpeningRule, Rule, Size};
use crate::terminal::play::{self, Options, Session};
use crate::tournament::Time;

#[derive(clap::Args)]
pub struct Arguments {
    /// freestyle, standard, renju, caro, caro-overline, or a protocol number [default: freestyle, or the opening rule's usual one]
    #[arg(long)]
    rule: Option<Rule>,
    /// The board, as 15 or 20x15
    #[arg(long, default_value_t = Size::DEFAULT)]
    size: Size,
    /// From 1, which a beginner can beat, to 10, which is full strength, in steps of 0.25
    #[arg(long, value_name = "N", default_value = "4")]
    level: Level,
    /// Your side: black or white. Under an opening rule, black is the seat that starts
    #[arg(long, alias = "color", default_value = "black")]
    colour: Colour,
    /// The most that the engine thinks about a move
    #[arg(long, value_name = "T", default_value = "3s")]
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
        play::run(Session::new(Options {
            rule: self.rule.or(self.opening_rule.map(OpeningRule::usual_rule)).unwrap_or_default(),
            size: self.size,
            level: self.level,
            time: self.time.0,
            engine_seat: (!self.two_players).then_some((!self.colour).index()),
            opening_rule: self.opening_rule,
            flipped: self.flip,
        })?)
    }
}
