//! The side of `fivefold convert` that reads or writes a position database.

use std::ffi::{OsStr, OsString};
use std::io::{Write, stdout};
use std::path::Path;

use anyhow::{Context, Result, ensure};
use clap::builder::TypedValueParser;

use crate::database::{BoardFilter, Database, Labels, Note};
use crate::game::Rule;
use crate::io::output::Output;
use crate::io::text::{counted, printable};
use crate::job::progress::note;
use crate::record::{Collection, Format, encoding_called};
use crate::terminal::open::{Choices, flag};

#[derive(clap::Args)]
pub struct Options {
    /// Write a .db file without compression
    #[arg(long)]
    plain: bool,
    /// What labels such as a, c and W21 become in a .db file [default: results from a .lib, and otherwise texts]
    #[arg(long, value_name = "KIND", ignore_case = true, value_parser = labels_parser())]
    labels: Option<Labels>,
}

fn labels_parser() -> impl TypedValueParser<Value = Labels> {
    let kind = |name: String| {
        if name.eq_ignore_ascii_case("results") { Labels::Results } else { Labels::Texts }
    };
    clap::builder::PossibleValuesParser::new(["results", "texts"]).map(kind)
}

/// The boards of a database that `--rule`, `--size` and `--game` pick.
fn chosen_boards(database: &Database, choices: &Choices) -> Result<BoardFilter> {
    let Some(number) = choices.number else { return Ok(choices.board_filter()) };
    let boards = database.boards_within(choices.board_filter());
    let board = boards.get(number as usize - 1).copied();
    board
        .map(BoardFilter::only)
        .with_context(|| format!("there is no game {number}: there are {}", boards.len()))
}

/// `None` unless `input` is a database.
pub fn trees(input: &OsStr, choices: &Choices, format: Format) -> Result<Option<Collection>> {
    let Some(database) = choices.open_database(Path::new(input))? else { return Ok(None) };
    let filter = chosen_boards(&database, choices)?;
    database.ensure_holds(filter).with_context(|| format!("cannot convert {}", input.display()))?;
    database.to_collection(filter, format).map(Some)
}

impl Options {
    /// Refuses these flags, for an output that is not a database.
    pub fn ensure_none(&self) -> Result<()> {
        ensure!(
            !self.plain && self.labels.is_none(),
            "--plain and --labels are for writing a .db file"
        );
        Ok(())
    }

    /// Writes one database of all the inputs. `games` reads one that is not a database.
    pub fn write(
        &self,
        inputs: &[OsString],
        choices: &Choices,
        games: impl Fn(&OsStr) -> Result<Collection>,
        (output, encoding): (&Output, Option<&str>),
    ) -> Result<()> {
        let mut all = encoding
            .map(encoding_called)
            .transpose()?
            .map_or_else(Database::new, Database::in_encoding);
        for input in inputs {
            let notes = match choices.open_database(Path::new(input))? {
                Some(database) => add_database(&mut all, database, choices),
                None => {
                    let games = games(input)?;
                    let labels = self.labels.unwrap_or(Labels::usual_for(games.format));
                    all.absorb_trees(&games.records, Rule::default(), labels)
                }
            };
            let name =
                if inputs.len() > 1 { format!("{}: ", input.display()) } else { String::new() };
            for told in notes.with_context(|| format!("cannot convert {}", input.display()))? {
                note(&format!("note: {name}{}", told.worded(flag)));
            }
        }
        all.is_compressed = !self.plain;
        all.write(|fill| output.write_by(fill))?;
        let path = output.path().to_string_lossy();
        Ok(writeln!(stdout(), "Wrote {} to {}.", counted(all.len(), "record"), printable(&path))?)
    }
}

fn add_database(all: &mut Database, database: Database, choices: &Choices) -> Result<Vec<Note>> {
    let filter = chosen_boards(&database, choices)?;
    let (part, left_out) = database.filtered(filter)?;
    Ok(left_out.into_iter().chain(all.absorb_whole(part)?).collect())
}
