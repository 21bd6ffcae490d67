//! A place in a record, as text and as JSON: the board, the comment, the variations and the other games.

use std::io::{IsTerminal, stdout};

use serde_json::{Value, json};

use super::board::{Drawing, wants_colour};
use crate::game::{Cell, Choice, Colour, Moves, NamedOpening, SeatedGame, format_cells};
use crate::io::text::{counted, printable, printable_lines};
use crate::job::table::TextTable;
use crate::record::{Collection, Mark, NodeId, Outcome, Record, Replay, Rows};
/// How many games of a collection are listed, around the one that is shown.
const GAMES_LISTED: usize = 50;
/// How many moves of each game or variation a list shows.
const MOVES_LISTED: usize = 6;

/// One game of a collection, played up to some node.
pub struct Place {
    pub collection: Collection,
    pub index: usize,
    pub replay: Replay,
    /// Row 1 is drawn at the bottom.
    pub flipped: bool,
}

impl Place {
    pub fn new(collection: Collection, index: usize, replay: Replay, flip: bool) -> Place {
        let flipped = flip || collection.records[index].rows() == Rows::Bottom;
        Place { collection, index, replay, flipped }
    }

    pub fn record(&self) -> &Record {
        &self.collection.records[self.index]
    }

    /// The game's number in its file.
    pub fn number(&self) -> usize {
        self.collection.number_of(self.index)
    }

    /// The labels on cells where no variation begins.
    fn loose_labels(&self) -> impl Iterator<Item = (Cell, &str)> {
        self.record().marks(self.replay.node).iter().filter_map(|(cell, mark)| match mark {
            Mark::Text(text) => Some((*cell, text.as_str())),
            _ => None,
        })
    }

    /// The board, with the players and the state of the game under it.
    pub fn picture(&self) -> String {
        let (record, game) = (self.record(), &self.replay.game);
        let mut drawing = Drawing::new(game, self.flipped, wants_colour(stdout().is_terminal()));
        drawing.last = game.moves().last().copied();
        let player = |(colour, sign): (Colour, &str)| {
            let sign = if drawing.coloured { String::new() } else { format!(" ({sign})") };
            match record.player(colour) {
                "" => format!("{colour}{sign}"),
                name => format!("{colour}{sign}: {}", printable(name)),
            }
        };
        let players = match drawing.coloured
            && Colour::BOTH.map(|colour| record.player(colour)) == ["", ""]
        {
            true => String::new(),
            false => {
                format!(" {}.", [(Colour::Black, "X"), (Colour::White, "O")].map(player).join(", "))
            }
        };
        let position = game.position();
        let state = self
            .replay
            .outcome()
            .map_or_else(|| format!("{} to move", position.to_move()), |(_, why)| why);
        let (rule, size, stones) = (position.rule(), position.size(), game.len());
        let stones = counted(stones, "stone");
        format!("{}\n{rule} {size}, {stones}.{players}\n{state}.\n", drawing.text())
    }

    /// The stones as moves in turn, set-up stones too. It is empty if they cannot have been played so.
    fn moves(&self) -> Moves {
        let position = self.replay.game.position();
        let [black, white] = Colour::BOTH.map(|colour| position.cells_of(colour));
        let in_turn = black.len() == white.len() + position.to_move().index();
        let turns = (0..black.len() + white.len()).filter(|_| in_turn);
        Moves(turns.map(|index| [&black, &white][index % 2][index / 2]).collect())
    }

    fn named_opening(&self) -> Option<NamedOpening> {
        let game = Some(&self.replay.game).filter(|_| self.replay.is_from_empty_board())?;
        NamedOpening::of(&game.moves(), game.position().size())
    }

    /// The nodes that make a move from here.
    fn continuations(&self) -> impl Iterator<Item = NodeId> {
        let record = self.record();
        record.children(self.replay.node).filter_map(move |child| {
            std::iter::once(child)
                .chain(record.line_after(child))
                .find(|&node| record.move_at(node).is_some())
        })
    }

