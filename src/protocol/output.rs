//! The brain's lines.

use std::io::{Write, stdout};

use crate::engine::Report;
use crate::game::{Cell, format_cells};

#[derive(Default)]
pub struct Output {
    /// Nobody is listening any more.
    pub closed: bool,
}

impl Output {
    /// One write a line, since some managers lose a line that is split over two reads.
    pub fn send(&mut self, line: &str) {
        log::info!("< {line}");
        let mut stdout = stdout().lock();
        self.closed |=
            stdout.write_all(format!("{line}\n").as_bytes()).and_then(|()| stdout.flush()).is_err();
    }

    pub fn progress(&mut self, Report { depth, score, nodes, time, pv }: &Report) {
        let (time, pv) = (time.as_millis(), format_cells(pv, " "));
        self.send(&format!("MESSAGE depth {depth} eval {score} nodes {nodes} time {time} pv {pv}"));
    }
}

pub fn format_moves(cells: &[Cell]) -> String {
    let moves: Vec<String> = cells.iter().map(|cell| format!("{},{}", cell.x, cell.y)).collect();
    moves.join(" ")
}
