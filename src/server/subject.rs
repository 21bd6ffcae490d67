//! The one file or folder that the server was given.

use std::path::{Path, PathBuf};
use std::sync::Mutex;

use anyhow::{Context, Result, bail, ensure};
use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use serde_json::json;

use super::page::lock;
use crate::database::Database;
use crate::io::output::{Output, Replace};
use crate::io::text;
use crate::record::Format;
use crate::session::{Extent, JsonSession, MAX_FILE_BYTES, Reply, setting_name};
use crate::tournament::Viewer;

pub enum Subject {
    Nothing,
    File(PathBuf),
    Tournament(Box<Mutex<Viewer>>),
}

fn read(path: &Path) -> Result<Vec<u8>> {
    text::read_bytes(path, MAX_FILE_BYTES)
        .with_context(|| format!("cannot read {}", path.display()))
}

impl Subject {
    pub fn of(path: Option<&Path>) -> Result<Subject> {
        Ok(match path {
            None => Subject::Nothing,
            Some(folder) if folder.is_dir() => {
                Subject::Tournament(Box::new(Viewer::new(folder).into()))
            }
            Some(file) => read(file).map(|_| Subject::File(file.to_owned()))?,
        })
    }

    pub fn first_page(&self) -> &'static str {
        if let Subject::Tournament(_) = self { "live.html" } else { "index.html" }
    }

    /// The served file as JSON, or one `game` of the tournament. It is null if there is neither.
    pub fn file(&self, game: Option<u64>) -> Result<String> {
        let (name, bytes) = match (self, game) {
            (Subject::File(path), _) => {
                (path.file_name().unwrap_or_default().to_string_lossy().into_owned(), read(path)?)
            }
            (Subject::Tournament(viewer), Some(game)) => (
                format!("game-{game}.sgf"),
                viewer.lock().expect("reading does not panic").sgf(game)?,
            ),
            _ => return Ok("null".to_owned()),
        };
        let can_save = matches!(self, Subject::File(path) if Format::for_writing(path).is_some() || Database::is_named(path));
        let (checksum, base64) = (crc32fast::hash(&bytes), STANDARD.encode(bytes));
        Ok(json!({ "name": name, "checksum": checksum, "base64": base64, "can_save": can_save })
            .to_string())
    }

    /// Writes the session over the file, if that loses nothing. With `force`, changes that someone
    /// else has made to the file may be lost.
    pub fn save(&self, page: &mut JsonSession, force: bool) -> Result<Reply> {
        // Two tabs must not both find the file unchanged, and then both write it.
        static SAVING: Mutex<()> = Mutex::new(());
        let Subject::File(path) = self else { bail!("this server was given no file") };
        let Some(session) = page.session() else { return Ok(Reply::Lost) };
        let name = path.file_name().unwrap_or_default().display();
        ensure!(
            session.was_read_whole(),
            "{name} was not read whole, so it is left as it is. Download a copy instead"
        );
        let file = session.export(path, None, Extent::Tree, setting_name)?;
        ensure!(
            file.is_whole,
            "{name} is left as it is, since {}. Download the game as SGF instead",
            file.notes.join(", and ")
        );
        let _saving = lock(&SAVING);
        if !force && path.exists() && !session.knows_file(&read(path)?) {
            return Ok(Reply::Changed);
        }
        Output::new(path, Replace::Anything, None::<&Path>)?.write(&file.bytes)?;
        Ok(Reply::File { base64: String::new(), notes: file.notes, saved: file.saved })
    }

    pub fn tournament(&self) -> Result<String> {
        let Subject::Tournament(viewer) = self else {
            bail!("this server was given no tournament")
        };
        Ok(viewer.lock().expect("reading does not panic").news()?.to_string())
    }
}
