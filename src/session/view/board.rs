//! The stones, and what the rules say about them.

use std::collections::HashMap;

use serde::Serialize;

use crate::game::{Cell, Colour, Game, Rule, Size};
use crate::record::{Move, Rows};
use crate::session::document::{Document, Node};
use crate::session::state::{Attempt, SetUp};
use crate::session::turn::Turn;

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct BoardView {
    pub rule: Rule,
    pub size: Size,
    pub width: usize,
    pub height: usize,
    /// Row 1 is at the bottom.
    pub flipped: bool,
    pub stones: Vec<StoneView>,
    pub last: Option<Cell>,
    pub to_move: Colour,
    /// A stone can be added in analysis, even if the game was lost on time or agreed drawn.
    pub is_open: bool,
    pub five: Vec<Cell>,
    pub foul_lines: Vec<Vec<Cell>>,
    pub forbidden: Vec<Forbidden>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct StoneView {
    pub cell: Cell,
    pub colour: Colour,
    pub number: Option<usize>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Forbidden {
    pub cell: Cell,
    pub foul: String,
    pub lines: Vec<Vec<Cell>>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct SetUpView {
    pub rule: Rule,
    pub width: usize,
    pub height: usize,
    pub stones: Vec<StoneView>,
    pub to_move: Colour,
}

/// `turn` is the one at the end of `path`.
pub fn view(document: &Document, path: &[Node], turn: &Turn) -> BoardView {
    let record = document.record(path[0].game);
    let moves = path.iter().filter_map(|&node| document.move_at(node)).map(Move::cell);
    let board = of_game(turn.game(), moves, record.rows());
    let last = record.move_at(turn.replay.node).and_then(Move::cell);
    BoardView { last, is_open: board.is_open && turn.obstacle.is_none(), ..board }
}

/// It has the stone that awaits its verdict.
pub fn attempt_view(attempt: &Attempt) -> BoardView {
    let mut game = attempt.game.clone();
    attempt
        .tried
        .iter()
        .for_each(|&cell| game.play(cell).expect("it was checked when it was tried"));
    let board = of_game(&game, game.moves().into_iter().map(Some), attempt.puzzle.rows);
    BoardView { is_open: attempt.tried.is_none() && !attempt.is_solved, ..board }
}

/// The `moves` get numbers. A pass has no cell.
fn of_game(game: &Game, moves: impl Iterator<Item = Option<Cell>>, rows: Rows) -> BoardView {
    let (position, size) = (game.position(), game.position().size());
    let numbers: HashMap<_, usize> = moves.zip(1..).collect();
    let stone = |&(cell, _): &(Cell, _)| {
        let number = numbers.get(&Some(cell)).copied();
        Some(StoneView { cell, colour: position.colour_at(cell)?, number })
    };
    let forbidden = |cell| {
        let foul = position.foul(cell)?;
        Some(Forbidden { cell, foul: foul.to_string(), lines: foul.lines })
    };
    BoardView {
        rule: position.rule,
        size,
        width: size.width(),
        height: size.height(),
        flipped: rows == Rows::Bottom,
        stones: position.stones().iter().filter_map(stone).collect(),
        last: game.moves().last().copied(),
        to_move: position.to_move,
        is_open: game.ending().is_none(),
        five: game.five(),
        foul_lines: game.foul().map_or_else(Vec::new, |foul| foul.lines),
        forbidden: game.forbidden_moves().into_iter().filter_map(forbidden).collect(),
    }
}

pub fn set_up_view(set_up: &SetUp) -> SetUpView {
    let stone = |(&cell, &colour)| StoneView { cell, colour, number: None };
    SetUpView {
        rule: set_up.rule,
        width: set_up.size.width(),
        height: set_up.size.height(),
        stones: set_up.stones.iter().map(stone).collect(),
        to_move: set_up.to_move(),
    }
}
