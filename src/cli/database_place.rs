//! The file and the position that a `fivefold database` command is about.

use std::io::{Write, stdout};
use std::path::PathBuf;

use anyhow::Result;

use super::subject::Subject;
use crate::database::{Database, Labels, MAX_BYTES, Note, store};
use crate::game::{Game, Rule, Size};
use crate::job::progress::note;
use crate::terminal::database::Query;
use crate::terminal::open::flag;

#[derive(clap::Args)]
#[command(
    mut_arg("rule", |arg| arg.help("freestyle, standard or renju [default: the one that the database has most of]")),
    mut_arg("size", |arg| arg.help("The board, as 15 or 20x15 [default: the one that the database has most of]")),
    mut_arg("flip", |arg| arg.hide(true))
)]
pub struct Place {
    /// A .db file, as Rapfi and Yixin-Board keep them; `check` also reads a .lib or an SGF file
    #[arg(value_name = "FILE")]
    pub file: PathBuf,
    #[command(flatten)]
    pub subject: Subject,
}

pub fn print_notes(notes: impl IntoIterator<Item = Note>) {
    notes.into_iter().for_each(|told| note(&format!("note: {}", told.worded(flag))));
}

impl Place {
    /// A library or an SGF file is read as `convert --labels results` would write it.
    pub fn read_any_format(&self) -> Result<Database> {
        let choices = &self.subject.choices;
        if Database::is_named(&self.file)
            || store::holds_database(&self.file)
            || !self.file.is_file()
        {
            return store::read(&self.file, choices.encoding()?, MAX_BYTES);
        }
        let (trees, mut database) =
            (choices.open(self.file.as_os_str(), Size::DEFAULT)?, Database::new());
        print_notes(database.absorb_trees(&trees.records, Rule::default(), Labels::Results)?);
        Ok(database)
    }

    pub fn game(&self, database: &Database) -> Result<Game> {
        print_notes(database.undecoded_note());
        let (rule, size) = database.usual_board(self.subject.choices.board_filter());
        Ok(self.subject.open_or_empty(rule, size)?.replay.game)
    }

    pub fn print(&self, database: &Database, game: &Game) -> Result<()> {
        let query = Query::new(database, game)?;
        let text = if self.subject.json { format!("{}\n", query.json()) } else { query.text() };
        Ok(stdout().write_all(text.as_bytes())?)
    }
}
