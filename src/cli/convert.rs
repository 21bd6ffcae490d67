//! `fivefold convert`.

use std::ffi::{OsStr, OsString};
use std::io::{Write, stdout};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use super::convert_database;
use super::force::Force;
use crate::database::Database;
use crate::io::output::Output;
use crate::io::text::printable;
use crate::job::progress::note;
use crate::terminal::open::Choices;
use crate::{Collection, Format, Record, Size};

#[derive(clap::Args)]
pub struct Arguments {
    /// Files of any format, links, pasted moves in quotes, or - for stdin
    #[arg(required = true, value_name = "GAME")]
    inputs: Vec<OsString>,
    /// The file to write. Its extension gives the format: sgf, lib, psq, pos, txt or db
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
    #[command(flatten)]
    force: Force,
    /// Make one tree of all the games, as a .lib always does
    #[arg(long)]
    merge: bool,
    /// The encoding of a .lib or psq file's text, for a program that needs a code page [default: utf-8]
    #[arg(long, value_name = "LABEL")]
    out_encoding: Option<String>,
    #[command(flatten)]
    database: convert_database::Options,
    #[command(flatten)]
    choices: Choices,
}

/// A record file to be written, in the format that its name says.
pub fn record_output(
    path: &Path,
    force: Force,
    inputs: impl IntoIterator<Item = impl AsRef<Path>>,
) -> Result<(Output, Format)> {
    let format = Format::for_writing(path).with_context(|| {
        format!(
            "cannot write {}: its name must end in .sgf, .lib, .psq, .pos or .txt",
            path.display()
        )
    })?;
    Ok((force.output(path, inputs)?, format))
}

/// Says what the format could not hold.
pub fn write_records(
    collection: &Collection,
    (output, format): &(Output, Format),
    encoding: Option<&str>,
) -> Result<()> {
    let written = collection.write(*format, encoding);
    let written = written.with_context(|| format!("cannot write {}", output.path().display()))?;
    output.write(&written.bytes)?;
    written.notes.iter().for_each(|text| note(&format!("note: {text}")));
    Ok(())
}

impl Arguments {
    fn tell(&self, input: &OsStr, notes: &[String]) {
        let name =
            if self.inputs.len() > 1 { format!("{}: ", input.display()) } else { String::new() };
        notes.iter().for_each(|text| note(&format!("note: {name}{text}")));
    }

    fn games(&self, input: &OsStr, format: Format) -> Result<Collection> {
        if let Some(trees) = convert_database::trees(input, &self.choices, format)? {
            self.tell(input, &trees.notes);
            return Ok(trees);
        }
        let mut collection = self.choices.open(input, Size::DEFAULT)?;
        self.tell(input, &collection.notes);
        if self.choices.number.is_some() {
            let index = self.choices.index(&collection)?;
            collection.records = vec![collection.records.swap_remove(index)];
        }
        Ok(collection)
    }

    pub fn run(self) -> Result<()> {
        ensure!(
            self.choices.number.is_none() || self.inputs.len() == 1,
            "--game picks from one file, not from several"
        );
        if Database::is_named(&self.out) {
            let output = self.force.output(&self.out, &self.inputs)?;
            let target = (&output, self.out_encoding.as_deref());
            let games = |input: &OsStr| self.games(input, Format::Sgf);
            return self.database.write(&self.inputs, &self.choices, games, target);
        }
        self.database.ensure_none()?;
        let output = record_output(&self.out, self.force, &self.inputs)?;
        let mut all = Collection::new(Vec::new());
        for input in &self.inputs {
            all.records.append(&mut self.games(input, output.1)?.records);
        }
        let (games, moves) =
            (all.records.len(), all.records.iter().map(Record::move_count).sum::<usize>());
        if self.merge && games > 1 {
            all = Collection::new(vec![all.merged()?]);
            note("note: one tree cannot hold each game's players, result and details");
        }
        write_records(&all, &output, self.out_encoding.as_deref())?;
        let (games, out) = (
            if games == 1 { "1 game".to_owned() } else { format!("{games} games") },
            self.out.to_string_lossy(),
        );
        Ok(writeln!(stdout(), "Read {games} with {moves} moves, and wrote {}.", printable(&out))?)
    }
}
