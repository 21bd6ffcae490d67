//! The game or position that a study command is about.

use std::ffi::{OsStr, OsString};
use std::io::{IsTerminal, stdout};
use std::path::Path;

use anyhow::{Result, bail, ensure};

use crate::game::{Colour, Moves, Position, Rule, Size};
use crate::record::{Record, Replay};
use crate::terminal::board::{Drawing, wants_colour};
use crate::terminal::printable;
use crate::terminal::progress::note;

#[derive(clap::Args)]
pub struct Subject {
    /// A position such as h8i9g7, or a file: psq, SGF, or a position
    #[arg(value_name = "GAME", conflicts_with_all = ["black", "white", "to_move"])]
    game: Vec<OsString>,
    /// freestyle, standard, renju, caro, caro-overline, or a protocol number [default: the file's, or freestyle]
    #[arg(long)]
    rule: Option<Rule>,
    /// The board, as 15 or 20x15 [default: the file's, or 15]
    #[arg(long)]
    size: Option<Size>,
    /// Take the game as it stood after this many moves
    #[arg(long = "move", value_name = "N")]
    count: Option<usize>,
    /// Black's stones of a set-up position, in place of GAME
    #[arg(long, value_name = "CELLS")]
    black: Option<Moves>,
    /// White's stones of a set-up position
    #[arg(long, value_name = "CELLS")]
    white: Option<Moves>,
    /// black or white [default: as the numbers of stones say]
    #[arg(long, value_name = "COLOUR")]
    to_move: Option<Colour>,
    /// Draw row 1 at the bottom, as renju books do
    #[arg(long)]
    pub flip: bool,
    /// Print one JSON object
    #[arg(long)]
    pub json: bool,
}

impl Subject {
    pub fn is_given(&self) -> bool {
        !self.game.is_empty() || self.black.is_some() || self.white.is_some()
    }

    /// Whether the game is read from `path`, which must then not be written.
    pub fn is_file(&self, path: &Path) -> bool {
        let game = Path::new(&self.text()).canonicalize();
        game.is_ok_and(|game| path.canonicalize().is_ok_and(|path| path == game))
    }

    /// A position may come as several words.
    fn text(&self) -> OsString {
        self.game.join(OsStr::new(" "))
    }

    pub fn judge(&self) -> Result<Replay> {
        ensure!(
            self.is_given(),
            "name a GAME, such as h8i9g7 or game.psq, or set one up with --black and --white"
        );
        let mut record = self.record()?;
        if let Some((stated, wanted)) = record.size.zip(self.size) {
            ensure!(stated == wanted, "the file's board is {stated}, not {wanted}");
        }
        record.rule = self.rule.or(record.rule);
        let replay =
            record.judge(Rule::default(), self.size.unwrap_or(Size::DEFAULT), self.count)?;
        replay.notes.iter().for_each(|text| note(&format!("note: {text}")));
        Ok(replay)
    }

    fn record(&self) -> Result<Record> {
        let text = self.text();
        let (path, text) = (Path::new(&text), text.to_string_lossy());
        if self.game.is_empty() {
            let set_up = [&self.black, &self.white]
                .map(|cells| cells.clone().map_or_else(Vec::new, |cells| cells.0));
            Ok(Record { set_up, first: self.to_move, ..Record::default() })
        } else if path.is_file() || text.contains(['.', '/', '\\']) {
            Record::read(path)
        } else {
            Record::of_position(&text)
        }
    }

    /// The game, and its position if a move can still be made there.
    pub fn open_position(&self) -> Result<(Replay, Position)> {
        let replay = self.judge()?;
        if let Some(ending) = replay.game.ending() {
            let advice =
                if replay.moves.is_empty() { "" } else { "; --move N picks an earlier point" };
            bail!("the game is over after {} moves. {ending}{advice}", replay.moves.len());
        }
        replay.ruling.iter().for_each(|(_, why)| note(&format!("note: {why}")));
        let position = replay.game.position().clone();
        Ok((replay, position))
    }

    /// The board, with the players and the state of the game under it.
    pub fn picture(&self, replay: &Replay) -> String {
        let position = replay.game.position();
        let mut drawing =
            Drawing::new(&replay.game, self.flip, wants_colour(stdout().is_terminal()));
        drawing.last = replay.moves.last().copied();
        let players = Colour::BOTH.into_iter().zip(["X", "O"]).zip(&replay.names).map(
            |((colour, sign), name)| {
                let sign = if drawing.coloured { String::new() } else { format!(" ({sign})") };
                let name =
                    if name.is_empty() { String::new() } else { format!(": {}", printable(name)) };
                format!("{colour}{sign}{name}")
            },
        );
        let players = if drawing.coloured && replay.names.concat().is_empty() {
            String::new()
        } else {
            format!(" {}.", Vec::from_iter(players).join(", "))
        };
        let state = replay
            .outcome()
            .map_or_else(|| format!("{} to move", position.to_move), |(_, why)| why);
        let (rule, size, stones) = (position.rule, position.size(), replay.game.len());
        format!("{}\n{rule} {size}, {stones} stones.{players}\n{state}.\n", drawing.text())
    }
}
