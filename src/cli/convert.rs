//! `fivefold convert`.

use std::ffi::{OsStr, OsString};
use std::io::{Write, stdout};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use super::convert_database;
use super::force::Force;
use crate::database::Database;
use crate::game::Size;
use crate::io::draft::cannot_write;
use crate::io::output::Output;
use crate::io::text::{counted, printable};
use crate::job::progress::note;
use crate::record::{Collection, Format, Note, Record, Written};
use crate::terminal::open::{Choices, flag, tell};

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
    /// The encoding of a .lib, psq or .db file's text, for a program that needs a code page [default: the one it was read in; utf-8 for a .db]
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
    let format = Format::of_output(path)?;
    Ok((force.output(path, inputs)?, format))
}

/// The contents of that file. If it holds one game, it gets `collection.records[index]`.
pub fn contents(
    collection: &Collection,
    index: usize,
    (output, format): &(Output, Format),
    encoding: Option<&str>,
) -> Result<Written> {
    collection.write_game(index, *format, encoding).with_context(|| cannot_write(output.path()))
}

/// Writes those contents, and says what the format could not hold.
pub fn write_records(
    collection: &Collection,
    index: usize,
    target: &(Output, Format),
    encoding: Option<&str>,
) -> Result<()> {
    let written = contents(collection, index, target, encoding)?;
    target.0.write(&written.bytes)?;
    tell(&written.typed_notes);
    Ok(())
}

impl Arguments {
    fn tell(&self, input: &OsStr, notes: &[Note]) {
        let name =
            if self.inputs.len() > 1 { format!("{}: ", input.display()) } else { String::new() };
        notes.iter().for_each(|one| note(&format!("note: {name}{}", one.worded(flag))));
    }

    fn games(&self, input: &OsStr, format: Format) -> Result<Collection> {
        if let Some(trees) = convert_database::trees(input, &self.choices, format)? {
            self.tell(input, &trees.typed_notes);
            return Ok(trees);
        }
        let mut collection = self.choices.open(input, Size::DEFAULT)?;
        self.tell(input, &collection.typed_notes);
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
        ensure!(
            Format::for_writing(&self.out).is_some(),
            "{}: its name must end in .sgf, .lib, .psq, .pos, .txt or .db",
            cannot_write(&self.out)
        );
        self.database.ensure_none()?;
        let output = record_output(&self.out, self.force, &self.inputs)?;
        let mut all = Collection::new(Vec::new());
        for input in &self.inputs {
            all.records.append(&mut self.games(input, output.1)?.records);
        }
        let (games, moves) =
            (all.records.len(), all.records.iter().map(Record::move_count).sum::<usize>());
        if self.merge && games > 1 {
            all = all.merge()?;
            tell(&all.typed_notes);
        }
        write_records(&all, 0, &output, self.out_encoding.as_deref())?;
        let (games, moves) = (counted(games, "game"), counted(moves, "move"));
        let out = printable(&self.out.to_string_lossy());
        Ok(writeln!(stdout(), "Read {games} with {moves}, and wrote {out}.")?)
    }
}
