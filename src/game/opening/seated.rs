//! The opening rules as one state machine: who acts next, and what they may do.

use super::choice::{Choice, Step};
use super::rules::{OpeningRule, Stage};
use crate::error::{Error, Result};
use crate::game::replay::Game;
use crate::game::symmetry::Likeness;
use crate::terms::{Cell, Colour, Rule, Size};

/// A game between two seats, whose colours an opening rule decides. Seat 0 starts, and holds Black
/// until there is a swap.
///
/// ```
/// use fivefold::{Choice, OpeningRule, Rule, SeatedGame, Size, Step};
///
/// let mut seated = SeatedGame::new(OpeningRule::Rif, Rule::Renju, Size::DEFAULT)?;
/// for words in ["h8", "h9", "i8", "swap", "i9", "offer g8"] {
///     seated.choose(words.parse()?)?;
/// }
/// assert_eq!((seated.seat(), seated.step()), (1, Step::Offer { left: 1 }));
/// let refusal = seated.choose(Choice::Offer("j8".parse()?)).unwrap_err();
/// assert_eq!(refusal.to_string(), "j8 is a mirror image of g8, which is offered already");
/// # Ok::<(), fivefold::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SeatedGame {
    game: Game,
    opening_rule: Option<OpeningRule>,
    /// What is left of the opening.
    stages: &'static [Stage],
    black_seat: usize,
    /// How many fifth moves are to be offered.
    pub(super) declared: u8,
    choices: Vec<Choice>,
}

/// A game with no opening rule, in which seat 0 is Black.
impl From<Game> for SeatedGame {
    fn from(game: Game) -> SeatedGame {
        let (opening_rule, choices) = (None, Vec::new());
        SeatedGame { game, opening_rule, stages: &[], black_seat: 0, declared: 0, choices }
    }
}

impl SeatedGame {
    /// An empty board. It fails if that is too small for the opening rule.
    pub fn new(opening_rule: OpeningRule, rule: Rule, size: Size) -> Result<SeatedGame> {
        let side = opening_rule.least_side();
        if size.width().min(size.height()) < side {
            return refuse(format!("{opening_rule} needs a board of {side}x{side} or more"));
        }
        Ok(SeatedGame {
            opening_rule: Some(opening_rule),
            stages: opening_rule.stages(),
            declared: opening_rule.fixed_offers(),
            ..Game::new(rule, size).into()
        })
    }

    /// The game that the stones so far make.
    pub fn game(&self) -> &Game {
        &self.game
    }

    /// `None` for a game that began freely.
    pub fn opening_rule(&self) -> Option<OpeningRule> {
        self.opening_rule
    }

    /// All that was chosen during the opening. Making them again brings the opening back.
    pub fn choices(&self) -> &[Choice] {
        &self.choices
    }

    /// The fifth moves that have been offered.
    pub fn offers(&self) -> Vec<Cell> {
        let offer = |choice: &Choice| choice.cell().filter(|&cell| *choice == Choice::Offer(cell));
        self.choices.iter().filter_map(offer).collect()
    }

    /// The offers that are waiting for White to keep one.
    #[cfg(feature = "session")]
    pub(crate) fn open_offers(&self) -> Vec<Cell> {
        if self.step() == Step::Play { Vec::new() } else { self.offers() }
    }

    /// How many fifth moves Black must offer, once that is known.
    pub fn declared(&self) -> Option<u8> {
        (self.declared > 0).then_some(self.declared)
    }

    /// The seat that holds `colour` now.
    pub fn seat_of(&self, colour: Colour) -> usize {
        self.black_seat ^ colour.index()
    }

    /// Whether a swap may still come.
    pub fn may_swap(&self) -> bool {
        self.stages.iter().any(|stage| matches!(stage, Stage::MaySwap(_)))
    }

    /// The colour that the seat to act holds now.
    pub fn acting_colour(&self) -> Colour {
        let due = self.game.position().to_move;
        match self.stages.first() {
            Some(Stage::Opener(_)) => Colour::Black,
            Some(Stage::Declare(_) | Stage::Keep) => !due,
            _ => due,
        }
    }

    /// The seat that acts next, 0 or 1.
    pub fn seat(&self) -> usize {
        self.seat_of(self.acting_colour())
    }

