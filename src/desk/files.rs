//! Where a page's games come from, and the files that they are saved as.

use std::path::Path;

use anyhow::{Context, Result};
use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use serde::Deserialize;
use serde_json::{Value, json};

use super::{Papers, Place};
use crate::database::{Database, MAX_BYTES};
use crate::record::encoding_called;
use crate::{Collection, Format, ReadOptions, Record, Rule, SeatedGame, Size};

#[derive(Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Source {
    New {
        rule: Rule,
        size: Size,
        opening_rule: Option<String>,
    },
    /// `rule` and `size` are for a record that states none, and pasted text has no `name`.
    File {
        name: String,
        base64: String,
        encoding: Option<String>,
        rule: Rule,
        size: Option<Size>,
    },
}

impl Source {
    pub(super) fn open(self) -> Result<Papers> {
        let (played, flagged) = Default::default();
        let (collection, database, rule, is_own) = match self {
            Source::New { rule, size, opening_rule } => {
                let mut record = Record::new(size);
                record.set_rule(Some(rule));
                if let Some(name) = opening_rule {
                    record.set_opening(&SeatedGame::new(name.parse()?, rule, size)?);
                }
                (Collection::new(vec![record]), None, rule, true)
            }
            Source::File { name, base64, encoding, rule, size } => {
                let what = if name.is_empty() { "that text" } else { &name };
                let read =
                    read(Path::new(&name), &STANDARD.decode(base64)?, encoding.as_deref(), size);
                let (mut collection, database) =
                    read.with_context(|| format!("cannot read {what}"))?;
                let assumption = format!(
                    "it states no rule, so it is taken as {rule}, which Analyse can change"
                );
                collection
                    .notes
                    .extend(collection.records[0].rule().is_none().then_some(assumption));
                (collection, database, rule, false)
            }
        };
        Ok(Papers { collection, database, rule, is_own, played, flagged })
    }
}

/// A database comes with an empty game for each of its boards.
fn read(
    name: &Path,
    bytes: &[u8],
    encoding: Option<&str>,
    size: Option<Size>,
) -> Result<(Collection, Option<Database>)> {
    if !Database::recognises(bytes, name) {
        let options = ReadOptions::new().with_name(name).with_size(size.unwrap_or(Size::DEFAULT));
        let options = encoding.into_iter().try_fold(options, ReadOptions::with_encoding)?;
        return Ok((Collection::read(bytes, &options)?, None));
    }
    let database = Database::read(bytes, encoding.map(encoding_called).transpose()?, MAX_BYTES)?;
    let mut boards = database.boards();
    if boards.is_empty() {
        boards.push((Rule::default(), Size::DEFAULT, 0));
    }
    let empty = |(rule, size, _)| {
        let mut record = Record::new(size);
        record.set_rule(Some(rule));
        record.set_rows(crate::Rows::Bottom);
        record
    };
    let mut collection = Collection::new(boards.into_iter().map(empty).collect());
    collection.notes.extend(database.undecoded_note().map(|note| note.to_string()));
    Ok((collection, Some(database)))
}

impl Papers {
    pub(super) fn save(
        &self,
        place: &Place,
        extension: &str,
        encoding: Option<&str>,
    ) -> Result<Value> {
        let name = Path::new("game").with_extension(extension);
        let (bytes, notes) = if Database::is_named(&name) {
            self.database_file()?
        } else {
            let format = Format::for_writing(&name).context("that format cannot be written")?;
            let written = self.for_format(place, format)?.write(format, encoding)?;
            (written.bytes, written.notes)
        };
        Ok(json!({ "base64": STANDARD.encode(bytes), "notes": notes }))
    }

    /// A format without variations gets the line that is shown, and a tree all of an open database.
    fn for_format(&self, place: &Place, format: Format) -> Result<Collection> {
        if matches!(format, Format::Sgf | Format::RenLib) {
            let Some((database, _)) =
                self.database.as_ref().map(|_| self.as_database()).transpose()?
            else {
                return Ok(self.collection.clone());
            };
            return database.to_collection(crate::database::BoardFilter::ALL, format);
        }
        let mut record = self.record(place.game)?.clone();
        self.line(place)?.last().into_iter().for_each(|(_, end)| record.promote(end));
        Ok(Collection::new(vec![record]))
    }

    fn as_database(&self) -> Result<(Database, Vec<String>)> {
        let mut database = self.database.clone().unwrap_or_else(Database::new);
        let notes = database.absorb_trees(
            &self.collection.records,
            self.rule,
            crate::database::Labels::usual_for(self.collection.format),
        )?;
        Ok((database, notes.iter().map(ToString::to_string).collect()))
    }

    fn database_file(&self) -> Result<(Vec<u8>, Vec<String>)> {
        let ((mut database, notes), mut bytes) = (self.as_database()?, Vec::new());
        database.write(|write| Ok(write(&mut bytes)?))?;
        Ok((bytes, notes))
    }
}
