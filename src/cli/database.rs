//! `fivefold database`.

use std::io::{Write, stdout};
use std::path::PathBuf;
use std::time::{Duration, Instant};

use anyhow::Result;
use indicatif::{ProgressBar, ProgressStyle};

use super::force::Force;
use super::subject::Subject;
use crate::database::store::{self, Store};
use crate::database::{Database, Growth, Key, MAX_BYTES, Note};
use crate::game::Game;
use crate::io::text::{counted, printable};
use crate::job::interrupt;
use crate::job::progress::note;
use crate::terminal::database::Query;
use crate::terminal::open::flag;
use crate::tournament::Time;

/// The least time between two saves: in seconds, and as a multiple of the time that a save takes.
const SAVE_INTERVAL: Duration = Duration::from_secs(1);
const SAVE_INTERVAL_FACTOR: u32 = 20;
/// Without a terminal, progress is a line this often.
const NOTE_INTERVAL: Duration = Duration::from_secs(5);
/// By default, a search gets so many nodes for each second of the run, within these bounds.
const NODES_PER_SECOND_OF_RUN: u64 = 10_000;
const USUAL_NODES: (u64, u64) = (10_000, 1_000_000);

#[derive(clap::Subcommand)]
pub enum Command {
    /// Show a position of a database, and what is known of its moves
    Query(Place),
    /// Deepen an opening on every core; the same command again goes on
    Grow(GrowArguments),
    /// Put the values that fivefold 0.1.0 wrote onto Rapfi's scale, in a new file
    Upgrade(UpgradeArguments),
}

#[derive(clap::Args)]
pub struct UpgradeArguments {
    /// A .db file whose values all come from searches of fivefold 0.1.0
    #[arg(value_name = "FILE")]
    file: PathBuf,
    /// The .db file to write
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
    #[command(flatten)]
    force: Force,
}

#[derive(clap::Args)]
#[command(
    mut_arg("rule", |arg| arg.help("freestyle, standard or renju [default: the one that the database has most of]")),
    mut_arg("size", |arg| arg.help("The board, as 15 or 20x15 [default: the one that the database has most of]")),
    mut_arg("flip", |arg| arg.hide(true))
)]
pub struct Place {
    /// A .db file, as Rapfi and Yixin-Board keep them
    #[arg(value_name = "FILE")]
    file: PathBuf,
    #[command(flatten)]
    subject: Subject,
}

#[derive(clap::Args)]
pub struct GrowArguments {
    #[command(flatten)]
    place: Place,
    /// How long to go on; Ctrl-C stops sooner
    #[arg(long, value_name = "T", default_value = "60s")]
    time: Time,
    /// Nodes for each position [default: 10000 for each second of --time, up to a million]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..))]
    nodes: Option<u64>,
}

pub fn print_notes(notes: impl IntoIterator<Item = Note>) {
    notes.into_iter().for_each(|told| note(&format!("note: {}", told.worded(flag))));
}

impl Command {
    pub fn run(self) -> Result<()> {
        match self {
            Command::Query(place) => {
                let database =
                    store::read(&place.file, place.subject.choices.encoding()?, MAX_BYTES)?;
                let game = place.game(&database)?;
                print_notes(database.stored_contradictions(game.position()));
                place.print(&database, &game)
            }
            Command::Grow(arguments) => arguments.run(),
            Command::Upgrade(arguments) => arguments.run(),
        }
    }
}

impl Place {
    fn game(&self, database: &Database) -> Result<Game> {
        print_notes(database.undecoded_note());
        let (rule, size) = database.usual_board(self.subject.choices.board_filter());
        Ok(self.subject.open_or_empty(rule, size)?.replay.game)
    }

    fn print(&self, database: &Database, game: &Game) -> Result<()> {
        let query = Query::new(database, game)?;
        let text = if self.subject.json { format!("{}\n", query.json()) } else { query.text() };
        Ok(stdout().write_all(text.as_bytes())?)
    }
}

impl GrowArguments {
    fn run(self) -> Result<()> {
        let GrowArguments { place, time: Time(time), nodes } = self;
        let mut store = Store::open_to_write(&place.file, place.subject.choices.encoding()?)?;
        let game = place.game(&store.database)?;
        let usual = time
            .as_secs()
            .saturating_mul(NODES_PER_SECOND_OF_RUN)
            .clamp(USUAL_NODES.0, USUAL_NODES.1);
        let (mut growth, root) =
            (Growth::new(&game, nodes.unwrap_or(usual))?, Key::of(game.position())?);

        interrupt::watch();
        let display = ProgressBar::new_spinner()
            .with_style(ProgressStyle::with_template("{spinner} {elapsed}  {msg}; Ctrl-C stops")?);
        let started = Instant::now();
        let should_stop = || started.elapsed() >= time || interrupt::has_come();
        let (mut next_save, mut next_note) = (Duration::ZERO, Duration::ZERO);
        let mut goes_on = true;
        while goes_on {
            goes_on = growth.round(&mut store.database, &should_stop)? && !should_stop();
            let score = store
                .database
                .appraisal(&root)
                .and_then(|known| known.score(game.position().rule()));
            let line = format!(
                "{} searched, eval {}",
                counted(growth.searches, "position"),
                score.unwrap_or_default()
            );
            if display.is_hidden() && (started.elapsed() >= next_note || !goes_on) {
                next_note = started.elapsed() + NOTE_INTERVAL;
                note(&line);
            }
            display.set_message(line);
            let mut notes = growth.take_notes();
            if started.elapsed() >= next_save || !goes_on {
                let saving = Instant::now();
                notes.extend(store.save_or_rescue()?);
                next_save =
                    started.elapsed() + SAVE_INTERVAL.max(saving.elapsed() * SAVE_INTERVAL_FACTOR);
            }
            if !notes.is_empty() {
                display.suspend(|| print_notes(notes));
            }
        }
        display.finish_and_clear();
        place.print(&store.database, &game)
    }
}

impl UpgradeArguments {
    fn run(self) -> Result<()> {
        let output = self.force.output(&self.out, [&self.file])?;
        let (mut upgraded, changed) =
            store::read(&self.file, None, MAX_BYTES)?.upgraded_from_0_1_0()?;
        upgraded.write(|fill| output.write_by(fill))?;
        let (records, out) =
            (counted(upgraded.len(), "record"), printable(&self.out.to_string_lossy()));
        writeln!(stdout(), "Wrote {records} to {out}, and changed {changed} of them.")?;
        // The format has no place for a mark that Rapfi would keep.
        Ok(writeln!(
            stdout(),
            "Do not upgrade {out} again: that would shrink its values a second time."
        )?)
    }
}
