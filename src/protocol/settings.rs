//! What `INFO` lines and the settings file have said.

use std::num::{IntErrorKind, ParseIntError};
#[cfg(feature = "tools")]
use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};
use encoding_rs::Encoding;

use crate::engine::{Level, Limits, MemoryLimits, Overrides};
use crate::game::Rule;
use crate::record::encoding_called;

/// The time for a move when no limit of any kind is given.
pub const DEFAULT_TURN: Duration = Duration::from_secs(2);
/// Managers send this many milliseconds for "unlimited".
const UNLIMITED: i64 = i32::MAX as i64;

#[derive(Default)]
pub struct Settings {
    rule: Rule,
    /// The last rule was 2: renju to Yixin-Board, and the continuous game to Piskvork.
    rule_is_ambiguous: bool,
    /// The manager has sent one of Yixin-Board's commands.
    pub for_yixin: bool,
    /// `show_detail`: bit 0 asks for the best move as a mark, and bit 1 for win rates.
    pub detail: u8,
    pub ponders: bool,
    pub level: Level,
    pub threads: usize,
    pub memory: MemoryLimits,
    pub overrides: Overrides,
    /// Only the settings file and the command line can name these two.
    #[cfg(feature = "tools")]
    pub log: Option<PathBuf>,
    #[cfg(feature = "tools")]
    pub database: Option<PathBuf>,
    /// For the text of libraries, and of databases that declare none.
    pub encoding: Option<&'static Encoding>,
    database_is_off: bool,
    pub database_is_read_only: bool,
    /// Of several lines, show only one of those that are mirror images.
    pub hides_twins: bool,
    turn: Option<Duration>,
    whole_match: Option<Duration>,
    /// The match clock as the manager last stated it, less what we have used since.
    clock: Option<Duration>,
    /// The manager has set the clock since our last move, so a new game must not reset it.
    clock_is_fresh: bool,
    nodes: Option<u64>,
    depth: Option<u32>,
}

fn rule_from_bits(bits: i64) -> Result<Rule> {
    ensure!((0..16).contains(&bits), "no rule has the number {bits}");
    // Bit 2, the continuous game, changes nothing but the stones that BOARD may list.
    Ok(match (bits & 8 != 0, bits & 4 != 0, bits & 1 != 0) {
        (true, _, true) => Rule::Caro,
        (true, _, false) => Rule::CaroOverline,
        (false, true, _) => Rule::Renju,
        (false, false, true) => Rule::Standard,
        (false, false, false) => Rule::Freestyle,
    })
}

/// A number that is too large for its type counts as the largest that fits.
fn whole_number(text: &str) -> Result<i64> {
    text.parse().or_else(|error: ParseIntError| match error.kind() {
        IntErrorKind::PosOverflow => Ok(i64::MAX),
        IntErrorKind::NegOverflow => Ok(i64::MIN),
        _ => bail!("{text:?} is not a whole number"),
    })
}

fn millis(number: i64) -> Duration {
    Duration::from_millis(number.clamp(0, UNLIMITED) as u64)
}

impl Settings {
    pub fn rule(&self) -> Rule {
        if self.rule_is_ambiguous && self.for_yixin { Rule::Renju } else { self.rule }
    }

    #[cfg(feature = "tools")]
    pub fn uses_database(&self) -> bool {
        !self.database_is_off
    }

    /// Only Yixin-Board's user is studying, and so wants the database changed.
    #[cfg(feature = "tools")]
    pub fn may_change_database(&self) -> bool {
        self.for_yixin && !self.database_is_read_only
    }

    /// An error leaves the settings as they were.
    pub fn set(&mut self, key: &str, value: &str) -> Result<()> {
        let signed = || whole_number(value);
        let unsigned =
            || signed().and_then(|number| u64::try_from(number).context("it must not be negative"));
        let limit = || signed().map(|number| u64::try_from(number).ok().filter(|&limit| limit > 0));
        match key {
            "rule" => {
                self.rule = signed().map_or_else(|_| Ok(value.parse()?), rule_from_bits)?;
                self.rule_is_ambiguous = value == "2";
            }
            "level" => self.level = value.parse()?,
            "pondering" => self.ponders = unsigned()? > 0,
            "usedatabase" => self.database_is_off = unsigned()? == 0,
            "database_readonly" => self.database_is_read_only = unsigned()? > 0,
            "encoding" => self.encoding = Some(encoding_called(value)?),
            "nbestsym" => self.hides_twins = unsigned()? > 0,
            "show_detail" => self.detail = unsigned()?.min(3) as u8,
            "hash_size" => self.memory.table = limit()?.map(|kib| kib.saturating_mul(1024)),
            "timeout_turn" => self.turn = Some(millis(unsigned()? as i64)),
            "timeout_match" => {
                let length = unsigned()? as i64;
                self.whole_match = (1..UNLIMITED).contains(&length).then(|| millis(length));
                self.reset_clock();
            }
            "time_left" => {
                let left = signed()?;
                (self.clock, self.clock_is_fresh) =
                    ((left < UNLIMITED).then(|| millis(left)), true);
            }
            "max_memory" => self.memory.total = Some(unsigned()?).filter(|&bytes| bytes > 0),
            "max_node" => self.nodes = limit()?,
            "max_depth" => self.depth = limit()?.map(|depth| depth.try_into().unwrap_or(u32::MAX)),
            "thread_num" => self.threads = unsigned()?.try_into().unwrap_or(usize::MAX),
            "game_type" | "folder" | "evaluate" => {}
            _ if cfg!(feature = "tuning") => self.overrides.set(key, signed()?.try_into()?)?,
            _ => bail!("unknown key"),
        }
        Ok(())
    }

    /// Gives a new game the whole match clock, unless the manager has just set it.
    pub fn reset_clock(&mut self) {
        if !self.clock_is_fresh {
            self.clock = self.whole_match;
        }
    }

    pub fn charge_clock(&mut self, used: Duration) {
        (self.clock, self.clock_is_fresh) =
            (self.clock.map(|clock| clock.saturating_sub(used)), false);
    }

    /// The limits of a move that has already taken the time `spent`.
    pub fn limits(&self, spent: Duration) -> Limits {
        let unlimited = self.clock.is_none() && self.nodes.is_none() && self.depth.is_none();
        let turn = self.turn.or(unlimited.then_some(DEFAULT_TURN));
        let Settings { clock: time_left, nodes, depth, .. } = *self;
        Limits { turn, time_left, nodes, depth, spent, ..Limits::none() }
    }
}
