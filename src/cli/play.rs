//! `fivefold play`.

use std::ffi::OsString;
use std::time::Duration;

use anyhow::{Result, ensure};

use crate::engine::Level;
use crate::game::{Colour, OpeningRule};
use crate::io::output::STDIN;
use crate::session::{NewGame, Session};
use crate::terminal::open::Choices;
use crate::terminal::play;
use crate::tournament::Time;

#[derive(clap::Args)]
pub struct Arguments {
    /// A game to play on, or a set-up position: a file, a link, or moves such as h8i9g7 [default: a new game]
    #[arg(value_name = "GAME", conflicts_with = "opening_rule")]
    game: Option<OsString>,
    #[command(flatten)]
    choices: Choices,
    /// From 1, which a beginner can beat, to 10, which is full strength, in steps of 0.25
    #[arg(long, value_name = "N", default_value_t = NewGame::default().level)]
    level: Level,
    /// Your side: black or white. Under an opening rule, black is the seat that starts [default: the side to move]
    #[arg(long, alias = "color")]
    colour: Option<Colour>,
    /// The most that the engine thinks about a move
    #[arg(long, value_name = "T", default_value_t = Time(Duration::from_millis(NewGame::default().move_millis)))]
    time: Time,
    /// pro, long-pro, swap, swap2, swap-first, rif, yamaguchi, soosorv-8 or taraguchi-10. It brings its usual rule, unless --rule names another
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
        let (usual, choices) = (NewGame::default(), &self.choices);
        let settings = NewGame {
            rule: choices.rule.unwrap_or(NewGame::usual_rule(self.opening_rule)),
            size: choices.size.unwrap_or(usual.size),
            opening_rule: self.opening_rule,
            engine_seat: usual.engine_seat.filter(|_| !self.two_players),
            level: self.level,
            move_millis: self.time.0.as_millis().try_into()?,
            clock: None,
        };
        let mut session = match &self.game {
            None => {
                ensure!(choices.number.is_none(), "--game needs a file to take the game from");
                Session::new_game(&settings)?
            }
            Some(game) => {
                ensure!(game != STDIN, "stdin is where your moves come from; name a file");
                let games = choices.open(game, settings.size)?;
                let index = choices.index(&games)?;
                Session::of_games(games, index, &settings)?
            }
        };
        if let Some(colour) = self.colour {
            session.take_side(colour)?;
        }
        play::run(session, self.flip)
    }
}
