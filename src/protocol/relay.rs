//! The protocol for somebody else's brain, which only has to choose moves.

use std::io::{BufRead, Write};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail, ensure};

use super::command::{Command, Commands, Owner};
use super::settings::{DEFAULT_TURN, Settings};
use super::stones::{Stones, point_of};
use crate::game::{Cell, Game};

/// Speaks the Gomocup protocol until `END` or the end of `input`, and asks `choose` for each move.
/// That is given the game and the time that it may take, and its first error ends the loop.
///
/// ```
/// let (input, mut output) = ("START 15\nTURN 0,0\nEND\n", Vec::new());
/// fivefold::run_brain(input.as_bytes(), &mut output, "first-cell", |game, _time| {
///     game.legal_moves().first().copied().ok_or("no move is legal")
/// })?;
/// assert_eq!(output, b"OK\n1,0\n");
/// # Ok::<(), &str>(())
/// ```
pub fn run_brain<E>(
    input: impl BufRead,
    mut output: impl Write,
    name: &str,
    mut choose: impl FnMut(&Game, Duration) -> Result<Cell, E>,
) -> Result<(), E> {
    let mut relay = Relay { settings: Settings::default(), stones: None };
    for command in Commands::new(input).take_while(|command| *command != Command::End) {
        let asked = Instant::now();
        let reply = match relay.obey(command, name) {
            Ok(Reply::Nothing) => continue,
            Ok(Reply::Line(line)) => Ok(line),
            Ok(Reply::Move(stones, game)) => {
                let budget = relay
                    .settings
                    .limits(asked.elapsed())
                    .budget(game.position().empty_cells().count());
                let cell = choose(&game, budget.map_or(DEFAULT_TURN, |budget| budget.usual()))?;
                relay.settings.charge_clock(asked.elapsed());
                relay.commit(stones, cell)
            }
            Err(error) => Err(error),
        };
        let line = reply.unwrap_or_else(|error| format!("ERROR {error:#}")) + "\n";
        if output.write_all(line.as_bytes()).and_then(|()| output.flush()).is_err() {
            break;
        }
    }
    Ok(())
}

struct Relay {
    settings: Settings,
    stones: Option<Stones>,
}

enum Reply {
    Nothing,
    Line(String),
    Move(Stones, Game),
}

impl Relay {
    fn obey(&mut self, command: Command, name: &str) -> Result<Reply> {
        let stones = self.stones.clone().context("there is no board yet: send START first");
        let fresh = match command {
            Command::Start(size) | Command::StartBothSides(size) => Stones::new(size),
            Command::Restart => Stones::new(stones?.size),
            Command::Takeback(point) => {
                let mut stones = stones?;
                stones.remove(point)?;
                stones
            }
            Command::Begin => return self.turn(stones?),
            Command::Board(list) => return self.turn(Stones::listed(stones?.size, list)?),
            Command::Turn(point) => {
                let mut stones = stones?;
                stones.add(point, Owner::Opponent)?;
                return self.turn(stones);
            }
            Command::About => return Ok(Reply::Line(format!("name={name:?}"))),
            Command::Info { key, value } => {
                // Managers take any reply for a forfeit, even one to a bad value.
                let _ = self.settings.set(&key, &value);
                return Ok(Reply::Nothing);
            }
            Command::Invalid(cause) => bail!(cause),
            _ => return Ok(Reply::Line("UNKNOWN command".to_owned())),
        };
        if fresh.len() == 0 {
            self.settings.reset_clock();
        }
        self.stones = Some(fresh);
        Ok(Reply::Line("OK".to_owned()))
    }

    /// The game has its moves in order, if the manager listed them so.
    fn turn(&self, stones: Stones) -> Result<Reply> {
        let position = stones.position(self.settings.rule())?;
        let played = Game::from_moves(position.rule, stones.size, &stones.cells()).ok();
        let game = played
            .filter(|game| *game.position() == position)
            .unwrap_or_else(|| Game::set_up(position));
        ensure!(game.ending().is_none(), "the game is over");
        Ok(Reply::Move(stones, game))
    }

    fn commit(&mut self, mut stones: Stones, cell: Cell) -> Result<String> {
        stones.add(point_of(cell), Owner::Brain)?;
        self.stones = Some(stones);
        Ok(format!("{},{}", cell.x, cell.y))
    }
}
