//! Yixin-Board's own commands. Their output would forfeit a game elsewhere, so none is unasked.

use anyhow::{Result, ensure};

use super::brain::Brain;
use super::command::{Owner, Point, Yixin};
use super::output::format_moves;
use super::stones::{Stones, point_of};
use crate::engine::{MAX_TABLE, RootMoves, max_threads};
use crate::game::{Cell, Size};

impl Brain<'_> {
    pub fn reply_to_yixin(&mut self, command: Yixin) -> Result<Option<String>> {
        // c-gomoku-cli sends this one too.
        self.settings.for_yixin |= command != Yixin::Stop;
        let reply = match command {
            Yixin::ShowInfo => {
                self.say(&format!("INFO MAX_THREAD_NUM {}", max_threads()));
                format!("MESSAGE INFO MAX_HASH_SIZE {}", (MAX_TABLE >> 10).ilog2())
            }
            Yixin::ShowForbid => self.forbidden_cells()?,
            Yixin::Best(lines) => self.analyse(RootMoves { lines, ..RootMoves::BEST_MOVE })?,
            Yixin::Defences => self.analyse(RootMoves {
                lines: Size::MAX_AREA,
                until_lost: true,
                banned: Vec::new(),
            })?,
            Yixin::Balance { moves, lead } => self.balance(moves, lead)?,
            Yixin::OpenSwap2 => {
                let size = self.stones()?.size;
                for (number, cell) in (1..).zip(self.balanced_opening(size)) {
                    self.say(&format!("SWAP2 MOVE{number} {} {}", cell.x, cell.y));
                }
                return Ok(None);
            }
            Yixin::ChooseColour(choice) => {
                let stones = self.stones()?;
                ensure!(
                    stones.len() == 1 + 2 * choice,
                    "this step needs {} stones",
                    1 + 2 * choice
                );
                let takes_black = self.think(&stones, RootMoves::BEST_MOVE)?.score.0 < 0;
                format!("MESSAGE SWAP2 SWAP{choice} {}", if takes_black { "YES" } else { "NO" })
            }
            Yixin::HashUsage => {
                let (bytes, percent) = self.engine.table_usage();
                format!("MESSAGE the table of {} KiB is {percent}% full", bytes >> 10)
            }
            Yixin::Unsupported(name) => format!("MESSAGE {name} is not supported"),
            silent => return self.obey(silent).map(|()| None),
        };
        Ok(Some(reply))
    }

    fn obey(&mut self, command: Yixin) -> Result<()> {
        match command {
            Yixin::Board(list) => self.stones = Some(Stones::listed(self.stones()?.size, list)?),
            Yixin::Stop => self.ponders_left = 0,
            Yixin::Ban(points) => {
                let cells = self.cells(points)?;
                self.banned.extend(cells);
            }
            Yixin::Unban(points) => {
                let cells = self.cells(points)?;
                self.banned.retain(|cell| !cells.contains(cell));
            }
            Yixin::UnbanAll => self.banned.clear(),
            Yixin::HashClear => self.engine.new_game(),
            _ => {}
        }
        Ok(())
    }

    fn cells(&self, points: Vec<Point>) -> Result<Vec<Cell>> {
        let stones = self.stones()?;
        points.into_iter().map(|point| stones.cell(point)).collect()
    }

    /// The window bars these cells to whoever is to move, so White gets none.
    fn forbidden_cells(&self) -> Result<String> {
        let position = self.stones()?.for_side_to_move().position(self.settings.rule())?;
        let cells = position.empty_cells().filter(|&cell| position.is_forbidden(cell));
        let digits: String = cells.map(|cell| format!("{:02}{:02}", cell.x, cell.y)).collect();
        Ok(format!("FORBID {digits}."))
    }

    fn analyse(&mut self, root_moves: RootMoves) -> Result<String> {
        self.play(self.stones()?.for_side_to_move(), root_moves)
    }

    fn balance(&mut self, count: usize, lead: i32) -> Result<String> {
        let mut stones = self.stones()?.for_side_to_move();
        let (position, limits) = (stones.position(self.settings.rule())?, self.prepare(&stones));
        let banned = Vec::from_iter(self.banned.iter().copied());
        let found =
            self.engine.balancing_moves(&position, count, lead, &banned, limits, &mut self.link);
        let Some(moves) = found else { return self.play(stones, RootMoves::BEST_MOVE) };
        for (&cell, owner) in moves.iter().zip([Owner::Brain, Owner::Opponent]) {
            stones.add(point_of(cell), owner)?;
        }
        stones.answered = count == 1;
        self.stones = Some(stones);
        Ok(format_moves(&moves))
    }
}
