//! The brain's loop: one command in, at most one reply out.

use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail, ensure};
use rand::prelude::*;

use super::command::{Command, Owner, Point};
use super::inbox::{self, Letter, Signals};
use super::output::{Output, format_moves};
use super::settings::Settings;
use super::stones::{Stones, point_of};
use crate::engine::balance::random_opening;
use crate::engine::{Engine, Limits, Report, Watcher};
use crate::game::{Cell, Size};

/// The manager may have started its clock before our first instruction ran.
const LAUNCH_ALLOWANCE: Duration = Duration::from_millis(15);
const SWAP2_CANDIDATES: usize = 128;

/// Speaks the protocol on stdin and stdout until `END`, the end of input, or a closed stdout.
/// `notes` are start-up problems, which are passed on with the first reply that may carry them.
pub fn serve(engine: Engine, settings: Settings, notes: Vec<String>) {
    let (letters, signals) = inbox::open();
    let link = Link {
        output: Output::default(),
        signals: &signals,
        request: 0,
        started: Instant::now(),
        announced_win: false,
    };
    let mut brain = Brain { engine, settings, link, stones: None, notes, has_thought: false };
    for letter in letters {
        brain.handle(letter);
        if brain.link.output.closed {
            break;
        }
    }
}

/// The manager, as a running search sees it.
struct Link<'a> {
    output: Output,
    signals: &'a Signals,
    request: u64,
    started: Instant,
    announced_win: bool,
}

impl Watcher for Link<'_> {
    fn progress(&mut self, report: &Report) {
        self.announced_win = report.score.is_win();
        self.output.progress(report);
    }

    fn interrupted(&mut self) -> bool {
        self.output.closed || self.signals.cut_short(self.request, self.started)
    }
}

struct Brain<'a> {
    engine: Engine,
    settings: Settings,
    link: Link<'a>,
    /// `None` before the first `START`.
    stones: Option<Stones>,
    notes: Vec<String>,
    has_thought: bool,
}

impl Brain<'_> {
    fn handle(&mut self, Letter { command, arrived, request }: Letter) {
        // A request that waited behind another gets its own full time.
        (self.link.request, self.link.started) = (request, arrived.max(self.link.started));
        let thinks = command.asks_for_thought();
        let reply = self.reply_to(command);
        // A manager may suspend us as soon as it has the move, so the clock is read first.
        if thinks {
            self.settings.charge_clock(self.link.started.elapsed());
            self.link.started = Instant::now();
        }
        match reply {
            Ok(None) => {}
            Ok(Some(reply)) => self.link.output.send(&reply),
            Err(error) => self.link.output.send(&format!("ERROR {error:#}")),
        }
    }

    fn reply_to(&mut self, command: Command) -> Result<Option<String>> {
        let reply = match command {
            Command::Start(size) => self.start(size),
            Command::Restart => self.start(self.stones()?.size),
            Command::Begin => self.play(self.stones()?)?,
            Command::Turn(point) => {
                let mut stones = self.stones()?;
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
            Command::End => return Ok(None),
            Command::Unknown(what) => format!("UNKNOWN {what}"),
            Command::Invalid(cause) => bail!(cause),
        };
        Ok(Some(reply))
    }

    /// A copy, so that a command that fails half-way changes nothing.
    fn stones(&self) -> Result<Stones> {
        self.stones.clone().context("there is no board yet: send START first")
    }

    fn start(&mut self, size: Size) -> String {
        for note in self.notes.drain(..) {
            self.link.output.send(&format!("MESSAGE {note}"));
        }
        self.stones = Some(Stones::new(size));
        self.engine.new_game();
        self.settings.reset_clock();
        "OK".to_owned()
    }

    fn commit(&mut self, mut stones: Stones, point: Point) -> Result<String> {
        let cell = stones.add(point, Owner::Brain)?;
        self.stones = Some(stones);
        Ok(format_moves(&[cell]))
    }

    fn play(&mut self, stones: Stones) -> Result<String> {
        let report = self.think(&stones)?;
        self.commit(stones, point_of(report.pv[0]))
    }

    /// Hands the settings to the engine, and returns the limits of the current request.
    fn prepare(&mut self) -> Limits {
        self.engine.threads = self.settings.threads;
        self.engine.memory = self.settings.memory;
        self.engine.params = self.settings.params.clone();
        let mut limits = self.settings.limits(self.link.started);
        // A table sized for the usual limit would spend the whole grace on page faults.
        limits.turn = limits.turn.into_iter().chain(self.link.signals.last_grace()).min();
        if !std::mem::replace(&mut self.has_thought, true) {
            for limit in [&mut limits.turn, &mut limits.clock].into_iter().flatten() {
                *limit -= LAUNCH_ALLOWANCE.min(*limit / 2);
            }
        }
        limits
    }

    fn think(&mut self, stones: &Stones) -> Result<Report> {
        let (position, limits) = (stones.position(self.settings.rule)?, self.prepare());
        self.link.announced_win = false;
        let report = self
            .engine
            .search_surely(&position, limits, &mut self.link)
            .context("the board is full")?;
        // A helper thread, or an unfinished depth, may have found it.
        if report.score.is_win() && !self.link.announced_win {
            self.link.progress(&report);
        }
        Ok(report)
    }

    /// Opens with three level stones, or takes the colour that the search prefers.
    fn swap2(&mut self, mut moves: Vec<Point>) -> Result<String> {
        let size = self.stones()?.size;
        ensure!(
            [0, 3, 5].contains(&moves.len()),
            "SWAP2BOARD takes 0, 3 or 5 stones, not {}",
            moves.len()
        );
        let placed = if moves.is_empty() {
            self.level_opening(size)?
        } else {
            let report = self.think(&Stones::alternating(size, &moves, Owner::Opponent)?)?;
            if report.score.0 < 0 { Vec::new() } else { vec![report.pv[0]] }
        };
        moves.extend(placed.iter().copied().map(point_of));
        self.stones = Some(Stones::alternating(size, &moves, Owner::Brain)?);
        Ok(if placed.is_empty() { "SWAP".to_owned() } else { format_moves(&placed) })
    }

    fn level_opening(&mut self, size: Size) -> Result<Vec<Cell>> {
        let limits = self.prepare();
        // A node or depth limit asks for repeatable play; otherwise openings should vary.
        let repeatable = limits.nodes.is_some() || limits.depth.is_some();
        let mut rng = StdRng::seed_from_u64(if repeatable { 0 } else { rand::random() });
        let candidates = (0..SWAP2_CANDIDATES)
            .map(|_| random_opening(&mut rng, self.settings.rule, size, 3))
            .collect();
        Ok(self
            .engine
            .most_level(candidates, limits, &mut self.link)
            .context("found no opening")?
            .moves())
    }
}
