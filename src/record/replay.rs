//! Judges one line of a record with the referee.

use std::collections::HashSet;

use super::note::Note;
#[cfg(feature = "session")]
use super::tree::Rows;
use super::tree::{Move, NodeId, Record};
use crate::error::{Error, Result};
#[cfg(feature = "session")]
use crate::game::Ending;
use crate::game::{Colour, Game, Position, Rule, Stone};

/// Piskvork, and the Judge in renju, call a draw when this many cells are empty.
#[cfg(feature = "session")]
const EMPTY_AT_DRAW: usize = 25;

/// A line of a record, played out as far as its moves are legal.
#[cfg_attr(
    not(feature = "session"),
    expect(dead_code, reason = "only our own front ends show its notes")
)]
pub struct Replay {
    pub game: Game,
    /// Where it stopped.
    pub node: NodeId,
    /// The moves and passes up to there.
    pub count: usize,
    /// An end that the stones alone do not show: the winner, if any, and why.
    pub ruling: Option<(Option<Colour>, String)>,
    pub notes: Vec<Note>,
}

#[cfg(feature = "session")]
impl Replay {
    /// `None` while the game is open; otherwise the winner, if any, and why.
    pub fn outcome(&self) -> Option<(Option<Colour>, String)> {
        let ending = self.game.ending().map(Ending::winner).zip(self.game.ending_in_words());
        ending.or_else(|| self.ruling.clone())
    }

    pub fn is_from_empty_board(&self) -> bool {
        let moves = self.game.moves().len();
        moves == self.game.len() && self.game.position().to_move == Colour::after(moves)
    }

    fn forfeit(&mut self, cause: &str) {
        let (winner, number) = (!self.game.position().to_move, self.count + 1);
        let why = format!("{winner} won: move {number} is illegal, since {cause}");
        self.ruling = Some((Some(winner), why));
    }
}

impl Record {
    /// The game as it stands at `node`, under the record's rule or, if it states none, under `rule`.
    ///
    /// After a pass or a change of set-up stones, the game starts anew from the stones as they
    /// stand. A line that ends in two passes is drawn. It fails if a move on the way cannot be played.
    pub fn game_at(&self, node: NodeId, rule: Rule) -> Result<Game> {
        let (replay, stop) = self.play_through(node, rule)?;
        stop.map_or(Ok(replay.game), |error| Err(error.at_move(replay.count + 1)))
    }

    /// As `game_at`, but a file's line may go on after its game has ended, and a manager's may end
    /// with an illegal move.
    #[cfg(feature = "session")]
    pub(crate) fn replay(&self, node: NodeId, rule: Rule) -> Result<Replay> {
        let (mut replay, stop) = self.play_through(node, rule)?;
        let position = replay.game.position();
        let is_stopped = self.is_refereed
            && replay.game.ending().is_none()
            && self.children(node).next().is_none();
        match (stop, &self.forfeit) {
            (Some(Error::AfterEnd(_)), _) if self.rows != Rows::Unstated => {
                replay.notes.push(Note::GoesOnAfterEnd(position.rule, replay.count))
            }
            (Some(error), _) if self.is_refereed => replay.forfeit(&error.to_string()),
            (Some(error), _) => return Err(error.at_move(replay.count + 1)),
            (None, Some(cause)) if is_stopped => replay.forfeit(cause),
            _ if is_stopped
                && replay.count > 0
                && position.empty_cells().count() == EMPTY_AT_DRAW =>
            {
                replay.ruling =
                    Some((None, format!("A draw: only {EMPTY_AT_DRAW} cells are empty")));
            }
            _ => {}
        }
        Ok(replay)
    }

    /// The main line as far as it can be reviewed, and how many of its moves were given. It fails if
    /// the line has a move onto a stone, unless a match manager ended the game for that.
    pub(crate) fn game_to_review(&self, rule: Rule) -> Result<(Game, usize)> {
        match self.play_through(self.end_of_turns().0, rule)? {
            (replay, Some(error @ Error::Occupied(_))) if !self.is_refereed => {
                Err(error.at_move(replay.count + 1))
            }
            (replay, _) => Ok((replay.game, self.given_stones(replay.node))),
        }
    }

    /// The move onto a stone by which a manager's game was lost.
    pub(super) fn illegal_move(&self) -> Option<NodeId> {
        let end = self.is_refereed.then(|| self.main_line().last())??;
        let (replay, stop) = self.play_through(end, Rule::default()).ok()?;
        matches!(stop?, Error::Occupied(_)).then(|| self.children(replay.node).next())?
    }

