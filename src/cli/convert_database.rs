//! The side of `fivefold convert` that reads or writes a position database.

use std::ffi::{OsStr, OsString};
use std::io::{Write, stdout};
use std::path::Path;

use anyhow::{Context, Result, ensure};

use crate::database::{BoardFilter, Database};
use crate::game::Rule;
use crate::io::output::Output;
use crate::io::text::printable;
use crate::job::progress::note;
use crate::record::{Collection, Format};
use crate::terminal::open::Choices;

#[derive(clap::Args)]
pub struct Options {
    /// Write a .db file without compression
    #[arg(long)]
    plain: bool,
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
    database.to_collection(filter, format).map(Some)
}

impl Options {
    /// For an output of another format.
    pub fn ensure_none(&self) -> Result<()> {
        ensure!(!self.plain, "--plain is for writing a .db file");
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
        ensure!(encoding.is_none(), "a .db file is written in UTF-8");
        let mut all = Database::new();
        for input in inputs {
            let notes = match choices.open_database(Path::new(input))? {
                // Text that does not decode is kept as it is, and must not be declared as UTF-8.
                Some(database)
                    if all.is_empty()
                        && (choices.encoding.is_none()
                            || database.encoding() == all.encoding()) =>
                {
                    all = database;
                    Vec::new()
                }
                Some(database) => {
                    [Vec::from_iter(database.encoding_note()), all.absorb(&database)?].concat()
                }
                None => {
                    let (games, rule) = (games(input)?.records, Rule::default());
                    let assumed =
                        format!("it states no rule, so it goes in as {rule}; --rule names another");
                    let assumed = games.iter().any(|game| game.rule().is_none()).then_some(assumed);
                    [Vec::from_iter(assumed), all.absorb_trees(&games, rule)?].concat()
                }
            };
            let name =
                if inputs.len() > 1 { format!("{}: ", input.display()) } else { String::new() };
            notes.iter().for_each(|text| note(&format!("note: {name}{text}")));
        }
        all.is_compressed = !self.plain;
        all.write(|fill| output.write_by(fill))?;
        let path = output.path().to_string_lossy();
        Ok(writeln!(stdout(), "Wrote {} records to {}.", all.len(), printable(&path))?)
    }
}
