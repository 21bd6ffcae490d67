//! Puzzles from a game: the wins that were missed, and the losses that one move would have avoided.

use std::ops::ControlFlow;

use super::hint::{saving_move, winning_line};
use super::judge::{Judgement, ROUNDS, Refutation, Work, judge};
use super::{Puzzle, Task, grade_of};
use crate::engine::Limits;
use crate::error::{Error, Result};
use crate::game::{Cell, Colour, Game, Position, Rule};
use crate::record::{Record, Rows};
use crate::study::prover::{Prover, Provers};
use crate::study::review::{Fault, Review};

/// What takes longer than this to prove would make a player wait at each move.
const QUICK_ROUNDS: &[Work] = ROUNDS.split_at(3).0;

impl Puzzle {
    /// Reviews the main line of `record` within `limits` for each position, and makes puzzles of
    /// both kinds from the mistakes of `colour`, or of both sides. It fails if the line cannot be
    /// played, and with [`Error::Stopped`].
    pub fn find(
        record: &Record,
        colour: Option<Colour>,
        limits: Limits,
        should_stop: &(dyn Fn() -> bool + Sync),
    ) -> Result<Vec<Puzzle>> {
        let (game, given) = record.game_to_review(Rule::default())?;
        let provers = Provers::new(should_stop);
        let review = Review::by(&provers, &game, given, limits, &|_, _| ControlFlow::Continue(()))?;
        let faults = review.faults().filter(|(.., one)| colour.is_none_or(|it| it == one.colour));
        let faults = faults.map(|(number, fault, _)| (number, fault));
        let mut puzzles = provers.lend(|prover| Puzzle::of_faults(prover, &game, faults))?;
        let players = Colour::BOTH.map(|colour| record.player(colour));
        puzzles.iter_mut().for_each(|puzzle| puzzle.credit(players, record.rows()));
        Ok(puzzles)
    }

    /// Each fault has the number of its move in `game`.
    pub(crate) fn of_faults(
        prover: &mut Prover,
        game: &Game,
        faults: impl Iterator<Item = (usize, Fault)>,
    ) -> Result<Vec<Puzzle>> {
        let moves = game.moves();
        let mut puzzles: Vec<Puzzle> = Vec::new();
        for (number, fault) in faults {
            let before = &moves[..number - 1];
            let position = before.iter().fold(game.start(), |position, &cell| position.after(cell));
            let Some(mut puzzle) = Puzzle::of_fault(prover, position, moves[number - 1], fault)
            else {
                continue;
            };
            // A chance that stays open for several moves makes one puzzle.
            let gist = |it: &Puzzle| (it.task, it.position.to_move, it.answer[0]);
            if puzzles.iter().all(|earlier| gist(earlier) != gist(&puzzle)) {
                puzzle.source = format!("move {number}");
                puzzles.push(puzzle);
            }
        }
        if (prover.should_stop)() { Err(Error::Stopped) } else { Ok(puzzles) }
    }

    /// Adds the game's players to the source, and takes its way up.
    pub(crate) fn credit(&mut self, players: [&str; 2], rows: Rows) {
        self.rows = rows;
        if players != ["", ""] {
            let [black, white] = players.map(|name| if name.is_empty() { "?" } else { name });
            self.source = format!("{black} against {white}, {}", self.source);
        }
    }

    /// `None` unless the proofs bear the review out.
    fn of_fault(
        prover: &mut Prover,
        position: Position,
        played: Cell,
        fault: Fault,
    ) -> Option<Puzzle> {
        let task = match fault {
            Fault::MissedWin => Task::Win,
            Fault::AllowsWin => Task::Defend,
            _ => return None,
        };
        let (answer, grade) =
            match (task, judge(prover, task, &position, played, QUICK_ROUNDS).ok()?) {
                (Task::Win, Judgement::Wrong { .. } | Judgement::Unknown) => {
                    let line = winning_line(prover, &position, QUICK_ROUNDS)?;
                    let grade = grade_of(&position, &line);
                    (line, grade)
                }
                (Task::Defend, Judgement::Wrong { refutation: Refutation::Loses, line }) => {
                    let saving = saving_move(prover, &position, None, QUICK_ROUNDS)?;
                    (vec![saving], grade_of(&position.after(played), &line))
                }
                _ => return None,
            };
        Some(Puzzle {
            position,
            task,
            answer,
            grade: Some(grade),
            source: String::new(),
            rows: Rows::Unstated,
        })
    }
}
