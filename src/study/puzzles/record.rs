//! A puzzle as a record: a set-up position, with the answer as its main line.
//!
//! The root's `PZ` is ours, and holds a version, the task and the grade, as in `PZ[1:defend:3]`.

use super::{Puzzle, Task, grade_of};
use crate::game::{Colour, Game, Rule};
use crate::record::{Move, Record};

const PROPERTY: &str = "PZ";
const VERSION: &str = "1";

impl Puzzle {
    /// The puzzle of a record that sets stones up before its first move, unless that game is over.
    /// The task is to win, unless the record is one of ours that says otherwise.
    pub fn of_record(record: &Record) -> Option<Puzzle> {
        let root = record.root();
        let before_moves = record.main_line().take_while(|&node| record.move_at(node).is_none());
        let start = before_moves.last().unwrap_or(root);
        let mut game = record.game_at(start, Rule::default()).ok()?;
        (game.len() > 0 && game.ending().is_none()).then_some(())?;
        let position = game.position().clone();
        for played in record.line_after(start).filter_map(|node| record.move_at(node)) {
            let cell = played.cell().filter(|_| played.colour() == game.position().to_move);
            if cell.is_none_or(|cell| game.play(cell).is_err()) {
                break;
            }
        }
        let (answer, ours) = (game.moves(), record.property(root, PROPERTY).unwrap_or_default());
        let mut fields = ours.split(':').skip(1);
        let task = if fields.next() == Some("defend") { Task::Defend } else { Task::Win };
        let stated =
            fields.next().and_then(|grade| grade.parse().ok()).filter(|it| (1..=5).contains(it));
        let grade = stated.or_else(|| {
            (task == Task::Win && !answer.is_empty()).then(|| grade_of(&position, &answer))
        });
        let source = ["SO", "GN"].into_iter().find_map(|name| record.property(root, name));
        Some(Puzzle {
            position,
            task,
            answer,
            grade,
            source: source.unwrap_or_default(),
            rows: record.rows(),
        })
    }

    /// The puzzle of a record whose moves are plainly its answer, and no game to go on with: the record is
    /// one of our puzzles, or its moves end the game.
    #[cfg(feature = "tools")]
    pub(crate) fn answered_by(record: &Record) -> Option<Puzzle> {
        let puzzle = Puzzle::of_record(record)?;
        let end = record.game_at(record.main_line().last()?, Rule::default());
        let is_over = end.is_ok_and(|game| game.ending().is_some());
        (is_over || record.property(record.root(), PROPERTY).is_some()).then_some(puzzle)
    }

    /// The record that [`of_record`](Puzzle::of_record) reads back.
    pub fn record(&self) -> Record {
        let mut record = Record::new(self.position.size());
        let (root, colour) = (record.root(), self.position.to_move);
        record.set_rule(Some(self.position.rule));
        record.set_rows(self.rows);
        let [black, white] = Colour::BOTH.map(|colour| self.position.cells_of(colour));
        record.set_up_root([&black, &white], Some(colour));
        let task = if self.task == Task::Win { "win" } else { "defend" };
        let grade = self.grade.map_or_else(String::new, |grade| grade.to_string());
        record.add_property(root, PROPERTY, &format!("{VERSION}:{task}:{grade}"));
        record.add_property(root, "SO", &self.source);
        record.set_comment(root, &format!("{colour} to {task}."));
        let (mut node, mut game) = (root, Game::set_up(self.position.clone()));
        let turns = [colour, !colour].into_iter().cycle().zip(self.answer.iter().copied());
        for (colour, cell) in turns.take_while(|&(_, cell)| game.play(cell).is_ok()) {
            node = record.play(node, Move::Stone(colour, cell)).expect("it was played");
        }
        record
    }

    /// What tells it from other puzzles: the task, and the position with its stones in no order.
    pub fn identity(&self) -> impl std::hash::Hash + Eq + use<> {
        let Puzzle { position, task, .. } = self;
        let stones = Vec::from_iter(position.size().cells().map(|cell| position.colour_at(cell)));
        (*task, position.rule, position.size(), position.to_move, stones)
    }
}
