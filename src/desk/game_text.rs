//! A game as a desk hands it, through the page, to a thinker.

use anyhow::Result;
use serde::{Deserialize, Serialize};

use crate::{Cell, Choice, Colour, Game, Position, Rule, SeatedGame, Size};

#[derive(Deserialize, Serialize)]
pub struct GameText {
    rule: Rule,
    size: Size,
    /// Black's and White's stones before the first move, and who made that.
    set_up: [Vec<Cell>; 2],
    first: Colour,
    moves: Vec<Cell>,
    opening: Option<(String, Vec<String>)>,
}

impl GameText {
    pub fn of(seated: &SeatedGame) -> GameText {
        let start = seated.game().start();
        let choices = || seated.choices().iter().map(Choice::to_string).collect();
        GameText {
            rule: start.rule,
            size: start.size(),
            set_up: Colour::BOTH.map(|colour| start.cells_of(colour)),
            first: start.to_move,
            moves: seated.game().moves(),
            opening: seated.opening_rule().map(|rule| (rule.to_string(), choices())),
        }
    }

    pub fn seated(&self) -> Result<SeatedGame> {
        let GameText { rule, size, set_up: [ref black, ref white], first, .. } = *self;
        let opened = match &self.opening {
            None => Game::set_up(Position::set_up(rule, size, [black, white], first)?).into(),
            Some((name, choices)) => {
                let choices: Result<Vec<_>, _> =
                    choices.iter().map(|words| words.parse()).collect();
                SeatedGame::new(name.parse()?, rule, size)?.after(choices?)?
            }
        };
        let rest = self.moves.iter().skip(opened.game().moves().len());
        Ok(opened.after(rest.copied().map(Choice::Place))?)
    }
}
