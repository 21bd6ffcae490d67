//! Opens a GAME as a person names it: a file, stdin, a link, or the moves themselves.

use std::ffi::OsStr;
use std::io::{Read, stdin};
use std::path::Path;

use anyhow::{Context, Result, bail};
use encoding_rs::Encoding;

use crate::database::store;
use crate::database::{BoardFilter, Database, MAX_BYTES};
use crate::error::Setting;
use crate::game::{Rule, Size};
use crate::io::output::STDIN;
use crate::io::text;
use crate::job::progress::note;
use crate::record::{
    Collection, Format, MAX_FILE_BYTES, Note, ReadOptions, Record, Rows, encoding_called,
};

/// What a setting is called on the command line.
pub fn flag(setting: Setting) -> &'static str {
    match setting {
        Setting::Encoding => "--encoding",
        Setting::OutputEncoding => "--out-encoding",
        Setting::Rule => "--rule",
        Setting::Size => "--size",
        Setting::Game => "--game",
        Setting::Force => "--force",
        Setting::Labels => "--labels",
    }
}

/// Prints each note on stderr.
pub fn tell<'a>(notes: impl IntoIterator<Item = &'a Note>) {
    notes.into_iter().for_each(|one| note(&format!("note: {}", one.worded(flag))));
}

/// The flags that say how to read a file, and which of its games is meant.
#[derive(clap::Args, Clone, Debug, Default, PartialEq, Eq)]
pub struct Choices {
    /// freestyle, standard, renju, caro, caro-overline, or a protocol number [default: the file's; renju for a renju program's format; or freestyle]
    #[arg(long)]
    pub rule: Option<Rule>,
    /// The board, as 15 or 20x15 [default: the file's, or 15]
    #[arg(long)]
    pub size: Option<Size>,
    /// Which game of a collection, counted from 1
    #[arg(long = "game", value_name = "N", value_parser = clap::value_parser!(u32).range(1..))]
    pub number: Option<u32>,
    /// The encoding of the file's text, such as gbk, big5 or shift_jis [default: the one it declares, or utf-8]
    #[arg(long, value_name = "LABEL")]
    pub encoding: Option<String>,
    /// Where row 1 is in an SGF file that does not say; RenLib's is at the bottom [default: top]
    #[arg(long, value_name = "EDGE", value_parser = ["top", "bottom"], ignore_case = true)]
    sgf_rows: Option<String>,
}

impl Choices {
    /// `usual_size` is for a record that states none, if no size is chosen either.
    pub fn open(&self, game: &OsStr, usual_size: Size) -> Result<Collection> {
        let (path, words) = (Path::new(game), game.to_string_lossy());
        let options = self.read_options(usual_size);
        let decoded = self
            .encoding
            .iter()
            .try_fold(options.clone(), |options, label| options.with_encoding(label))?;
        let read_file = || {
            let bytes = text::read_bytes(path, MAX_FILE_BYTES)?;
            anyhow::Ok(Collection::read(&bytes, &decoded.clone().with_name(path))?)
        };
        let cannot_read = || format!("cannot read {}", path.display());
        let mut collection = if let Some(database) = self.open_database(path)? {
            database.to_collection(self.board_filter(), Format::Sgf)?
        } else if game == STDIN {
            let mut bytes = Vec::new();
            stdin().take(MAX_FILE_BYTES + 1).read_to_end(&mut bytes)?;
            Collection::read(&bytes, &decoded).context("cannot read stdin")?
        } else if path.exists() && !path.is_dir() {
            read_file().with_context(cannot_read)?
        } else if words.trim().is_empty() {
            Collection::new(vec![Record::new(self.size.unwrap_or(usual_size))])
        } else {
            // An argument has been decoded already, so any encoding that it declares is ignored.
            match Collection::read(words.as_bytes(), &options.with_encoding("utf-8")?) {
                Err(_) if looks_like_a_path(path) => read_file().with_context(cannot_read)?,
                pasted => pasted?,
            }
        };
        for record in &mut collection.records {
            if let Some(wanted) = self.size.filter(|&wanted| wanted != record.size()) {
                bail!("the file's board is {}, not {wanted}", record.size());
            }
            if self.rule.is_some() {
                record.set_rule(self.rule);
            }
        }
        Ok(collection)
    }

    /// These options leave out the encoding, since that does not apply to moves in an argument.
    pub fn read_options(&self, usual_size: Size) -> ReadOptions {
        let is_bottom =
            self.sgf_rows.as_ref().is_some_and(|edge| edge.eq_ignore_ascii_case("bottom"));
        let options =
            ReadOptions::new().with_sgf_rows(if is_bottom { Rows::Bottom } else { Rows::Top });
        let size = self.size.or(Some(usual_size).filter(|&size| size != Size::DEFAULT));
        size.into_iter().fold(options, ReadOptions::with_size)
    }

    pub fn encoding(&self) -> Result<Option<&'static Encoding>> {
        Ok(self.encoding.as_deref().map(encoding_called).transpose()?)
    }

    /// `None` unless `path` is a position database.
    pub fn open_database(&self, path: &Path) -> Result<Option<Database>> {
        store::holds_database(path)
            .then(|| store::read(path, self.encoding()?, MAX_BYTES))
            .transpose()
    }

    pub fn board_filter(&self) -> BoardFilter {
        BoardFilter { rule: self.rule, size: self.size }
    }

    /// The index of the game that `--game` names, or else of the first.
    pub fn index(&self, collection: &Collection) -> Result<usize> {
        Ok(self.number.map_or(Ok(0), |number| collection.index_of(number as usize))?)
    }
}

fn looks_like_a_path(path: &Path) -> bool {
    let is_word =
        |extension: &OsStr| extension.to_string_lossy().chars().all(|c| c.is_ascii_alphabetic());
    let words = path.to_string_lossy();
    !words.contains(['\n', '[', '?', '#'])
        && !words.contains("://")
        && (path.is_dir()
            || path.extension().is_some_and(is_word)
            || words.contains(['/', '\\']) && !words.contains(' '))
}
