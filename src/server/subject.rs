//! The one file or folder that the server was given.

use std::path::{Path, PathBuf};
use std::sync::Mutex;

use anyhow::{Context, Result, bail};
use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use serde_json::json;

use crate::io::text;
use crate::tournament::Viewer;

const MAX_FILE_BYTES: u64 = 128 << 20;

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

    /// The file, or one `game` of the tournament, or else null.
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
        Ok(json!({ "name": name, "checksum": crc32fast::hash(&bytes), "base64": STANDARD.encode(bytes) }).to_string())
    }

    pub fn tournament(&self) -> Result<String> {
        let Subject::Tournament(viewer) = self else {
            bail!("this server was given no tournament")
        };
        Ok(viewer.lock().expect("reading does not panic").news()?.to_string())
    }
}