    /// What that seat has to do.
    pub fn step(&self) -> Step {
        match self.stages.first() {
            None => Step::Play,
            Some(&(Stage::Opener(zone) | Stage::Move(zone))) => Step::Place(zone),
            Some(Stage::MaySwap(other)) => Step::MaySwap { or: other.map(|(choice, _)| choice) },
            Some(&Stage::Declare(most)) => Step::Declare { most },
            Some(Stage::Offer) => Step::Offer { left: self.declared - self.offers().len() as u8 },
            Some(Stage::Keep) => Step::Keep,
        }
    }

    /// What pointing at `cell` means now: to offer it, to keep it, or to place a stone there.
    pub fn choice_at(&self, cell: Cell) -> Choice {
        match self.step() {
            Step::Offer { .. } => Choice::Offer(cell),
            Step::Keep => Choice::Keep(cell),
            _ => Choice::Place(cell),
        }
    }

    /// All that the seat may do without losing by a foul.
    pub fn legal_choices(&self) -> Vec<Choice> {
        match self.step() {
            Step::MaySwap { or } => [Choice::Swap, Choice::Stay].into_iter().chain(or).collect(),
            Step::Declare { most } => (1..=most).map(Choice::Declare).collect(),
            _ => {
                let choices = self.game.legal_moves().into_iter().map(|cell| self.choice_at(cell));
                choices.filter(|&choice| self.check(choice).is_ok()).collect()
            }
        }
    }

    /// An error says why the choice is refused, and leaves the game as it was.
    pub fn choose(&mut self, choice: Choice) -> Result<()> {
        self.check(choice)?;
        match choice {
            Choice::Place(cell) | Choice::Keep(cell) => self.game.play(cell)?,
            // Whoever adds two stones becomes the opener, and the other may swap.
            Choice::Swap | Choice::AddTwo => self.black_seat ^= 1,
            Choice::Declare(count) => self.declared = count,
            Choice::Stay | Choice::Offer(_) => {}
        }
        let Some((stage, rest)) = self.stages.split_first() else { return Ok(()) };
        self.choices.push(choice);
        self.stages = match *stage {
            Stage::MaySwap(Some((other, branch))) if choice == other => branch,
            Stage::Offer if self.offers().len() < self.declared.into() => self.stages,
            _ => rest,
        };
        Ok(())
    }

    /// The game after all of `choices`.
    pub(crate) fn after(mut self, choices: impl IntoIterator<Item = Choice>) -> Result<SeatedGame> {
        choices.into_iter().try_for_each(|choice| self.choose(choice))?;
        Ok(self)
    }

    fn check(&self, choice: Choice) -> Result<()> {
        let position = self.game.position();
        let ensure_empty = |cell| {
            position.size().ensure_contains(cell)?;
            position.stone(cell).map_or(Ok(()), |_| Err(Error::Occupied(cell)))
        };
        match (self.step(), choice) {
            (Step::Play, Choice::Place(_)) => Ok(()),
            (Step::MaySwap { .. }, Choice::Swap | Choice::Stay) => Ok(()),
            (Step::MaySwap { or }, _) if or == Some(choice) => Ok(()),
            (Step::Place(zone), Choice::Place(cell)) => {
                ensure_empty(cell)?;
                let (number, size) = (self.game.len() + 1, position.size());
                match zone.contains(cell, size) {
                    true => Ok(()),
                    false => refuse(format!("move {number} must be {}", zone.in_words(size))),
                }
            }
            (Step::Declare { most }, Choice::Declare(count)) if (1..=most).contains(&count) => {
                Ok(())
            }
            (Step::Declare { most }, Choice::Declare(_)) => {
                refuse(format!("the number of fifth moves must be from 1 to {most}"))
            }
            (Step::Offer { .. }, Choice::Offer(cell)) => {
                ensure_empty(cell)?;
                let twins = position.twins(cell, Likeness::IgnoringEdges);
                match self.offers().into_iter().find(|old| *old == cell || twins.contains(old)) {
                    None => Ok(()),
                    Some(old) if old == cell => refuse(format!("{cell} is offered already")),
                    Some(old) => refuse(format!(
                        "{cell} is a mirror image of {old}, which is offered already"
                    )),
                }
            }
            (Step::Keep, Choice::Keep(cell)) if self.offers().contains(&cell) => Ok(()),
            (Step::Keep, Choice::Keep(cell)) => refuse(format!("{cell} was not offered")),
            _ => refuse(format!("there is no such choice now: {}", self.task())),
        }
    }
}

fn refuse<T>(why: String) -> Result<T> {
    Err(Error::Opening(why))
}
