//! Judges one line of a record with the referee.

use std::collections::HashSet;

use super::tree::{Move, NodeId, Record};
use crate::error::{Error, Result};
use crate::game::{Colour, Ending, Game, Position, Rule, Stone};

/// Piskvork, and the Judge in renju, call a draw when this many cells are empty.
const EMPTY_AT_DRAW: usize = 25;

/// A line, replayed as far as it goes.
pub struct Replay {
    pub game: Game,
    /// Where it stopped.
    pub node: NodeId,
    /// The moves and passes up to there.
    pub count: usize,
    /// An end that the stones alone do not show: the winner, if any, and why.
    pub ruling: Option<(Option<Colour>, String)>,
    pub notes: Vec<String>,
}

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
    /// stand. It fails if a move on the way cannot be played.
    pub fn game_at(&self, node: NodeId, rule: Rule) -> Result<Game> {
        let (replay, stop) = self.play_through(node, rule)?;
        stop.map_or(Ok(replay.game), |error| Err(error.at_move(replay.count + 1)))
    }

    /// As `game_at`, but a file's line may go on after its game has ended, and a manager's may end
    /// with an illegal move.
    pub(crate) fn replay(&self, node: NodeId, rule: Rule) -> Result<Replay> {
        let (mut replay, stop) = self.play_through(node, rule)?;
        let position = replay.game.position();
        let is_stopped = self.is_refereed
            && replay.game.ending().is_none()
            && self.children(node).next().is_none();
        match (stop, &self.forfeit) {
            (Some(Error::AfterEnd(_)), _) if self.rows != super::Rows::Unstated => {
                replay.notes.push(format!(
                    "under {} the game ends at move {}, and its line goes on; --rule names another rule",
                    position.rule, replay.count
                ))
            }
            (Some(error), _) if self.is_refereed => replay.forfeit(&error.to_string()),
            (Some(error), _) => return Err(error.at_move(replay.count + 1)),
            (None, Some(cause)) if is_stopped => replay.forfeit(cause),
            _ if is_stopped && replay.count > 0 && position.empty_cells().count() == EMPTY_AT_DRAW => {
                replay.ruling = Some((None, format!("A draw: only {EMPTY_AT_DRAW} cells are empty")));
            }
            _ => {}
        }
        Ok(replay)
    }

    /// The last node of the main line before anything but stones in turn, and a note if moves follow.
    pub(crate) fn end_of_play(&self) -> (NodeId, Option<String>) {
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
            return (last, (!is_whole).then_some(note));
        }
        (last, None)
    }

    /// Plays towards `end`, and stops before a move that cannot be played, with the cause.
    pub(crate) fn play_through(&self, end: NodeId, rule: Rule) -> Result<(Replay, Option<Error>)> {
        let game = Game::new(self.rule.unwrap_or(rule), self.size);
        let mut replay =
            Replay { game, node: NodeId::ROOT, count: 0, ruling: None, notes: Vec::new() };
        for node in self.path_to(end) {
            let game = &mut replay.game;
            if self
                .markup
                .get(&node)
                .is_some_and(|markup| !markup.set_up.is_empty() || markup.to_move.is_some())
            {
                let position = self.after_set_up(node, game.position())?;
                // Only to say whose turn it is anyway does not start a new game.
                if position != *game.position() {
                    *game = Game::set_up(position);
                }
            }
            if let Some(played) = self.move_at(node) {
                let turn = if played.cell().is_some() { played.colour() } else { !played.colour() };
                if turn != game.position().to_move && game.ending().is_none() {
                    let mut position = game.position().clone();
                    position.to_move = turn;
                    *game = Game::set_up(position);
                }
                if let Some(Err(error)) = played.cell().map(|cell| game.play(cell)) {
                    return Ok((replay, Some(error)));
                }
                replay.count += 1;
            }
            replay.node = node;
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
            self.move_at(node).map(Move::colour).or_else(|| self.markup.get(&node)?.to_move)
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
