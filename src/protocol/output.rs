//! What the brain prints: replies, messages and the progress of a search.

use std::io::Write;

use crate::engine::SearchInfo;
use crate::game::{Cell, Rule, Size, format_cells};
use crate::io::text::{printable, printable_lines};

pub struct Output<'a> {
    sink: &'a mut dyn Write,
    /// Nobody is listening any more.
    pub closed: bool,
    pub style: Style,
}

/// What the manager has asked to see of a search.
#[derive(Default)]
pub struct Style {
    pub rule: Rule,
    /// Under Yixin-Board, the size of the board, so that cells can be named as on its screen.
    pub yixin_size: Option<Size>,
    pub marks_best: bool,
    pub shows_win_rates: bool,
}

impl Output<'_> {
    pub fn new(sink: &mut dyn Write) -> Output<'_> {
        Output { sink, closed: false, style: Style::default() }
    }

    /// One write a line, since some managers lose a line that is split over two reads.
    pub fn send(&mut self, line: &str) {
        self.send_lines(&printable(line));
    }

    /// For the one reply that may hold line breaks.
    pub fn send_lines(&mut self, lines: &str) {
        let line = printable_lines(lines);
        log::info!("< {line}");
        let written = self.sink.write_all(format!("{line}\n").as_bytes());
        self.closed |= written.and_then(|()| self.sink.flush()).is_err();
    }

    pub fn progress(&mut self, lines: &[SearchInfo]) {
        for (index, SearchInfo { depth, score, nodes, time, pv }) in lines.iter().enumerate() {
            if self.style.shows_win_rates {
                let fields = [
                    format!("PV {index}"),
                    format!("NUMPV {}", lines.len()),
                    format!("DEPTH {depth}"),
                    format!("EVAL {score}"),
                    format!("WINRATE {:.2}", score.win_chance(self.style.rule)),
                    format!("BESTLINE {}", format_moves(pv)),
                    "PV DONE".to_owned(),
                ];
                fields.iter().for_each(|field| self.send(&format!("INFO {field}")));
            }
            if self.style.marks_best && index == 0 {
                self.send(&format!("MESSAGE REALTIME BEST {}", format_moves(&pv[..1])));
            }
            let rank = if lines.len() > 1 { format!("line {} ", index + 1) } else { String::new() };
            let (time, pv) = (time.as_millis(), self.names(pv));
            self.send(&format!(
                "MESSAGE {rank}depth {depth} eval {score} nodes {nodes} time {time} pv {pv}"
            ));
        }
    }

    pub fn names(&self, cells: &[Cell]) -> String {
        format_cells(&self.as_on_screen(cells), " ")
    }

    /// Turns cells so that their names are the ones that the manager's board shows.
    pub fn as_on_screen(&self, cells: &[Cell]) -> Vec<Cell> {
        // Yixin-Board sends the row first, and counts rows from the bottom.
        let on_screen = |&cell: &Cell| match self.style.yixin_size {
            Some(size) => Cell { x: cell.y, y: size.width() as u8 - 1 - cell.x },
            None => cell,
        };
        cells.iter().map(on_screen).collect()
    }
}

pub fn format_moves(cells: &[Cell]) -> String {
    let moves: Vec<String> = cells.iter().map(|cell| format!("{},{}", cell.x, cell.y)).collect();
    moves.join(" ")
}
