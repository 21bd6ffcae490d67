//! `fivefold puzzles`.

use std::ffi::OsString;
use std::io::{Write, stdout};
use std::path::PathBuf;

use anyhow::{Result, ensure};
use serde_json::{Value, json};

use super::force::Force;
use super::games::{Games, Selection};
use super::review_journal::{Effort, JournalFlag};
use crate::game::{Size, format_cells};
use crate::io::draft::cannot_write;
use crate::io::text::{counted, printable};
use crate::job::interrupt;
use crate::job::progress::{note, progress_bar};
use crate::record::{Collection, Format};
use crate::study::{Puzzle, Task, many};
use crate::terminal::open::Choices;
use crate::tournament::Time;

#[derive(clap::Args)]
#[command(mut_arg("number", |arg| arg.hide(true)))]
pub struct Arguments {
    /// Files of any format, folders of them, or - for stdin
    #[arg(required_unless_present = "self_play", value_name = "FILE")]
    inputs: Vec<OsString>,
    /// The SGF file to write: a set-up position for each puzzle, with the answer as its main line
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
    #[command(flatten)]
    force: Force,
    #[command(flatten)]
    selection: Selection,
    /// Also write the losses that one move would have avoided
    #[arg(long)]
    defences: bool,
    /// The review's time for each position, in place of its nodes
    #[arg(long, value_name = "T")]
    time: Option<Time>,
    /// The review's nodes for each position [default: 30000]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..))]
    nodes: Option<u64>,
    #[command(flatten)]
    journal: JournalFlag,
    /// Draw so many graded puzzles from new games of the engine against itself, in place of FILE
    #[arg(
        long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..),
        conflicts_with_all = ["inputs", "player", "since", "until", "defences", "time", "nodes", "journal"]
    )]
    self_play: Option<u16>,
    /// Picks those games
    #[arg(long, value_name = "N", default_value_t = 1, conflicts_with = "inputs")]
    seed: u64,
    #[command(flatten)]
    choices: Choices,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
}

impl Arguments {
    pub fn run(self) -> Result<()> {
        let is_sgf = Format::for_writing(&self.out) == Some(Format::Sgf);
        ensure!(is_sgf, "{}: its name must end in .sgf", cannot_write(&self.out));
        let games = self
            .self_play
            .is_none()
            .then(|| Games::to_review(&self.inputs, &self.choices, &self.selection));
        let games = games.transpose()?;
        let output = self.force.output(&self.out, games.iter().flat_map(|games| &games.files))?;
        let puzzles = match &games {
            Some(games) => self.of_games(games)?,
            None => self.of_self_play(self.self_play.unwrap_or(0).into())?,
        };
        let out = printable(&self.out.to_string_lossy());
        if puzzles.is_empty() {
            note(&format!("note: without a puzzle, {out} is not written"));
        } else {
            let records = Collection::new(puzzles.iter().map(Puzzle::record).collect());
            output.write(&records.write(Format::Sgf, None)?.bytes)?;
        }
        let listed = |Puzzle { position, task, answer, grade, source, .. }: &Puzzle| json!({ "task": task, "to_move": position.to_move(), "answer": format_cells(answer, ""), "grade": grade, "source": source });
        let text = match puzzles.len() {
            count if self.json => {
                json!({ "puzzles": count, "list": Value::from_iter(puzzles.iter().map(listed)) })
                    .to_string()
            }
            0 => "Found no puzzles.".to_owned(),
            count => format!("Wrote {} to {out}.", counted(count, "puzzle")),
        };
        Ok(writeln!(stdout(), "{text}")?)
    }

    fn of_games(&self, games: &Games) -> Result<Vec<Puzzle>> {
        let mut studied = games.studied(None);
        self.journal
            .review(&mut studied, Effort { time: self.time, nodes: self.nodes, opening: None })?;
        let tasks = if self.defences { &[Task::Win, Task::Defend][..] } else { &[Task::Win] };
        let bar = progress_bar(0, studied.len() as u64).with_message("proving");
        let puzzles = many::puzzles(&studied, tasks, &|| bar.inc(1), &interrupt::has_come);
        bar.finish_and_clear();
        ensure!(!interrupt::has_come(), "stopped before the end; the same command resumes");
        Ok(puzzles?)
    }

    fn of_self_play(&self, count: usize) -> Result<Vec<Puzzle>> {
        let board =
            (self.choices.rule.unwrap_or_default(), self.choices.size.unwrap_or(Size::DEFAULT));
        let bar = progress_bar(0, count as u64);
        interrupt::watch();
        let puzzles = Puzzle::compose(
            board,
            count,
            self.seed,
            &|found| bar.set_position(found as u64),
            &interrupt::has_come,
        );
        bar.finish_and_clear();
        if puzzles.len() < count {
            note(&format!("note: the games gave only {} of {count} puzzles", puzzles.len()));
        }
        Ok(puzzles)
    }
}
