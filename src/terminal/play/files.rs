//! Loading and saving a game in play, and keeping one that Ctrl-C would lose.

use std::ffi::OsStr;
use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::{Result, bail, ensure};

use crate::database::Database;
use crate::io::output::{AlreadyThere, Output, Replace, STDIN};
use crate::io::text::{printable, read_bytes};
use crate::record::{Format, MAX_FILE_BYTES};
use crate::session::{EditStep, Extent, NewGame, Session};
use crate::terminal::open::{Choices, flag};

const KEPT_NAME: &str = "fivefold-game.sgf";

/// The files that `save` may replace.
#[derive(Default)]
pub struct Permission {
    /// The last `save` was refused because this file exists. A second `save` to it replaces it.
    pub warned_of: Option<PathBuf>,
    /// The files that this game was saved to. Each may be replaced as long as nobody else has changed it.
    saved_to: Vec<PathBuf>,
}

/// Returns the session, and a message if the file has other games. `settings` supply what the record does not state.
pub fn load(
    game: &str,
    choices: &Choices,
    settings: &NewGame,
) -> Result<(Session, Option<String>)> {
    ensure!(game != STDIN, "stdin is where your moves come from; name a file");
    let with_extension = Path::new(game).with_extension("sgf");
    let is_short = Path::new(game).extension().is_none() && !Path::new(game).exists();
    let collection = match choices.open(OsStr::new(game), settings.size) {
        _ if is_short && with_extension.is_file() => {
            choices.open(with_extension.as_os_str(), settings.size)?
        }
        Err(_) if is_short && !game.contains([' ', '/']) => {
            choices.open(with_extension.as_os_str(), settings.size)?
        }
        opened => opened?,
    };
    let (index, games) = (choices.index(&collection)?, collection.records.len());
    let others = (games > 1).then(|| {
        format!("It is game {} of {games}; add --game N for another", collection.number_of(index))
    });
    Ok((Session::of_games(collection, index, settings)?, others))
}

/// Saves in the format of the name's extension, or else as SGF. Returns what to tell the player.
pub fn save(
    session: &mut Session,
    mut path: PathBuf,
    warned_of: Option<PathBuf>,
    permission: &mut Permission,
) -> Result<Vec<String>> {
    if path.extension().is_none() {
        path.set_extension("sgf");
    }
    let is_known = Format::for_writing(&path).is_some() || Database::is_named(&path);
    let name = if is_known { &path } else { Path::new(KEPT_NAME) };
    let mut file = session.export(name, None, Extent::UpToHere, flag)?;
    if !is_known {
        file.notes.push("it is SGF, whatever its name".to_owned());
    }

    let is_own = permission.saved_to.contains(&path)
        && read_bytes(&path, MAX_FILE_BYTES).is_ok_and(|bytes| session.knows_file(&bytes));
    ensure!(
        is_own || !path.exists() || session.was_read_whole(),
        "the game was not read whole, so it replaces no file; name a new one"
    );
    let replace = Replace::if_forced(is_own || warned_of.as_ref() == Some(&path));
    match Output::new(&path, replace, None::<&Path>) {
        Err(error) if error.is::<AlreadyThere>() => {
            let path = permission.warned_of.insert(path);
            bail!("{} exists: save again to replace it", path.display())
        }
        output => output?.write(&file.bytes)?,
    }
    session.apply(EditStep { at: Default::default(), edit: file.saved })?;
    let notes = file.notes.iter().map(|note| format!("Note: {note}"));
    let messages = std::iter::once(format!("Saved {}", path.display())).chain(notes).collect();
    permission.saved_to.push(path);
    Ok(messages)
}

/// If the game has moves that no file holds, writes it to a new file and says where.
pub fn keep_unsaved(session: &mut Session) -> Result<()> {
    if !session.is_unsaved() {
        return Ok(());
    }
    let sgf = session.snapshot()?;
    let keep_in = |folder: &Path| {
        let output = Output::at_or_beside(&folder.join(KEPT_NAME))?;
        output.write(sgf.as_bytes()).map(|()| output)
    };
    let line = match keep_in(Path::new("")).or_else(|_| keep_in(&std::env::temp_dir())) {
        Ok(output) => format!("The game is kept in {}", output.path().display()),
        Err(error) => {
            format!("The game cannot be kept ({error}). Its moves: {}", session.view(flag)?.moves)
        }
    };
    // The terminal may have closed, and then there is nobody to tell.
    let _ = writeln!(std::io::stdout(), "{}", printable(&line));
    Ok(())
}
