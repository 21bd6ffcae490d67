//! The brain's state, and the searches that it runs within the manager's limits.

use std::collections::BTreeSet;
use std::io::Write;
use std::time::Duration;

use anyhow::{Context, Result};

use super::book::Book;
use super::command::{Owner, Point};
use super::inbox::Signals;
use super::output::{Output, Style, format_moves};
use super::settings::Settings;
use super::stones::Stones;
use crate::database::store::Store;
use crate::database::{Note, TooLarge};
use crate::engine::{Engine, Limits, RootMoves, SearchInfo, SearchListener};
use crate::error::{self, Setting};
use crate::game::{Cell, Game, Position, Rule, Size};

/// The manager may have started its clock before our first instruction ran.
const LAUNCH_ALLOWANCE: Duration = Duration::from_millis(15);

/// What a running search needs of the manager: where to print, and whether to stop.
pub struct Link<'a> {
    pub output: Output<'a>,
    pub signals: &'a Signals,
    /// The number of the request that is being answered, and when its time began to run.
    pub request: u64,
    pub started: Duration,
    announced_win: bool,
    pub hides_losses: bool,
}

impl Link<'_> {
    pub fn elapsed(&self) -> Duration {
        (self.signals.clock)().saturating_sub(self.started)
    }
}

impl SearchListener for Link<'_> {
    fn progress(&mut self, lines: &[SearchInfo]) {
        self.announced_win = lines[0].score.is_win();
        if !self.hides_losses || !lines[0].score.is_loss() {
            self.output.progress(lines);
        }
    }

    fn should_stop(&mut self) -> bool {
        self.output.closed || self.signals.should_stop(self.request, self.started)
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
    pub ponder_searches_left: u32,
    pub book: Book,
    /// The position that Yixin-Board last sent.
    pub shown: Option<Position>,
    /// Problems with the settings, which wait for the first `START`.
    pub start_up_notes: Vec<String>,
    pub has_searched: bool,
    /// The board came as `START width height` before any of Yixin-Board's commands. If that turns out
    /// to be the manager, the two sides must be exchanged.
    pub may_need_transposing: bool,
    /// The last rule that a message has said `--weights` are not for.
    warned_of: Option<Rule>,
}

/// What the brain's user calls a setting.
pub fn setting_name(setting: Setting) -> &'static str {
    match setting {
        Setting::Encoding | Setting::OutputEncoding => "`encoding` in pbrain-fivefold.cfg",
        Setting::Rule => "the window's rule",
        _ => "fivefold convert",
    }
}

pub fn worded(error: &anyhow::Error) -> String {
    error::worded(error, setting_name)
}

