//! One position of a database with its moves, as text and as JSON.

use std::io::{IsTerminal, stdout};

use anyhow::Result;
use serde_json::{Value, json};

use super::board::{Drawing, wants_colour};
use crate::database::{Appraisal, Bound, Child, Database, Entry, Key, Label};
use crate::error::start_of;
use crate::game::Game;
use crate::io::text::{counted, printable_lines};
use crate::job::table::TextTable;

pub struct Query<'a> {
    database: &'a Database,
    game: &'a Game,
    own: Option<Entry>,
    /// The moves are sorted so that the best for the side to move comes first.
    children: Vec<Child>,
}

impl<'a> Query<'a> {
    pub fn new(database: &'a Database, game: &'a Game) -> Result<Query<'a>> {
        let children = database.children(game.position())?;
        Ok(Query { database, game, own: database.get(&Key::of(game.position())?), children })
    }

    fn comment(&self, entry: Option<&Entry>) -> String {
        entry.map_or_else(String::new, |entry| self.database.decode(&entry.comment))
    }

    /// Row 1 is at the bottom, as in the programs whose files these are.
    pub fn text(&self) -> String {
        let position = self.game.position();
        let (rule, size, to_move) = (position.rule(), position.size(), position.to_move());
        let mut text = Drawing::new(self.game, true, wants_colour(stdout().is_terminal())).text();
        let boards = self
            .database
            .boards()
            .into_iter()
            .map(|(rule, size, count)| format!(", {count} of {rule} {size}"));
        text += &format!(
            "\n{rule} {size}, {to_move} to move. The file has {}{}.\n",
            counted(self.database.len(), "record"),
            String::from_iter(boards)
        );
        text += &match self.own.as_ref().map(|entry| entry.appraisal) {
            None => "This position has no record.\n".to_owned(),
            Some(known) if known.label == Label::Won => {
                format!("Labelled a win for {}.\n", !to_move)
            }
            Some(known) if known.label == Label::Lost => {
                format!("Labelled a win for {to_move}.\n")
            }
            Some(known) if known.label == Label::Drawn => "Labelled a draw.\n".to_owned(),
            Some(known) => known.score(rule).map_or_else(String::new, |score| {
                format!(
                    "Eval for {to_move}: {}, depth {}.\n",
                    super::appraisal(score, rule),
                    known.depth
                )
            }),
        };
        let comment = self.comment(self.own.as_ref());
        if !comment.is_empty() {
            text += &format!("\n{}\n", printable_lines(&comment));
        }
        if !self.children.is_empty() {
            let mut table = TextTable::new(
                ["Move", "Result", "Eval", "Depth", "Text", "Comment"],
                &[0, 1, 4, 5],
            );
            for Child { cell, entry, board_text } in &self.children {
                let known = entry.as_ref().map_or(Appraisal::UNDECIDED, |entry| entry.appraisal);
                table.push([
                    cell.to_string(),
                    known.shown(rule).unwrap_or_default(),
                    known
                        .score(rule)
                        .map_or_else(String::new, |score| score.before_move().to_string()),
                    if known.bound == Bound::None {
                        String::new()
                    } else {
                        known.depth.to_string()
                    },
                    board_text.clone(),
                    start_of(self.comment(entry.as_ref()).lines().next().unwrap_or("")),
                ]);
            }
            text += &format!("\n{}", table.text());
        }
        text
    }

    /// The fields as the file has them: a label is for the side that has moved, and a value for the side to move.
    fn fields(&self, entry: Option<&Entry>) -> Value {
        let (known, rule) = (entry.map(|entry| entry.appraisal), self.game.position().rule());
        let score = known.and_then(|known| known.score(rule));
        json!({
            "found": entry.is_some(),
            "label": known.and_then(|known| known.label.letter()),
            "value": known.map(|known| known.value.0),
            "win_chance": score.map(|score| (score.win_chance(rule) * 1000.0).round() / 1000.0),
            "depth": known.map(|known| known.depth),
            "bound": known.map(|known| known.bound.name()),
            "comment": Some(self.comment(entry)).filter(|comment| !comment.is_empty()),
        })
    }

    pub fn json(&self) -> Value {
        let child = |Child { cell, entry, board_text }: &Child| {
            let mut fields = self.fields(entry.as_ref());
            fields["move"] = json!(cell);
            fields["text"] = json!(Some(board_text).filter(|text| !text.is_empty()));
            fields
        };
        let (mut fields, position) = (self.fields(self.own.as_ref()), self.game.position());
        fields["records"] = json!(self.database.len());
        fields["rule"] = json!(position.rule());
        fields["width"] = json!(position.size().width());
        fields["height"] = json!(position.size().height());
        fields["children"] = self.children.iter().map(child).collect();
        fields
    }
}
