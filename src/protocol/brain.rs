//! The brain's loop: one command in, at most one reply out.

use std::collections::BTreeSet;
use std::io::{Write, stdout};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail};

use super::book::Book;
use super::command::{Command, Owner, Point};
use super::inbox::{self, QueuedCommand, Signals};
use super::output::{Output, Style, format_moves};
use super::settings::Settings;
use super::stones::{Stones, point_of};
use crate::engine::{Engine, Limits, MemoryLimits, RootMoves, SearchInfo, SearchListener};
use crate::game::{Cell, Game, Position, Rule, Size};

/// The manager may have started its clock before our first instruction ran.
const LAUNCH_ALLOWANCE: Duration = Duration::from_millis(15);
/// The opponent's turn gets at most this many searches, each with the limits of a move.
const PONDERS: u32 = 8;

/// Speaks the protocol on stdin and stdout until `END`, the end of input, or a closed stdout.
/// `notes` are start-up problems, which are passed on with the first reply that may carry them.
pub fn serve(engine: Engine, settings: Settings, notes: Vec<String>) {
    let (commands, signals) = inbox::open();
    let mut stdout = stdout();
    let mut brain = Brain { notes, ..Brain::new(engine, settings, &signals, &mut stdout) };
    for (handled, command) in (1..).zip(commands) {
        brain.handle(command);
        if brain.link.output.closed {
            break;
        }
        brain.ponder(&mut Idle { signals: &signals, handled });
    }
    brain.close_book();
}

/// The manager, as a running search sees it.
pub struct Link<'a> {
    pub output: Output<'a>,
    signals: &'a Signals,
    request: u64,
    started: Instant,
    announced_win: bool,
    pub hides_losses: bool,
}

impl SearchListener for Link<'_> {
    fn progress(&mut self, lines: &[SearchInfo]) {
        self.announced_win = lines[0].score.is_win();
        if !self.hides_losses || !lines[0].score.is_loss() {
            self.output.progress(lines);
        }
    }

    fn should_stop(&mut self) -> bool {
        self.output.closed || self.signals.cut_short(self.request, self.started)
    }
}

/// Lasts until the manager next speaks.
struct Idle<'a> {
    signals: &'a Signals,
    handled: u64,
}

impl SearchListener for Idle<'_> {
    fn should_stop(&mut self) -> bool {
        self.signals.has_news(self.handled)
    }
}

pub struct Brain<'a> {
    pub engine: Engine,
    pub settings: Settings,
    pub link: Link<'a>,
    /// `None` before the first `START`.
    pub stones: Option<Stones>,
    /// Moves that the manager does not want played.
    pub banned: BTreeSet<Cell>,
    pub ponders_left: u32,
    pub book: Book,
    /// The position that Yixin-Board last told of.
    pub shown: Option<Position>,
    notes: Vec<String>,
    has_thought: bool,
    /// The board came as `START width height`, and no dialect was known yet.
    may_be_turned: bool,
    /// The rules that `--weights` are for, and the last other one that a message was about.
    weighted_rules: Vec<Rule>,
    warned_of: Option<Rule>,
}