impl<'a> Brain<'a> {
    pub fn new(
        engine: Engine,
        settings: Settings,
        signals: &'a Signals,
        sink: &'a mut dyn Write,
    ) -> Brain<'a> {
        let (output, started) = (Output::new(sink), (signals.clock)());
        Brain {
            book: settings.database.clone().map_or(Book::Absent, Book::Unread),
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
            ponder_searches_left: 0,
            shown: None,
            start_up_notes: Vec::new(),
            has_searched: false,
            may_need_transposing: false,
            warned_of: None,
        }
    }

    pub fn say(&mut self, message: &str) {
        self.link.output.send(&format!("MESSAGE {message}"));
    }

    pub fn say_notes(&mut self, notes: impl IntoIterator<Item = Note>) {
        for mut note in notes {
            if let Note::Contradicted(contradiction) = &mut note {
                contradiction.moves = self.link.output.as_on_screen(&contradiction.moves);
            }
            // The encoding is the only one of a database's settings that the brain has.
            let is_ours = note.setting() == Some(Setting::Encoding);
            self.say(&if is_ours { note.worded(setting_name) } else { note.to_string() });
        }
    }

    /// A copy, so that a command that fails half-way changes nothing.
    pub fn stones(&self) -> Result<Stones> {
        self.stones.clone().context("there is no board yet: send START first")
    }

    /// Yixin-Board may ask before its first `START`.
    pub fn size(&self) -> Size {
        self.stones.as_ref().map_or(Size::DEFAULT, |stones| stones.size)
    }

    pub fn commit(&mut self, mut stones: Stones, point: Point) -> Result<String> {
        let cell = stones.add(point, Owner::Brain)?;
        stones.answered = true;
        self.stones = Some(stones);
        Ok(format_moves(&[cell]))
    }

    /// Hands the settings to the engine and the output, and returns the current request's limits.
    pub fn prepare(&mut self, stones: &Stones) -> Limits {
        let settings = &self.settings;
        self.engine.set_threads(settings.threads);
        self.engine.set_memory_limits(settings.memory.less(self.book.memory(settings)));
        self.engine.set_keeps_table(settings.for_yixin || settings.ponders);
        self.engine.set_level(settings.level);
        self.engine.set_overrides(settings.overrides.clone());
        self.link.output.style = Style {
            rule: settings.rule(),
            yixin_size: settings.for_yixin.then_some(stones.size),
            marks_best: settings.for_yixin && settings.detail & 1 != 0,
            shows_win_rates: settings.for_yixin && settings.detail & 2 != 0,
        };
        self.mention_unused_weights();
        let limits = self.limits();
        // A limit of nodes or depth promises the same move every time.
        self.engine.set_seed(if limits.counts_work() { 0 } else { rand::random() });
        limits
    }

    /// What is left of the current request's limits.
    pub fn limits(&self) -> Limits {
        let signals = self.link.signals;
        let mut limits = self.settings.limits(self.link.elapsed()).with_clock(signals.clock);
        // After `END` the turn is cut too. It also decides the table's size, and a large new table would
        // spend all the remaining time on page faults.
        limits.turn = limits.turn.into_iter().chain(signals.time_after_end()).min();
        if !self.has_searched {
            for limit in [&mut limits.turn, &mut limits.time_left].into_iter().flatten() {
                *limit -= LAUNCH_ALLOWANCE.min(*limit / 2);
            }
        }
        limits
    }

    /// `--weights` that are all for other rules are probably a mistake.
    fn mention_unused_weights(&mut self) {
        let (rule, weighted) = (self.settings.rule(), self.engine.weighted_rules());
        if !weighted.is_empty()
            && !weighted.contains(&rule)
            && self.warned_of.replace(rule) != Some(rule)
        {
            let rules = Vec::from_iter(weighted.iter().map(Rule::to_string)).join(" and ");
            self.say(&format!(
                "the weights given are for {rules}, so they are not in use in this game of {rule}"
            ));
        }
    }

    /// The best line. The manager sees the search's progress, and the database learns its result.
    pub fn search(&mut self, stones: &Stones, mut root_moves: RootMoves) -> Result<SearchInfo> {
        let (position, limits) = (stones.position(self.settings.rule())?, self.prepare(stones));
        root_moves.banned.extend(self.banned.iter().filter(|&&cell| stones.size.contains(cell)));
        self.link.announced_win = false;
        let lines = self.engine.lines_or_fall_back(&position, limits, &root_moves, &mut self.link);
        let best = lines.first().context("the board is full")?;
        // A win that a helper thread or an unfinished depth has found has not been printed yet.
        if best.score.is_win() && !self.link.announced_win {
            self.link.progress(&lines[..1]);
        }
        let notes = self.learn(stones, &lines, !root_moves.banned.is_empty());
        self.say_notes(notes);
        Ok(best.clone())
    }

    /// Keeps a search in the database, if that may be changed. Returns the labels that it contradicts.
    fn learn(&mut self, stones: &Stones, lines: &[SearchInfo], excluded: bool) -> Vec<Note> {
        let (settings, rule) = (&self.settings, self.settings.rule());
        let Some(Store { database, .. }) = self.book.store().filter(|_| settings.uses_database())
        else {
            return Vec::new();
        };
        let game = Game::from_opening(rule, stones.size, &stones.cells()).ok();
        let is_as_searched =
            |game: &Game| stones.position(rule).is_ok_and(|searched| searched == *game.position());
        let Some(game) = game.filter(is_as_searched) else { return Vec::new() };
        if !settings.may_change_database() {
            let best = lines.first().filter(|best| best.depth > 0 && !excluded);
            return Vec::from_iter(best.and_then(|best| database.contradiction(&game, best.score)));
        }
        database.learn_search(&game, lines, excluded).unwrap_or_else(|error| {
            log::warn!("the database does not keep this search: {error:#}");
            Vec::new()
        })
    }

    /// Whether the database is there to use, after at most `timeout`.
    pub fn wait_for_book(&mut self, timeout: Option<Duration>) -> bool {
        if !self.settings.uses_database() {
            return false;
        }
        if self.book.unread_path().is_some() && self.settings.memory.total_in_force().is_some() {
            // The table of an earlier search may fill all the memory that is allowed.
            self.engine.release_table();
        }
        match self.book.load(&self.settings, timeout.unwrap_or(Duration::MAX)) {
            Err(error) => {
                self.book = Book::Absent;
                let advice =
                    if error.is::<TooLarge>() { "; a larger max_memory gives it more" } else { "" };
                self.say(&format!("playing without the database: {error:#}{advice}"));
            }
            Ok(()) if matches!(self.book, Book::Reading { .. }) => {
                self.say("playing this move without the database, which is still being read");
            }
            Ok(()) => {}
        }
        self.book.database().is_some()
    }

    /// Saves any edits, if need be in another file.
    pub fn close_book(&mut self) {
        let changed = self.book.store().filter(|store| store.database.has_changes());
        match changed.map(Store::save_or_rescue) {
            Some(Ok(notes)) => self.say_notes(notes),
            Some(Err(error)) => {
                log::error!("{error:#}");
                self.say(&worded(&error));
            }
            None => {}
        }
    }
}
