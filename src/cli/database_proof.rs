//! `fivefold database prove` and `fivefold database check`.

use std::io::{Write, stdout};
use std::sync::Mutex;

use anyhow::{Result, ensure};
use serde_json::json;

use super::database_place::Place;
use super::database_run::LongRun;
use crate::database::proof::{Gap, Progress, Prover, Stage, Workers, check, labelled_winner};
use crate::database::store::Store;
use crate::database::{Key, name_of_line};
use crate::game::{Colour, Position, format_cells};
use crate::io::text::counted;
use crate::job::progress::note;
use crate::job::shard::Shard;
use crate::tournament::Time;

#[derive(clap::Args)]
pub struct ProveArguments {
    #[command(flatten)]
    place: Place,
    /// The side that is to win: black or white [default: the one that leads]
    #[arg(long = "for", value_name = "COLOUR")]
    attacker: Option<Colour>,
    /// How long to go on; Ctrl-C stops sooner [default: until there is a result]
    #[arg(long, value_name = "T")]
    time: Option<Time>,
    /// Prove only share I of N, counted from 1
    #[arg(long, value_name = "I/N", default_value = "1/1")]
    shard: Shard,
}

#[derive(clap::Args)]
pub struct CheckArguments {
    #[command(flatten)]
    place: Place,
    /// The side that is said to win: black or white [default: as the file's labels say]
    #[arg(long = "for", value_name = "COLOUR")]
    winner: Option<Colour>,
}

fn name(colour: Colour) -> String {
    colour.to_string().to_lowercase()
}

fn verdict(winner: Colour, position: &Position) -> String {
    format!("{winner} wins against every defence in {} {}", position.rule(), position.size())
}

impl ProveArguments {
    pub fn run(self) -> Result<()> {
        let ProveArguments { place, attacker, time, shard } = self;
        let mut store = Store::open_to_write(&place.file, place.subject.choices.encoding()?)?;
        let game = place.game(&store.database)?;
        game.ensure_open()?;
        Key::of(game.position())?;
        let mut run = LongRun::start(time.map(|Time(time)| time))?;
        let should_stop = run.stop_rule();
        let workers = Workers::new(game.position(), &should_stop);
        let leader =
            labelled_winner(&store.database, game.position()).filter(|_| attacker.is_some());
        let leader = leader.unwrap_or_else(|| workers.leader(game.position()));
        let attacker = attacker.unwrap_or(leader);
        if attacker != leader {
            note(&format!(
                "note: {leader} seems to have the better of this position, so a win for {attacker} is unlikely"
            ));
        }

        let prover =
            Prover { game: &game, attacker, owns: &|item| shard.owns(item), workers: &workers };
        let outcome = prover.run(&mut store, &mut |store, stage, progress| {
            let is_last = stage == Stage::Checking;
            run.show(is_last, || match progress() {
                Progress { stage: Stage::Searching, open, line } => {
                    format!(
                        "Proving a win for {attacker}: {open} open, now {}",
                        name_of_line(&line)
                    )
                }
                _ => "Checking the proof".to_owned(),
            });
            run.save(is_last, store)
        });
        run.save(true, &mut store)?;
        drop(run);

        let (Progress { stage, open, line }, records) = (outcome?, store.database.len());
        if place.subject.json {
            let result = if stage == Stage::Proven { name(attacker) } else { "unknown".to_owned() };
            let report = json!({"result": result, "for": name(attacker), "records": records, "open": open, "share_done": stage == Stage::ShareDone});
            return Ok(writeln!(stdout(), "{report}")?);
        }
        let summary = match stage {
            Stage::Proven => format!(
                "{}, and the proof has passed its check.",
                verdict(attacker, game.position())
            ),
            Stage::Searching => format!(
                "No result yet for {attacker}. Open positions: {open}, first of all {}. The same command goes on.",
                name_of_line(&line)
            ),
            Stage::Checking => {
                "The proof is found, but not yet checked. The same command goes on.".to_owned()
            }
            Stage::NoWin => format!("No result: every attack by {attacker} fails."),
            Stage::ShareDone => {
                "This share is done. Merge the shares with convert, and prove the merged file."
                    .to_owned()
            }
        };
        Ok(writeln!(stdout(), "{summary}\nThe file has {records} records.")?)
    }
}

impl CheckArguments {
    pub fn run(self) -> Result<()> {
        let CheckArguments { place, winner } = self;
        let database = place.read_any_format()?;
        let game = place.game(&database)?;
        game.ensure_open()?;
        Key::of(game.position())?;
        let run = LongRun::start(None)?;
        let (root, should_stop) = (game.position(), run.stop_rule());
        let workers = Workers::new(root, &should_stop);
        let winner = winner.or_else(|| labelled_winner(&database, root)).unwrap_or_else(|| {
            let leader = workers.leader(root);
            note(&format!(
                "note: the file labels no winner here in {} {}, so this checks {leader}, who leads",
                root.rule(),
                root.size()
            ));
            leader
        });

        let shown = Mutex::new((run, 0));
        let audit = check(&database, root, winner, &workers, &|| {
            let (run, moves) = &mut *shown.lock().expect("showing progress does not panic");
            *moves += 1;
            run.show(false, || {
                format!("Checking a win for {winner}: {} examined", counted(*moves, "move"))
            });
        })?;
        drop(shown);

        let mut out = stdout().lock();
        if place.subject.json {
            let gap = |Gap { line, why }: &Gap| json!({"line": format_cells(line, ""), "why": why.to_string()});
            let gaps = Vec::from_iter(audit.gaps.iter().map(gap));
            let report = json!({"proven": audit.is_proven, "finished": audit.is_finished, "for": name(winner), "moves": audit.moves, "gaps": gaps});
            writeln!(out, "{report}")?;
        } else {
            for Gap { line, why } in &audit.gaps {
                writeln!(out, "{}: {why}", name_of_line(line))?;
            }
            if audit.is_proven {
                let source = match audit.moves {
                    0 => "The check proved that by itself, with no move from the file".to_owned(),
                    moves => format!("The check followed {} of the file", counted(moves, "move")),
                };
                writeln!(out, "{}. {source}.", verdict(winner, root))?;
            }
        }
        ensure!(
            audit.is_finished,
            "the check was stopped after {}, with {} found so far",
            counted(audit.moves, "move"),
            counted(audit.gaps.len(), "gap")
        );
        ensure!(
            audit.is_proven,
            "the file does not prove a win for {winner} in {}; `database prove` works on the gaps",
            root.rule()
        );
        Ok(())
    }
}
