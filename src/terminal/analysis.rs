//! The best lines of one position, shown live until the limit or Ctrl-C.

use std::time::{Duration, Instant};

use anyhow::Result;
use indicatif::{ProgressBar, ProgressStyle};
use serde_json::{Value, json};

use super::percent;
use crate::engine::{Engine, Limits, RootMoves, SearchInfo, SearchListener};
use crate::game::{Cell, Position, format_cells};
use crate::job::interrupt;
use crate::job::progress::note;
use crate::job::table::TextTable;

const TICK: Duration = Duration::from_millis(200);
/// The live table shows this many moves of a line, so that it fits 80 columns.
const LIVE_MOVES: usize = 12;

pub struct Analysis<'a> {
    position: &'a Position,
    root_moves: &'a RootMoves,
    pub lines: Vec<SearchInfo>,
}

struct Live<'a> {
    analysis: Analysis<'a>,
    display: ProgressBar,
    ticked: Instant,
}

impl SearchListener for Live<'_> {
    fn progress(&mut self, lines: &[SearchInfo]) {
        let mut lines = lines.to_vec();
        lines.iter_mut().for_each(|line| line.pv.truncate(LIVE_MOVES));
        if self.display.is_hidden() {
            let SearchInfo { depth, score, pv, .. } = &lines[0];
            note(&format!("depth {depth} eval {score} pv {}", format_cells(pv, " ")));
        } else {
            self.display.set_message(Analysis { lines, ..self.analysis }.table());
        }
    }

    fn should_stop(&mut self) -> bool {
        if self.ticked.elapsed() >= TICK {
            self.ticked = Instant::now();
            self.display.tick();
        }
        interrupt::has_come()
    }
}

impl<'a> Analysis<'a> {
    pub fn run(
        engine: &mut Engine,
        position: &'a Position,
        limits: Limits,
        root_moves: &'a RootMoves,
    ) -> Result<Analysis<'a>> {
        interrupt::watch();
        let style = ProgressStyle::with_template("{msg}{spinner} {elapsed}; Ctrl-C stops")?;
        let analysis = Analysis { position, root_moves, lines: Vec::new() };
        let mut live = Live {
            analysis,
            display: ProgressBar::new_spinner().with_style(style),
            ticked: Instant::now(),
        };
        let lines = engine.analyze(position, limits, root_moves, &mut live);
        live.display.finish_and_clear();
        let mut lines = lines?;
        engine.set_threads(1);
        engine.keeps_table = true;
        lines.iter_mut().for_each(|line| engine.extend_pv(position, line));
        Ok(Analysis { lines, ..live.analysis })
    }

    fn twins(&self, pv: &[Cell]) -> Vec<Cell> {
        self.root_moves.twins(self.position, pv[0])
    }

    fn table(&self) -> String {
        let mut table = TextTable::new(["#", "Eval", "Win", "Depth", "Line"], &[4]);
        for (rank, SearchInfo { depth, score, pv, .. }) in (1..).zip(&self.lines) {
            let chance = percent(score.win_chance(self.position.rule()));
            let twins = Some(self.twins(pv)).filter(|twins| !twins.is_empty());
            let twins = twins
                .map_or_else(String::new, |twins| format!(" (= {})", format_cells(&twins, " ")));
            let rest = String::from_iter(pv[1..].iter().map(|cell| format!(" {cell}")));
            table.push([
                format!("{rank}"),
                score.to_string(),
                chance,
                depth.to_string(),
                format!("{}{twins}{rest}", pv[0]),
            ]);
        }
        table.text()
    }

    pub fn text(&self) -> String {
        let SearchInfo { nodes, time, .. } = self.lines[0];
        format!("{}\n{nodes} nodes in {:.1} s\n", self.table(), time.as_secs_f64())
    }

    pub fn json(&self) -> Value {
        let line = |SearchInfo { depth, score, pv, .. }: &SearchInfo| {
            json!({
                "eval": score.points().map_or_else(|| json!(score.to_string()), |points| json!(points)),
                "win_chance": (score.win_chance(self.position.rule()) * 1000.0).round() / 1000.0,
                "depth": depth,
                "pv": format_cells(pv, ""),
                "twins": self.twins(pv),
            })
        };
        let SearchInfo { nodes, time, .. } = self.lines[0];
        json!({ "lines": Vec::from_iter(self.lines.iter().map(line)), "nodes": nodes, "time": time.as_millis() })
    }
}
