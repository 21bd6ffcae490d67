//! Answers to Yixin-Board's own commands. Other managers would take such lines for a forfeit, so the
//! brain prints them only on request.

use anyhow::Result;

use crate::engine::{MAX_TABLE, RootMoves, max_threads};
use crate::game::{Cell, Likeness, Size};
use crate::protocol::brain::Brain;
use crate::protocol::command::{Owner, Point, Yixin};
use crate::protocol::output::format_moves;
use crate::protocol::stones::{Stones, point_of};

impl Brain<'_> {
    pub fn reply_to_yixin(&mut self, command: Yixin) -> Result<Option<String>> {
        let reply = match command {
            Yixin::ShowInfo => {
                self.say(&format!("INFO MAX_THREAD_NUM {}", max_threads()));
                format!("MESSAGE INFO MAX_HASH_SIZE {}", (MAX_TABLE >> 10).ilog2())
            }
            Yixin::ShowForbid => self.forbidden_cells()?,
            Yixin::Best(lines) => self.analyse(RootMoves::best(lines).shortening_wins())?,
            Yixin::Defences => {
                self.analyse(RootMoves { until_lost: true, ..RootMoves::best(Size::MAX_AREA) })?
            }
            Yixin::Balance { moves, lead } => self.balance(moves, lead)?,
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
            Yixin::Board(list) => {
                let stones = Stones::listed(self.stones()?.size, list)?;
                self.shown = Some(stones.position(self.settings.rule())?);
                self.stones = Some(stones);
            }
            Yixin::Swap2(step) => self.swap2_step(step)?,
            Yixin::Soosorv { step, declared, moves } => {
                self.soosorv_step(step, declared, &moves)?
            }
            Yixin::AtPosition(command, moves) => self.at_position(command, &moves)?,
            Yixin::WithFile(command, path) => self.with_file(command, &path)?,
            Yixin::SaveDatabase => self.save_database()?,
            Yixin::Stop => self.ponder_searches_left = 0,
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
        let stones = self.stones()?.for_side_to_move();
        let likeness = if stones.len() == 4 { Likeness::IgnoringEdges } else { Likeness::Exact };
        let root_moves =
            RootMoves { likeness: self.settings.hides_twins.then_some(likeness), ..root_moves };
        let cell = self.search(&stones, root_moves)?.pv[0];
        self.commit(stones, point_of(cell))
    }

    fn balance(&mut self, count: usize, lead: i32) -> Result<String> {
        let mut stones = self.stones()?.for_side_to_move();
        let (position, limits) = (stones.position(self.settings.rule())?, self.prepare(&stones));
        let banned = Vec::from_iter(self.banned.iter().copied());
        let found =
            self.engine.balancing_moves(&position, count, lead, &banned, limits, &mut self.link);
        let Some(moves) = found else { return self.play(stones) };
        for (&cell, owner) in moves.iter().zip([Owner::Brain, Owner::Opponent]) {
            stones.add(point_of(cell), owner)?;
        }
        stones.answered = count == 1;
        self.stones = Some(stones);
        Ok(format_moves(&moves))
    }
}
