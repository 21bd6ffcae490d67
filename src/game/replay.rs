//! A game: alternating moves from Black, judged one by one.

use super::foul::Foul;
use super::position::{Position, Stone};
use super::referee::Verdict;
use crate::error::{Error, Result};
use crate::terms::{Cell, Colour, Ending, Rule, Size};

/// Moves played in turn, each judged by the referee.
///
/// ```
/// use fivefold::{Colour, Ending, Game, Rule, Size, parse_cells};
///
/// let mut game = Game::from_moves(Rule::Renju, Size::DEFAULT, &parse_cells("g8a1i8a3h7a5h9a7")?)?;
/// assert_eq!(game.forbidden_moves(), ["h8".parse()?]);
///
/// game.play("h8".parse()?)?;
/// assert_eq!(game.ending().and_then(Ending::winner), Some(Colour::White));
/// game.undo();
/// assert_eq!((game.ending(), game.position().to_move()), (None, Colour::Black));
/// # Ok::<(), fivefold::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Game {
    position: Position,
    /// How many of the first stones were set up, not played.
    set_up: usize,
    ending: Option<Ending>,
}

impl Game {
    /// An empty board, with Black to move.
    pub fn new(rule: Rule, size: Size) -> Game {
        Game { position: Position::new(rule, size), set_up: 0, ending: None }
    }

    /// Plays `moves` from the empty board. An error names the first that cannot be played.
    pub fn from_moves(rule: Rule, size: Size, moves: &[Cell]) -> Result<Game> {
        let mut game = Game::new(rule, size);
        for (number, &cell) in (1..).zip(moves) {
            game.play(cell).map_err(|error| error.at_move(number))?;
        }
        Ok(game)
    }

    /// As `from_moves`, for a game that must still be open.
    #[cfg(feature = "session")]
    pub(crate) fn from_opening(rule: Rule, size: Size, moves: &[Cell]) -> Result<Game> {
        let game = Game::from_moves(rule, size, moves)?;
        game.ensure_open()?;
        Ok(game)
    }

    pub(crate) fn ensure_open(&self) -> Result<()> {
        self.ending.map_or(Ok(()), |ending| Err(Error::GameOver(ending)))
    }

    /// A game that goes on from any stones. It is over if they hold a five or fill the board.
    pub fn set_up(position: Position) -> Game {
        let five = position.stones().iter().find_map(|&(cell, stone)| match stone {
            Stone::Live(colour) if position.makes_five(cell, colour) => Some(Ending::Five(colour)),
            _ => None,
        });
        let ending = five.or(position.is_full().then_some(Ending::Full));
        Game { set_up: position.stones().len(), position, ending }
    }

    /// Lets `colour` move next, after a pass or a move out of turn. Moves must alternate, so the stones
    /// so far become a set-up.
    pub(crate) fn give_turn_to(&mut self, colour: Colour) {
        if self.ending.is_none() && self.position.to_move != colour {
            (self.position.to_move, self.set_up) = (colour, self.len());
        }
    }

    /// A game that has ended already keeps its ending.
    pub(crate) fn end_by_passes(&mut self) {
        self.ending.get_or_insert(Ending::Passes);
    }

    /// The stones that won, or none.
    pub fn five(&self) -> Vec<Cell> {
        let Some(Ending::Five(colour)) = self.ending else { return Vec::new() };
        let own = self.position.cells_of(colour).into_iter().rev();
        own.map(|cell| self.position.winning_run(cell, colour))
            .find(|run| !run.is_empty())
            .unwrap_or_default()
    }

    /// The stones as they stand now.
    pub fn position(&self) -> &Position {
        &self.position
    }

    /// The number of stones, including those that were set up.
    pub(crate) fn len(&self) -> usize {
        self.position.stones().len()
    }

    /// The moves played, without any stones that were set up.
    pub fn moves(&self) -> Vec<Cell> {
        self.position.stones()[self.set_up..].iter().map(|&(cell, _)| cell).collect()
    }

    /// The empty cells that the side to move may play on, row by row. A finished game has none.
    pub fn legal_moves(&self) -> Vec<Cell> {
        self.open_cells().filter(|&cell| !self.position.is_forbidden(cell)).collect()
    }

    /// The empty cells that the side to move may not play on. Only Black in renju has any.
    pub fn forbidden_moves(&self) -> Vec<Cell> {
        if !self.position.has_fouls() {
            return Vec::new();
        }
        self.open_cells().filter(|&cell| self.position.is_forbidden(cell)).collect()
    }

    fn open_cells(&self) -> impl Iterator<Item = Cell> {
        self.position.empty_cells().filter(|_| self.ending.is_none())
    }

    /// Takes back the last move and returns it, if one was played.
    pub fn undo(&mut self) -> Option<Cell> {
        let &(cell, _) = self.position.stones()[self.set_up..].last()?;
        self.position.take_back();
        self.ending = None;
        Some(cell)
    }

    /// `None` while the game goes on.
    pub fn ending(&self) -> Option<Ending> {
        self.ending
    }

    /// The foul that ended the game, if one did.
    pub fn foul(&self) -> Option<Foul> {
        let &(last, _) = self.position.stones().last()?;
        (self.ending == Some(Ending::Forbidden)).then(|| self.position.foul(last))?
    }

    /// How it ended, in words that name any foul.
    #[cfg(feature = "session")]
    pub(crate) fn ending_in_words(&self) -> Option<String> {
        let foul = self.foul().map_or_else(String::new, |foul| format!(", which makes {foul}"));
        self.ending.map(|ending| format!("{ending}{foul}"))
    }

    /// Refuses a forbidden move, unless Black has no other move left and so must play one and lose.
    #[cfg(feature = "session")]
    pub(crate) fn ensure_allowed(&self, cell: Cell) -> anyhow::Result<()> {
        if let Some(foul) = self.position.foul(cell)
            && self.forbidden_moves().contains(&cell)
            && !self.legal_moves().is_empty()
        {
            anyhow::bail!("{cell} is forbidden for Black: it makes {foul}");
        }
        Ok(())
    }

    /// The position before the first move.
    pub fn start(&self) -> Position {
        let mut start = self.clone();
        while start.undo().is_some() {}
        start.position
    }

    /// Plays for the side to move. An error leaves the game as it was. A forbidden move is no error: it loses.
    pub fn play(&mut self, cell: Cell) -> Result<()> {
        if self.ending.is_some() {
            return Err(Error::AfterEnd(cell));
        }
        let colour = self.position.to_move;
        self.position.play(cell)?;
        self.ending = match self.position.verdict(cell, colour) {
            Verdict::Five => Some(Ending::Five(colour)),
            Verdict::Forbidden => Some(Ending::Forbidden),
            Verdict::Ordinary => self.position.is_full().then_some(Ending::Full),
        };
        Ok(())
    }
}
