//! The game or position that a study command is about.

use std::ffi::{OsStr, OsString};
use std::path::PathBuf;

use anyhow::{Context, Result, bail, ensure};

use crate::game::{Colour, Moves, Rule, Size};
use crate::job::progress::note;
use crate::record::{Collection, Move, NodeId, Record};
use crate::study::Puzzle;
use crate::terminal::open::{Choices, tell};
use crate::terminal::show::Place;

#[derive(clap::Args)]
pub struct Subject {
    /// Moves such as h8i9g7 or as you pasted them, a link, a file of any format, or - for stdin
    #[arg(value_name = "GAME", conflicts_with_all = ["black", "white", "to_move"])]
    pub game: Vec<OsString>,
    #[command(flatten)]
    pub choices: Choices,
    /// Take the game as it stood after this many moves
    #[arg(long = "move", value_name = "N")]
    count: Option<usize>,
    /// Go to the end of these moves, through any variations of the file
    #[arg(long, value_name = "CELLS", conflicts_with = "count")]
    line: Option<Moves>,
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

    /// The file that the game comes from, if it is one. Pasted moves may come as several words.
    pub fn input(&self) -> PathBuf {
        self.game.join(OsStr::new(" ")).into()
    }

    pub fn open(&self) -> Result<Place> {
        self.open_under(Rule::default(), Size::DEFAULT)
    }

    /// `rule` and `size` are for a game that states none.
    fn open_under(&self, rule: Rule, size: Size) -> Result<Place> {
        ensure!(
            self.is_given(),
            "name a GAME, such as h8i9g7 or game.psq, or set one up with --black and --white"
        );
        self.open_or_empty(rule, size)
    }

    /// As `open_under`, but without a GAME it gives the empty board.
    pub fn open_or_empty(&self, rule: Rule, size: Size) -> Result<Place> {
        let collection = self.collection(size)?;
        let index = self.choices.index(&collection)?;
        let record = &collection.records[index];
        let (end, stop) = match (&self.line, self.count) {
            (Some(line), _) => (follow(record, line)?, None),
            (None, Some(count)) => (after_moves(record, count)?, None),
            (None, None) => record.end_of_play(),
        };
        tell(&collection.typed_notes);
        let replay = record.replay(end, rule)?;
        tell(replay.notes.iter().chain(&stop));
        Ok(Place::new(collection, index, replay, self.flip))
    }

    fn collection(&self, size: Size) -> Result<Collection> {
        if !self.game.is_empty() {
            return self.choices.open(self.input().as_os_str(), size);
        }
        let mut record = Record::new(self.choices.size.unwrap_or(size));
        record.set_rule(self.choices.rule);
        let stones = [&self.black, &self.white]
            .map(|cells| cells.as_ref().map_or(&[][..], |cells| &cells.0));
        record.set_up_root(stones, self.to_move);
        Ok(Collection::new(vec![record]))
    }

    /// As `open`, but a game with a pass before its last stone is taken only up to that pass.
    pub fn open_in_turns(&self) -> Result<Place> {
        let mut place = self.open()?;
        if !place.replay.is_from_empty_board() && self.line.is_none() && self.count.is_none() {
            let (end, stop) = place.record().end_of_turns();
            if end != place.replay.node {
                place.replay = place.record().replay(end, place.replay.game.position().rule())?;
                tell(&stop);
            }
        }
        Ok(place)
    }

    /// As `open`, if a move can still be made there. A puzzle is taken before its answer.
    pub fn open_unfinished(&self) -> Result<Place> {
        self.open_unfinished_under(Rule::default(), Size::DEFAULT)
    }

    /// The same, with the rule and the board of a game that states none.
    pub fn open_unfinished_under(&self, rule: Rule, size: Size) -> Result<Place> {
        let mut place = self.open_under(rule, size)?;
        if self.line.is_none()
            && self.count.is_none()
            && Puzzle::answered_by(place.record()).is_some()
        {
            place.replay = place.record().replay(after_moves(place.record(), 0)?, rule)?;
        }
        let replay = &place.replay;
        if let Some(ending) = replay.game.ending() {
            let advice = if replay.count == 0 { "" } else { "; --move N picks an earlier point" };
            bail!("the game is over after {} moves. {ending}{advice}", replay.count);
        }
        replay.ruling.iter().for_each(|(_, why)| note(&format!("note: {why}")));
        self.mention_other_games(&place);
        Ok(place)
    }

    pub fn mention_other_games(&self, place: &Place) {
        let (number, games) = (place.number(), place.collection.games_in_file());
        if games > 1 && self.choices.number.is_none() {
            note(&format!("note: this is game {number} of {games}; --game N picks another"));
        }
    }
}

/// The last node of the main line before move `count + 1`.
fn after_moves(record: &Record, count: usize) -> Result<NodeId> {
    let (mut last, mut moves) = (record.root(), 0);
    for node in record.main_line() {
        moves += usize::from(record.move_at(node).is_some());
        if moves > count {
            break;
        }
        last = node;
    }
    ensure!(moves >= count, "there is no move {count}: the game has {moves}");
    Ok(last)
}

/// The node that `line` leads to. It goes through passes and nodes without a move, which `line` cannot name.
fn follow(record: &Record, line: &Moves) -> Result<NodeId> {
    (1..).zip(&line.0).try_fold(record.root(), |node, (number, &cell)| {
        let mut frontier = std::collections::VecDeque::from_iter(record.children(node));
        let found = std::iter::from_fn(|| {
            let next = frontier.pop_front()?;
            let played = record.move_at(next).and_then(Move::cell);
            frontier.extend(record.children(next).take_while(|_| played.is_none()));
            Some((next, played))
        })
        .find(|&(_, played)| played == Some(cell));
        found
            .map(|(node, _)| node)
            .with_context(|| format!("--line: the record has no {cell} as move {number} there"))
    })
}