    pub fn text(&self) -> String {
        let (record, moves) = (self.record(), self.moves());
        let mut text = self.picture();
        if !moves.0.is_empty() {
            text += &format!("{moves}\n");
        }
        text.extend(
            self.named_opening()
                .map(|opening| format!("Opening: {opening}, {}.\n", opening.name())),
        );
        text.extend(record.opening_in_words().map(|words| format!("Opened by {words}.\n")));
        text.extend(
            record.result().map(|result| format!("Recorded result: {}.\n", in_words(result))),
        );
        if !record.comment(self.replay.node).is_empty() {
            text += &format!("\n{}\n", printable_lines(record.comment(self.replay.node)));
        }
        let labels = Vec::from_iter(
            self.loose_labels().map(|(cell, text)| format!("{cell} {}", printable(text))),
        );
        if !labels.is_empty() {
            text += &format!("\nLabels: {}\n", labels.join(", "));
        }
        if self.continuations().next().is_some() {
            let mut table = TextTable::new(["Next", "Label", "Line", "Comment"], &[0, 1, 2, 3]);
            for node in self.continuations() {
                let comment = record.comment(node).lines().next().unwrap_or("");
                let [next, line] = [1, MOVES_LISTED].map(|most| line_from(record, node, most));
                table.push([
                    next,
                    record.label(node).to_owned(),
                    line,
                    crate::error::start_of(comment),
                ]);
            }
            text += &format!("\n{}", table.text());
        }
        let moves = record.move_count();
        if moves > record.main_line().filter_map(|node| record.move_at(node)).count() {
            text += &format!("\nThe tree has {moves} moves; --line CELLS goes to any of them.\n");
        }
        if self.collection.records.len() > 1 {
            text += &self.list_of_games();
        }
        text
    }

    fn list_of_games(&self) -> String {
        let records = &self.collection.records;
        let mut table =
            TextTable::new(["Game", "Black", "White", "Result", "Moves", "Start"], &[1, 2, 3, 5]);
        let first = self.index / GAMES_LISTED * GAMES_LISTED;
        for (index, record) in records.iter().enumerate().skip(first).take(GAMES_LISTED) {
            let [black, white] =
                Colour::BOTH.map(|colour| crate::error::start_of(record.player(colour)));
            let result = record.result().map_or(String::new(), in_words);
            let start = line_from(record, record.root(), MOVES_LISTED);
            table.push([
                self.collection.number_of(index).to_string(),
                black,
                white,
                result,
                record.move_count().to_string(),
                start,
            ]);
        }
        format!(
            "\n{}This is game {} of {}; --game N picks another.\n",
            table.text(),
            self.number(),
            self.collection.games_in_file()
        )
    }

    pub fn json(&self) -> Value {
        let (record, position, outcome) =
            (self.record(), self.replay.game.position(), self.replay.outcome());
        let [black, white] =
            Colour::BOTH.map(|colour| format_cells(&position.cells_of(colour), ""));
        let some = |text: &str| if text.is_empty() { Value::Null } else { json!(text) };
        let named = |result| match result {
            Outcome::Win(winner) => json!(winner),
            Outcome::Draw => json!("draw"),
        };
        let seated = record.seated(&self.replay.game);
        let variation = |node| json!({ "move": line_from(record, node, 1), "label": some(record.label(node)), "comment": some(record.comment(node)) });
        json!({
            "width": position.size().width(),
            "height": position.size().height(),
            "rule": position.rule(),
            "moves": self.moves(),
            "black": black,
            "white": white,
            "to_move": position.to_move(),
            "result": outcome.as_ref().map_or(json!("unfinished"), |&(winner, _)| named(Outcome::of(winner))),
            "detail": outcome.map(|(_, why)| why),
            "games": self.collection.records.len(),
            "nodes": self.collection.records.iter().map(Record::move_count).sum::<usize>(),
            "recorded_result": record.result().map(named),
            "opening": self.named_opening().map(|opening| opening.to_string()),
            "opening_name": self.named_opening().map(NamedOpening::name),
            "opening_rule": seated.as_ref().and_then(SeatedGame::opening_rule).map(|rule| rule.to_string()),
            "choices": seated.map(|seated| Vec::from_iter(seated.choices().iter().map(Choice::to_string))),
            "foul": self.replay.game.foul().map(|foul| json!({ "kind": foul.kind.to_string(), "lines": foul.lines })),
            "players": Colour::BOTH.map(|colour| some(record.player(colour))),
            "rows": if record.rows() == Rows::Bottom { "bottom" } else { "top" },
            "comment": some(record.comment(self.replay.node)),
            "labels": Vec::from_iter(self.loose_labels().map(|(cell, text)| json!({ "cell": cell, "label": text }))),
            "variations": Vec::from_iter(self.continuations().map(variation)),
        })
    }
}

fn in_words(result: Outcome) -> String {
    match result {
        Outcome::Win(winner) => format!("{winner} won"),
        Outcome::Draw => "a draw".to_owned(),
    }
}

/// The move at `node`, and those after it, up to `most` in all.
fn line_from(record: &Record, node: NodeId, most: usize) -> String {
    let moves = std::iter::once(node)
        .chain(record.line_after(node))
        .filter_map(|node| record.move_at(node));
    Vec::from_iter(moves.take(most).map(|played| played.to_string())).join(" ")
}
