//! Reads a self-play file from disk, and adds games to one.

use std::fs::File;
use std::io::{Read, Write};
use std::path::Path;

use anyhow::{Context, Result, bail, ensure};

use super::{PlayedGame, SelfPlaySettings, parse};

/// Some twenty million games, which is far more than a fit can hold in memory.
const MAX_FILE_BYTES: u64 = 4 << 30;

/// The header comes first, so that a large file of another kind is refused at once.
fn read_all(mut file: &File) -> Result<Vec<u8>> {
    ensure!(file.metadata()?.len() <= MAX_FILE_BYTES, "it is larger than {MAX_FILE_BYTES} bytes");
    let mut bytes = Vec::new();
    if file.take(1024).read_to_end(&mut bytes)? > 0 {
        SelfPlaySettings::read(&mut &bytes[..])?;
    }
    file.read_to_end(&mut bytes)?;
    Ok(bytes)
}

/// In order of their numbers, whichever thread finished first.
pub fn read(path: &Path) -> Result<(SelfPlaySettings, Vec<PlayedGame>)> {
    let parsed = File::open(path).map_err(Into::into).and_then(|file| parse(&read_all(&file)?));
    let (settings, mut games, _) =
        parsed.with_context(|| format!("cannot read {}", path.display()))?;
    games.sort_by_key(|game| game.number);
    Ok((settings, games))
}

pub struct Writer(File);

impl Writer {
    /// Starts the file or resumes it, and returns the games that it holds.
    pub fn open(path: &Path, settings: SelfPlaySettings) -> Result<(Writer, Vec<PlayedGame>)> {
        let open = || {
            let mut file =
                File::options().read(true).write(true).create(true).truncate(false).open(path)?;
            file.try_lock().context("another run is writing it")?;
            let bytes = read_all(&file)?;
            if bytes.is_empty() {
                file.write_all(&settings.to_bytes())?;
                return Ok((Writer(file), Vec::new()));
            }
            let (found, games, whole) = parse(&bytes)?;
            if found != settings {
                let SelfPlaySettings { rule, size, nodes, seed, weights_checksum } = found;
                bail!(
                    "it was started with other settings: {rule}, {size}, {nodes} nodes, seed {seed}, weights {weights_checksum:08x}"
                );
            }
            file.set_len(whole as u64)?;
            std::io::Seek::seek(&mut file, std::io::SeekFrom::End(0))?;
            Ok((Writer(file), games))
        };
        open().with_context(|| format!("cannot write games to {}", path.display()))
    }

    pub fn append(&mut self, game: &PlayedGame) -> Result<()> {
        self.0.write_all(&game.to_bytes()).context("cannot write a game")
    }
}
