//! The many games that `explore`, `review --all` and `puzzles` are about.

use std::ffi::OsString;
use std::io::{Read, stdin};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};

use crate::error::worded;
use crate::game::{Colour, Rule, Size};
use crate::io::output::STDIN;
use crate::io::text::{self, counted, excerpt};
use crate::job::progress::{note, progress_bar};
use crate::record::{MAX_FILE_BYTES, Note, ReadOptions};
use crate::study::many::StudiedGame;
use crate::study::{Explorer, GameFilter};
use crate::terminal::open::{Choices, flag};

/// In a folder, only the files with these extensions are read.
const EXTENSIONS: [&str; 12] =
    ["sgf", "psq", "rif", "xml", "bdt", "txt", "pgn", "rec", "sav", "pos", "lib", "gz"];
/// A folder may have the same fault in thousands of files.
const MAX_NOTES: usize = 20;

#[derive(clap::Args, Default, PartialEq, Eq)]
pub struct Selection {
    /// Only this player's games: a name in any letter case, or a part of one
    #[arg(long, value_name = "NAME")]
    player: Option<String>,
    /// Only the games in which that player had black, or white
    #[arg(long, alias = "color", requires = "player")]
    colour: Option<Colour>,
    /// Only the games of this year or later
    #[arg(long, value_name = "YEAR", value_parser = clap::value_parser!(u16).range(1000..))]
    since: Option<u16>,
    /// Only the games of this year or earlier
    #[arg(long, value_name = "YEAR", value_parser = clap::value_parser!(u16).range(1000..))]
    until: Option<u16>,
}

pub struct Games {
    pub explorer: Explorer,
    pub filter: GameFilter,
    pub files: Vec<PathBuf>,
    pub damaged: usize,
    /// The files of a folder that could not be read.
    pub unreadable: usize,
}

impl Games {
    /// `--rule` and `--size` hold only for the games that state none.
    pub fn to_explore(
        inputs: &[OsString],
        choices: &Choices,
        selection: &Selection,
    ) -> Result<Games> {
        Games::read(inputs, choices, selection, choices.read_options(Size::DEFAULT))
    }

    /// `--rule` holds for every game, as it does in a review of one.
    pub fn to_review(
        inputs: &[OsString],
        choices: &Choices,
        selection: &Selection,
    ) -> Result<Games> {
        let options = choices
            .rule
            .into_iter()
            .fold(choices.read_options(Size::DEFAULT), ReadOptions::with_rule);
        let games = Games::read(inputs, choices, selection, options)?;
        let boards = games.explorer.boards(&games.filter);
        if boards.is_empty() {
            let names = games.explorer.players().into_iter().take(5).map(|(name, _)| excerpt(name));
            let names = Vec::from_iter(names).join(", ");
            let known = if names.is_empty() {
                "they name no players".to_owned()
            } else {
                format!("their players include {names}")
            };
            bail!("no game passes the filters; {known}");
        }
        if boards.len() > 1 {
            let parts =
                boards.iter().map(|(rule, size, count)| format!("{count} of {rule} {size}"));
            note(&format!(
                "note: each game is judged under its own rule: {}",
                Vec::from_iter(parts).join(", ")
            ));
        }
        games.mention_default_rule(games.explorer.without_rule(), choices);
        Ok(games)
    }

    fn read(
        inputs: &[OsString],
        choices: &Choices,
        selection: &Selection,
        options: ReadOptions,
    ) -> Result<Games> {
        ensure!(!inputs.is_empty(), "name the files or folders that hold the games");
        ensure!(choices.number.is_none(), "--game picks one game, and this command takes them all");
        let options = choices
            .encoding
            .iter()
            .try_fold(options, |options, label| options.with_encoding(label))?;
        let mut filter = GameFilter::default();
        (filter.player, filter.colour) = (selection.player.clone(), selection.colour);
        (filter.since, filter.until) = (selection.since, selection.until);
        let (mut found, mut others) = (Vec::new(), 0);
        for input in inputs.iter().map(Path::new) {
            match input.is_dir() {
                true => list_folder(input, &mut found, &mut others)?,
                false => found.push((input.to_owned(), true)),
            }
        }
        let explorer = Explorer::new(choices.rule.unwrap_or_default());
        let mut games = Games { explorer, filter, files: Vec::new(), damaged: 0, unreadable: 0 };
        let (bar, mut notes) = (progress_bar(0, found.len() as u64), Vec::new());
        for (path, is_named) in found {
            match games.add_file(&path, &options) {
                Ok(own) => notes.extend(
                    own.iter().map(|one| format!("{}: {}", path.display(), one.worded(flag))),
                ),
                Err(error) if is_named => {
                    return Err(error.context(format!("cannot read {}", path.display())));
                }
                Err(error) => {
                    games.unreadable += 1;
                    notes.push(format!("{} is left out: {}", path.display(), worded(&error, flag)));
                }
            }
            games.files.push(path);
            bar.inc(1);
        }
        bar.finish_and_clear();
        games.tell(&notes, others);
        ensure!(
            games.explorer.game_count() > 0,
            "there are no games in {}",
            counted(games.files.len(), "file")
        );
        Ok(games)
    }