impl<'a> Brain<'a> {
    pub fn new(
        engine: Engine,
        settings: Settings,
        signals: &'a Signals,
        sink: &'a mut dyn Write,
    ) -> Brain<'a> {
        let (output, started) = (Output::new(sink), Instant::now());
        Brain {
            book: settings.database.clone().map_or(Book::Absent, Book::Unread),
            weighted_rules: engine.weighted_rules(),
            warned_of: None,
            may_be_turned: false,
            shown: None,
            engine,
            settings,
            link: Link {
                output,
                signals,
                request: 0,
                started,
                announced_win: false,
                hides_losses: false,
            },
            stones: None,
            banned: BTreeSet::new(),
            ponders_left: 0,
            notes: Vec::new(),
            has_thought: false,
        }
    }

    pub fn handle(&mut self, QueuedCommand { command, arrived, request }: QueuedCommand) {
        // A request that waited behind another gets its own full time.
        (self.link.request, self.link.started) = (request, arrived.max(self.link.started));
        let thinks = command.asks_for_thought();
        let reply = self.reply_to(command);
        // A manager may suspend us as soon as it has the move, so the clock is read first.
        if thinks {
            self.settings.charge_clock(self.link.started.elapsed());
            self.link.started = Instant::now();
            (self.ponders_left, self.has_thought) = (PONDERS, true);
        }
        match reply {
            Ok(None) => {}
            Ok(Some(reply)) => self.link.output.send(&reply),
            Err(error) => self.link.output.send(&format!("ERROR {error:#}")),
        }
    }

    fn reply_to(&mut self, command: Command) -> Result<Option<String>> {
        if command.reveals_yixin()
            && !std::mem::replace(&mut self.settings.for_yixin, true)
            && self.may_be_turned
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
                self.may_be_turned = true;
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

    pub fn say(&mut self, message: &str) {
        self.link.output.send(&format!("MESSAGE {message}"));
    }

    /// A copy, so that a command that fails half-way changes nothing.
    pub fn stones(&self) -> Result<Stones> {
        self.stones.clone().context("there is no board yet: send START first")
    }

    /// Yixin-Board may ask before its first `START`.
    pub fn size(&self) -> Size {
        self.stones.as_ref().map_or(Size::DEFAULT, |stones| stones.size)
    }

    fn start(&mut self, size: Size) -> String {
        for note in std::mem::take(&mut self.notes) {
            self.say(&note);
        }
        (self.stones, self.may_be_turned) = (Some(Stones::new(size)), false);
        // Yixin-Board starts before every position, and clears the table by a command.
        if !self.settings.for_yixin {
            self.engine.new_game();
        }
        self.settings.reset_clock();
        "OK".to_owned()
    }

    pub fn commit(&mut self, mut stones: Stones, point: Point) -> Result<String> {
        let cell = stones.add(point, Owner::Brain)?;
        stones.answered = true;
        self.stones = Some(stones);
        Ok(format_moves(&[cell]))
    }

    pub fn play(&mut self, stones: Stones) -> Result<String> {
        let cell = self.choose_move(&stones)?;
        self.commit(stones, point_of(cell))
    }

    /// Hands the settings to the engine and the output, and returns the current request's limits.
    pub fn prepare(&mut self, stones: &Stones) -> Limits {
        let settings = &self.settings;
        let memory = MemoryLimits { total: settings.memory, table: settings.table_memory };
        self.engine.set_threads(settings.threads);
        self.engine.set_memory_limits(memory.less(self.book.memory()));
        self.engine.set_keeps_table(settings.for_yixin || settings.ponders);
        self.engine.set_level(settings.level);
        self.engine.set_params(settings.params.clone());
        self.link.output.style = Style {
            rule: settings.rule(),
            turned: settings.for_yixin.then_some(stones.size),
            marks_best: settings.for_yixin && settings.detail & 1 != 0,
            shows_win_rates: settings.for_yixin && settings.detail & 2 != 0,
        };
        self.mention_idle_weights();
        let limits = self.limits();
        // A limit of nodes or depth promises the same move every time.
        self.engine.set_seed(if limits.counts_work() { 0 } else { rand::random() });
        limits
    }

    /// What is left of the current request's limits.
    pub fn limits(&self) -> Limits {
        let mut limits = self.settings.limits(self.link.started);
        // A table sized for the usual limit would spend the whole grace on page faults.
        limits.turn = limits.turn.into_iter().chain(self.link.signals.last_grace()).min();
        if !self.has_thought {
            for limit in [&mut limits.turn, &mut limits.time_left].into_iter().flatten() {
                *limit -= LAUNCH_ALLOWANCE.min(*limit / 2);
            }
        }
        limits
    }

    /// `--weights` that are all for other rules are probably a slip.
    fn mention_idle_weights(&mut self) {
        let rule = self.settings.rule();
        if !self.weighted_rules.is_empty()
            && !self.weighted_rules.contains(&rule)
            && self.warned_of.replace(rule) != Some(rule)
        {
            let rules =
                Vec::from_iter(self.weighted_rules.iter().map(Rule::to_string)).join(" and ");
            self.say(&format!(
                "the weights given are for {rules}, so they are not in use in this game of {rule}"
            ));
        }
    }

    pub fn think(&mut self, stones: &Stones, mut root_moves: RootMoves) -> Result<SearchInfo> {
        let (position, limits) = (stones.position(self.settings.rule())?, self.prepare(stones));
        root_moves.banned.extend(self.banned.iter().filter(|&&cell| stones.size.contains(cell)));
        self.link.announced_win = false;
        let lines = self.engine.lines_or_fall_back(&position, limits, &root_moves, &mut self.link);
        let report = lines.first().context("the board is full")?;
        // A helper thread, or an unfinished depth, may have found it.
        if report.score.is_win() && !self.link.announced_win {
            self.link.progress(&lines[..1]);
        }
        self.learn(stones, &lines, &root_moves);
        Ok(report.clone())
    }

    /// Fills the table with the opponent's choices, in silence.
    fn ponder(&mut self, idle: &mut Idle) {
        while self.settings.ponders && self.ponders_left > 0 && !idle.should_stop() {
            let stones = self.stones.clone().filter(|stones| stones.answered);
            let position = stones
                .and_then(|stones| stones.for_side_to_move().position(self.settings.rule()).ok())
                .filter(|position| Game::set_up(position.clone()).ending().is_none());
            let Some(position) = position else { return };
            let limits = self.settings.limits(Instant::now());
            self.engine.set_keeps_table(true);
            self.engine.search_or_fall_back(&position, limits, &RootMoves::BEST_MOVE, idle);
            self.ponders_left -= u32::from(!idle.should_stop());
        }
    }
}
