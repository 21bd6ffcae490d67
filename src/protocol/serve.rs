//! The brain's loop: one command in, at most one reply out.

use std::io::stdout;
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Result, bail};

use super::brain::{Brain, worded};
use super::command::{Command, Owner};
use super::inbox::{self, EndOrder, QueuedCommand, Signals};
use super::settings::Settings;
use super::stones::Stones;
use crate::engine::{Engine, RootMoves, Until, system_clock};
use crate::game::{Game, Size};

/// The opponent's turn gets at most this many searches, each with the limits of a move.
const PONDER_SEARCHES: u32 = 8;

/// Speaks the protocol on stdin and stdout until `END`, the end of input, or a closed stdout.
///
/// `notes` are start-up problems, which are passed on at the first `START`. Only under Yixin-Board can
/// the brain have work to lose, so `catch_signals` is called before the first of its commands.
pub fn serve(engine: Engine, settings: Settings, notes: Vec<String>, catch_signals: fn(EndOrder)) {
    let (signals, mut stdout) = (Arc::new(Signals::new(system_clock)), stdout());
    let mut brain = Brain::new(engine, settings, &signals, &mut stdout);
    brain.start_up_notes = notes;
    let (commands, mut end_order) = inbox::open(&signals);
    for (handled, queued) in (1..).zip(commands) {
        end_order.take_if(|_| queued.command.is_from_yixin()).into_iter().for_each(catch_signals);
        brain.handle(queued);
        if brain.link.output.closed {
            break;
        }
        brain.ponder(&|| signals.has_input_after(handled));
    }
    brain.close_book();
}

impl Brain<'_> {
    pub fn handle(&mut self, QueuedCommand { command, arrived, request }: QueuedCommand) {
        // A request that waited behind another gets its own full time.
        (self.link.request, self.link.started) = (request, arrived.max(self.link.started));
        let searches = command.starts_search();
        let reply = self.reply_to(command);
        // A manager may suspend us as soon as it has the move, so the clock is read first.
        if searches {
            let used = self.link.elapsed();
            self.settings.charge_clock(used);
            self.link.started += used;
            (self.ponder_searches_left, self.has_searched) = (PONDER_SEARCHES, true);
        }
        match reply {
            Ok(None) => {}
            Ok(Some(reply)) => self.link.output.send(&reply),
            Err(error) => self.link.output.send(&format!("ERROR {}", worded(&error))),
        }
    }

    fn reply_to(&mut self, command: Command) -> Result<Option<String>> {
        if command.is_from_yixin()
            && !std::mem::replace(&mut self.settings.for_yixin, true)
            && self.may_need_transposing
        {
            let empty = self.stones.as_mut().filter(|stones| stones.len() == 0);
            empty.into_iter().for_each(|stones| stones.size = stones.size.transposed());
        }
        let reply = match command {
            Command::Start(size) => self.start(size),
            // Yixin-Board's pairs are row,column, so to us its board lies on its side.
            Command::StartBothSides(size) if self.settings.for_yixin => {
                self.start(size.transposed())
            }
            Command::StartBothSides(size) => {
                let reply = self.start(size);
                self.may_need_transposing = true;
                reply
            }
            Command::Restart => self.start(self.stones()?.size),
            Command::Begin => self.play(self.stones()?)?,
            Command::Turn(point) => {
                let mut stones = self.stones()?;
                if self.settings.for_yixin {
                    stones = stones.for_opponent_to_move();
                }
                stones.add(point, Owner::Opponent)?;
                self.play(stones)?
            }
            Command::Board(list) => self.play(Stones::listed(self.stones()?.size, list)?)?,
            Command::Swap2(moves) => self.swap2(moves)?,
            Command::Takeback(point) => {
                let mut stones = self.stones()?;
                stones.remove(point)?;
                self.stones = Some(stones);
                "OK".to_owned()
            }
            Command::Play(point) => self.commit(self.stones()?, point)?,
            Command::About => {
                format!(
                    r#"name="fivefold", version="{}", author="The fivefold authors""#,
                    env!("CARGO_PKG_VERSION")
                )
            }
            Command::Info { key, value } => {
                if let Err(error) = self.settings.set(&key, &value) {
                    log::warn!("INFO {key} is ignored: {error}");
                }
                return Ok(None);
            }
            Command::Yixin(command) => return self.reply_to_yixin(command),
            Command::End => return Ok(None),
            Command::Unknown(what) => format!("UNKNOWN {what}"),
            Command::Invalid(cause) => bail!(cause),
        };
        Ok(Some(reply))
    }

    fn start(&mut self, size: Size) -> String {
        for note in std::mem::take(&mut self.start_up_notes) {
            self.say(&note);
        }
        (self.stones, self.may_need_transposing) = (Some(Stones::new(size)), false);
        // Yixin-Board sends START before every position, and clears the table by a command of its own.
        if !self.settings.for_yixin {
            self.engine.new_game();
        }
        self.settings.reset_clock();
        "OK".to_owned()
    }

    /// Fills the table with the opponent's choices, in silence, until the manager speaks again.
    fn ponder(&mut self, has_input: &(dyn Fn() -> bool + Sync)) {
        while self.settings.ponders && self.ponder_searches_left > 0 && !has_input() {
            let stones = self.stones.clone().filter(|stones| stones.answered);
            let position = stones
                .and_then(|stones| stones.for_side_to_move().position(self.settings.rule()).ok())
                .filter(|position| Game::set_up(position.clone()).ending().is_none());
            let Some(position) = position else { return };
            let limits = self.settings.limits(Duration::ZERO).with_clock(self.link.signals.clock);
            self.engine.set_keeps_table(true);
            self.engine.search_or_fall_back(
                &position,
                limits,
                &RootMoves::BEST_MOVE,
                &mut Until(has_input),
            );
            self.ponder_searches_left -= u32::from(!has_input());
        }
    }
}