    /// Where a game is shown if the user names no move: as `end_of_turns`, but a game that is drawn
    /// by two passes is shown at its end.
    #[cfg(feature = "tools")]
    pub(crate) fn end_of_play(&self) -> (NodeId, Option<Note>) {
        match self.main_line().last() {
            Some(end) if self.ends_in_passes(end) => (end, None),
            _ => self.end_of_turns(),
        }
    }

    /// Whether each side has passed in turn just before `node`, and no move follows.
    fn ends_in_passes(&self, node: NodeId) -> bool {
        let earlier = std::iter::successors(Some(node), |&node| self.parent(node));
        let mut moves = earlier.filter_map(|node| self.move_at(node));
        matches!((moves.next(), moves.next()), (Some(Move::Pass(a)), Some(Move::Pass(b))) if a != b)
            && self.line_after(node).all(|later| self.move_at(later).is_none())
    }

    /// The last node of the main line before anything but stones in turn, and a note if moves follow.
    pub(crate) fn end_of_turns(&self) -> (NodeId, Option<Note>) {
        let (mut last, mut count, mut mover) = (NodeId::ROOT, 0, None);
        for node in self.main_line() {
            let obstacle = match self.move_at(node) {
                _ if count > 0 && !self.set_up(node).is_empty() => "stones are set up",
                Some(Move::Pass(_)) => "there is a pass",
                Some(Move::Stone(colour, _)) if mover == Some(colour) => "one side moves twice",
                played => {
                    (last, count) = (node, count + usize::from(played.is_some()));
                    mover = played.map(Move::colour).or(mover);
                    continue;
                }
            };
            let mut rest = self.line_after(last).filter_map(|node| self.move_at(node));
            let note = format!("after move {count} {obstacle}, so the line is taken up to there");
            let is_whole =
                rest.all(|played| played.cell().is_none()) && self.set_up(node).is_empty();
            return (last, (!is_whole).then_some(Note::Other(note)));
        }
        (last, None)
    }

    /// Plays towards `end`, and stops before a move that cannot be played, with the cause.
    pub(crate) fn play_through(&self, end: NodeId, rule: Rule) -> Result<(Replay, Option<Error>)> {
        let game = Game::new(self.rule.unwrap_or(rule), self.size);
        let mut replay =
            Replay { game, node: NodeId::ROOT, count: 0, ruling: None, notes: Vec::new() };
        // A pass changes the game only when it must, so that after two passes it still has its moves.
        let mut turn_after_pass = None;
        for node in self.path_to(end) {
            let game = &mut replay.game;
            if !self.set_up(node).is_empty() || self.stated_turn(node).is_some() {
                let position = self.after_set_up(node, game.position())?;
                // A node that only confirms whose turn it is does not start a new game.
                if position != *game.position() {
                    *game = Game::set_up(position);
                }
                turn_after_pass = None;
            }
            match self.move_at(node) {
                None => {}
                Some(Move::Pass(colour)) => turn_after_pass = Some(!colour),
                Some(Move::Stone(colour, cell)) => {
                    turn_after_pass = None;
                    game.give_turn_to(colour);
                    if let Err(error) = game.play(cell) {
                        return Ok((replay, Some(error)));
                    }
                }
            }
            replay.count += usize::from(self.move_at(node).is_some());
            replay.node = node;
        }
        if self.ends_in_passes(end) {
            replay.game.end_by_passes();
        } else if let Some(colour) = turn_after_pass {
            replay.game.give_turn_to(colour);
        }
        Ok((replay, None))
    }

    fn after_set_up(&self, node: NodeId, before: &Position) -> Result<Position> {
        let changed: HashSet<_> = self.set_up(node).iter().map(|&(cell, _)| cell).collect();
        let kept = before.stones().iter().filter(|(cell, _)| !changed.contains(cell)).copied();
        let added = self
            .set_up(node)
            .iter()
            .filter_map(|&(cell, colour)| Some((cell, Stone::Live(colour?))));
        let mut position = Position::new(before.rule, self.size);
        kept.chain(added).try_for_each(|(cell, stone)| position.place(cell, stone))?;

        let mut onwards = std::iter::once(node).chain(self.line_after(node));
        let stated = onwards.find_map(|node| {
            self.move_at(node).map(Move::colour).or_else(|| self.stated_turn(node))
        });
        let [black, white] = Colour::BOTH.map(|colour| position.cells_of(colour).len());
        position.to_move = match (stated, black.checked_sub(white)) {
            (Some(colour), _) => colour,
            (None, Some(extra @ 0..=1)) => Colour::after(extra),
            _ => {
                let cause =
                    format!("with {black} black and {white} white stones, say who is to move");
                return Err(Error::Record(cause));
            }
        };
        Ok(position)
    }
}
