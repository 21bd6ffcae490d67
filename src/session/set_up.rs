//! Setting up any stones, which become one more game of the session.

use anyhow::{Result, ensure};

use super::document::Node;
use super::request::{Place, SetUpEdit};
use super::state::{Session, SetUp};
use crate::game::{Cell, Colour, Game, Position};
use crate::record::Record;

impl Session {
    /// Returns the root of the new game, once the set-up is finished.
    pub(super) fn edit_set_up(&mut self, at: &Place, edit: SetUpEdit) -> Result<Option<Node>> {
        let Some(set_up) = &mut self.set_up else {
            ensure!(matches!(edit, SetUpEdit::Begin), "no stones are being set up");
            let node = self.document.nearest(at).0;
            let position = self.document.turn(node)?.game().position().clone();
            let stone = |&(cell, _): &(Cell, _)| Some((cell, position.colour_at(cell)?));
            self.set_up = Some(SetUp {
                from: self.document.place_of(node),
                rule: position.rule,
                size: position.size(),
                stones: position.stones().iter().filter_map(stone).collect(),
                chosen: None,
                inherited: Some(position.to_move),
            });
            return Ok(None);
        };
        match edit {
            SetUpEdit::Begin => {}
            SetUpEdit::Toggle(cell, colour) => {
                set_up.size.ensure_contains(cell)?;
                if set_up.stones.remove(&cell).is_none() {
                    set_up.stones.insert(cell, colour);
                }
                set_up.inherited = None;
            }
            SetUpEdit::Clear => (set_up.stones, set_up.inherited) = Default::default(),
            SetUpEdit::ToMove(colour) => set_up.chosen = Some(colour),
            SetUpEdit::Rule(rule) => set_up.rule = rule,
            SetUpEdit::Cancel => self.set_up = None,
            SetUpEdit::Finish => {
                let [black, white] = Colour::BOTH.map(|own| {
                    let stones = set_up.stones.iter().filter(|&(_, &colour)| colour == own);
                    Vec::from_iter(stones.map(|(&cell, _)| cell))
                });
                let position =
                    Position::set_up(set_up.rule, set_up.size, [&black, &white], set_up.to_move())?;
                let mut record = Record::of_game(&Game::set_up(position));
                let from = self.document.nearest(&set_up.from).0;
                record.set_rows(self.document.record(from.game).rows());
                let root = self.document.add_game(record)?;
                self.set_up = None;
                return Ok(Some(root));
            }
        }
        Ok(None)
    }
}
