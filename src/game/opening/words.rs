//! How a person is told of an opening.

use super::choice::{Choice, Step};
use super::seated::SeatedGame;
use crate::game::notation::format_cells;

impl SeatedGame {
    /// Such as `take White, and play h8`. `ending` is `s` for the third person.
    #[cfg(feature = "session")]
    pub(crate) fn in_words(&self, choices: &[Choice], ending: &str) -> String {
        let held = self.acting_colour();
        let phrase = |alike: &[Choice]| {
            let cells =
                format_cells(&Vec::from_iter(alike.iter().filter_map(|choice| choice.cell())), " ");
            match alike[0] {
                Choice::Place(_) if alike.len() > 1 => format!("open{ending} with {cells}"),
                Choice::Place(_) => format!("play{ending} {cells}"),
                Choice::Swap => format!("take{ending} {}", !held),
                Choice::Stay => format!("take{ending} {held}"),
                Choice::AddTwo => format!("add{ending} two stones"),
                Choice::Declare(count) => format!("declare{ending} {count}"),
                Choice::Offer(_) => format!("offer{ending} {cells}"),
                Choice::Keep(_) => format!("keep{ending} {cells}"),
            }
        };
        let runs = choices.chunk_by(|a, b| std::mem::discriminant(a) == std::mem::discriminant(b));
        Vec::from_iter(runs.map(phrase)).join(", and ")
    }

    /// What the seat has to do, as an order to a person, such as `offer 2 more fifth moves`.
    pub fn task(&self) -> String {
        let (position, number) = (self.game().position(), self.game().len() + 1);
        let (due, held) = (position.to_move, self.acting_colour());
        let swap = format!("stay {held}, or swap and take {}", !held);
        match self.step() {
            Step::Play => format!("play a move for {due}"),
            Step::Place(zone) => {
                format!("place move {number}, {due}'s, {}", zone.in_words(position.size()))
            }
            Step::MaySwap { or: Some(Choice::Declare(count)) } => {
                format!("{swap}, or declare {count} fifth moves")
            }
            Step::MaySwap { or: Some(_) } => format!("{swap}, or add two stones"),
            Step::MaySwap { or: None } if self.declared > 0 => {
                format!("{swap}; Black will offer {}", fifth_moves(self.declared, ""))
            }
            Step::MaySwap { or: None } => swap,
            Step::Declare { most } => {
                format!("declare how many fifth moves Black must offer, from 1 to {most}")
            }
            Step::Offer { left } => {
                format!(
                    "offer {}",
                    fifth_moves(left, if left < self.declared { "more " } else { "" })
                )
            }
            Step::Keep if self.declared == 1 => {
                format!("keep the one fifth move, {}", self.offers()[0])
            }
            Step::Keep => {
                format!("keep one fifth move of {}", format_cells(&self.offers(), " "))
            }
        }
    }
}

fn fifth_moves(count: u8, more: &str) -> String {
    format!("{count} {more}fifth move{}", if count == 1 { "" } else { "s" })
}
