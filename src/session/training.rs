//! An attempt at a puzzle. Its moves are no edits of the record, but they are steps, so progress is stored as a game is.

use std::collections::HashSet;

use anyhow::{Context, Result, ensure};

use super::document::Node;
use super::request::{Mode, TrainEdit, Verdict};
use super::state::{Attempt, Session};
use crate::game::Game;
use crate::record::{Collection, ReadOptions};
use crate::study::Puzzle;

impl Session {
    pub(super) fn train(&mut self, game: usize, edit: &TrainEdit) -> Result<()> {
        if let TrainEdit::Begin { now } = *edit {
            return self.begin_attempt(game, now);
        }
        let attempt = self.attempt.as_mut().filter(|attempt| attempt.index == game);
        let attempt = attempt.context("another puzzle has been begun meanwhile")?;
        ensure!(!attempt.is_solved, "this puzzle is solved. Go on to the next");
        let was_flawed = attempt.is_flawed;
        attempt.edit(edit)?;
        if attempt.is_flawed && !was_flawed {
            self.schedule.fail(game);
        } else if attempt.is_solved && !attempt.is_flawed {
            self.schedule.pass(game, attempt.begun);
        }
        Ok(())
    }

    fn begin_attempt(&mut self, index: usize, begun: u64) -> Result<()> {
        let puzzle = self.document.collection.records.get(index).and_then(Puzzle::of_record);
        let puzzle =
            puzzle.context("that game is no set-up position in which a move can be made")?;
        self.attempt = Some(Attempt {
            index,
            game: Game::set_up(puzzle.position.clone()),
            puzzle,
            begun,
            is_repeated: self.schedule.has_seen(index),
            tried: None,
            rejected: None,
            hints: 0,
            help: None,
            is_flawed: false,
            is_solved: false,
        });
        self.schedule.count_attempt();
        self.cursor.mode = Mode::Train;
        self.show(self.document.root(index));
        Ok(())
    }

    /// Returns the start of the first one that is new.
    pub(super) fn add_puzzles(&mut self, sgf: &str) -> Result<Option<Node>> {
        let own = self.document.collection.records.iter().filter_map(Puzzle::of_record);
        let mut known = HashSet::<_>::from_iter(own.map(|puzzle| puzzle.identity()));
        let mut first = None;
        for record in Collection::read(sgf.as_bytes(), &ReadOptions::new())?.records {
            if Puzzle::of_record(&record).is_some_and(|puzzle| known.insert(puzzle.identity())) {
                let root = self.document.add_game(record)?;
                // A game that was undone may have had this index.
                self.schedule.forget(root.game);
                first.get_or_insert(root);
            }
        }
        Ok(first)
    }
}

impl Attempt {
    fn edit(&mut self, edit: &TrainEdit) -> Result<()> {
        match edit {
            TrainEdit::Begin { .. } => unreachable!("that makes a new attempt"),
            TrainEdit::Try(cell) => {
                ensure!(self.tried.is_none(), "your last move is still being judged");
                self.game.ensure_allowed(*cell)?;
                self.game.clone().play(*cell)?;
                (self.tried, self.rejected) = (Some(*cell), None);
            }
            TrainEdit::Hint => {
                ensure!(self.tried.is_none(), "your last move is still being judged");
                // A second click before the first hint has come asks for nothing more.
                self.hints = if self.help.is_some() { self.hints + 1 } else { 1 };
                self.rejected = None;
            }
            TrainEdit::Hinted { line, help } => {
                let is_due = self.hints > 0 && self.help.is_none() && *line == self.game.moves();
                ensure!(is_due, "that hint is no longer wanted");
                self.is_flawed |= help.is_some();
                self.help = Some(help.clone());
            }
            TrainEdit::Judged { line, verdict } => {
                let tried =
                    self.tried.filter(|&cell| *line == [self.game.moves(), vec![cell]].concat());
                let cell = tried.context("that move has been judged already")?;
                if let Verdict::Solved | Verdict::Right(_) = verdict {
                    let mut game = self.game.clone();
                    game.play(cell)?;
                    if let Verdict::Right(reply) = *verdict {
                        game.play(reply)?;
                    }
                    self.is_solved = matches!(verdict, Verdict::Solved) || game.ending().is_some();
                    (self.game, self.hints, self.help) = (game, 0, None);
                } else {
                    self.is_flawed |= !matches!(verdict, Verdict::Unknown);
                    self.rejected = Some((cell, verdict.clone()));
                }
                self.tried = None;
            }
        }
        Ok(())
    }
}