    fn add_file(&mut self, path: &Path, options: &ReadOptions) -> Result<Vec<Note>> {
        let mut bytes = Vec::new();
        if path == Path::new(STDIN) {
            stdin().take(MAX_FILE_BYTES + 1).read_to_end(&mut bytes)?;
        } else {
            bytes = text::read_bytes(path, MAX_FILE_BYTES)?;
        }
        let notes = self.explorer.read(
            &path.to_string_lossy(),
            &bytes,
            &options.clone().with_name(path),
        )?;
        let damaged =
            notes.iter().map(|one| if let Note::Damaged { games, .. } = one { *games } else { 0 });
        self.damaged += damaged.sum::<usize>();
        Ok(notes)
    }

    fn tell(&self, notes: &[String], other_files: usize) {
        notes.iter().take(MAX_NOTES).for_each(|one| note(&format!("note: {one}")));
        if notes.len() > MAX_NOTES {
            note(&format!(
                "note: and {} like these",
                counted(notes.len() - MAX_NOTES, "more note")
            ));
        }
        let left_out = [
            (self.explorer.duplicates(), "duplicate game"),
            (self.damaged, "damaged game"),
            (self.unreadable, "unreadable file"),
            (other_files, "other file"),
        ];
        let left_out =
            left_out.iter().filter(|part| part.0 > 0).map(|&(count, thing)| counted(count, thing));
        let left_out = Vec::from_iter(left_out).join(", ");
        if !left_out.is_empty() {
            note(&format!("note: left out: {left_out}"));
        }
        let names =
            self.filter.player.iter().flat_map(|player| self.explorer.names_matching(player));
        let names = Vec::from_iter(names.map(excerpt));
        match (&self.filter.player, names.len()) {
            (Some(player), 0) => note(&format!("note: no player is called {}", excerpt(player))),
            (_, count @ 2..) => note(&format!(
                "note: --player fits {count} names: {}{}",
                names[..count.min(5)].join(", "),
                if count > 5 { ", and more" } else { "" }
            )),
            _ => {}
        }
    }

    pub fn mention_default_rule(&self, games: usize, choices: &Choices) {
        if games > 0 && choices.rule.is_none() {
            let (games, rule) = (counted(games, "game"), Rule::default());
            note(&format!(
                "note: {rule} is taken for {games} with no stated rule; --rule names another"
            ));
        }
    }

    /// The games that pass the filter, with no reviews yet. `given` replaces what each says of its opening.
    pub fn studied(&self, given: Option<usize>) -> Vec<StudiedGame<'_>> {
        let studied = |(id, is_studied)| {
            let (mut listed, game) = (self.explorer.game(id), self.explorer.replay(id));
            listed.given = given.unwrap_or(listed.given).min(game.len());
            StudiedGame { listed, game, is_studied, review: None }
        };
        self.explorer.games(&self.filter).into_iter().map(studied).collect()
    }
}

/// Adds the records in `folder` and below it, in the order of their names. It follows no link to a
/// folder, which might lead in a circle.
fn list_folder(folder: &Path, files: &mut Vec<(PathBuf, bool)>, others: &mut usize) -> Result<()> {
    let entries = folder.read_dir().and_then(Iterator::collect::<Result<Vec<_>, _>>);
    let mut entries = entries.with_context(|| format!("cannot read {}", folder.display()))?;
    entries.retain(|entry| !entry.file_name().to_string_lossy().starts_with('.'));
    entries.sort_by_cached_key(|entry| entry.file_name());
    for entry in entries {
        let (path, kind) = (entry.path(), entry.file_type()?);
        let is_record = path
            .extension()
            .is_some_and(|it| EXTENSIONS.iter().any(|known| it.eq_ignore_ascii_case(known)));
        if kind.is_dir() {
            list_folder(&path, files, others)?;
        } else if is_record && (kind.is_file() || path.is_file()) {
            files.push((path, false));
        } else {
            *others += 1;
        }
    }
    Ok(())
}
