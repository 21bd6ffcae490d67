//! `fivefold database`.

use std::io::{Write, stdout};
use std::path::PathBuf;

use anyhow::Result;

use super::database_place::{Place, print_notes};
use super::database_proof::{CheckArguments, ProveArguments};
use super::database_run::LongRun;
use super::force::Force;
use crate::database::store::{self, Store};
use crate::database::{Growth, Key, MAX_BYTES};
use crate::io::text::{counted, printable};
use crate::tournament::Time;

/// By default, a search gets so many nodes for each second of the run, within these bounds.
const NODES_PER_SECOND_OF_RUN: u64 = 10_000;
const USUAL_NODES: (u64, u64) = (10_000, 1_000_000);

#[derive(clap::Subcommand)]
pub enum Command {
    /// Show a position of a database, and what is known of its moves
    Query(Place),
    /// Deepen an opening on every core; the same command again goes on
    Grow(GrowArguments),
    /// Prove that one side wins against every defence; the same command again goes on
    Prove(ProveArguments),
    /// Check that a labelled result holds against every defence, in a .db, .lib or SGF file
    Check(CheckArguments),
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
            Command::Prove(arguments) => arguments.run(),
            Command::Check(arguments) => arguments.run(),
            Command::Upgrade(arguments) => arguments.run(),
        }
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

        let mut run = LongRun::start(Some(time))?;
        let should_stop = run.stop_rule();
        let mut goes_on = true;
        while goes_on {
            goes_on = growth.round(&mut store.database, &should_stop)? && !should_stop();
            let known = store.database.appraisal(&root);
            let score = known.and_then(|known| known.score(game.position().rule()));
            let (searches, score) = (growth.searches, score.unwrap_or_default());
            run.show(!goes_on, || {
                format!("{} searched, eval {score}", counted(searches, "position"))
            });
            run.tell(growth.take_notes());
            run.save(!goes_on, &mut store)?;
        }
        drop(run);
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
        // Rapfi does not keep the mark by which a second upgrade is refused.
        Ok(writeln!(
            stdout(),
            "A second upgrade of {out} is refused, unless another program has saved it since."
        )?)
    }
}
