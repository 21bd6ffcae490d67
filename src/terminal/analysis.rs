//! The best lines of one position, shown live until the limit or Ctrl-C.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::Duration;

use anyhow::Result;
use indicatif::{ProgressBar, ProgressStyle};
use serde_json::{Value, json};

use super::percent;
use crate::terminal::progress::note;
use crate::terminal::table::TextTable;
use crate::{Engine, Limits, Position, RootMoves, Rule, SearchInfo, SearchListener, format_cells};

static INTERRUPTED: AtomicBool = AtomicBool::new(false);
/// Moves of a line that the live table shows, so that it fits 80 columns.
const LIVE_MOVES: usize = 12;

pub struct Analysis {
    rule: Rule,
    lines: Vec<SearchInfo>,
}

struct Live {
    rule: Rule,
    display: ProgressBar,
}

impl SearchListener for Live {
    fn progress(&mut self, lines: &[SearchInfo]) {
        let mut lines = lines.to_vec();
        lines.iter_mut().for_each(|line| line.pv.truncate(LIVE_MOVES));
        if self.display.is_hidden() {
            let SearchInfo { depth, score, pv, .. } = &lines[0];
            note(&format!("depth {depth} eval {score} pv {}", format_cells(pv, " ")));
        } else {
            self.display.set_message(Analysis { rule: self.rule, lines }.table());
        }
    }

    fn should_stop(&mut self) -> bool {
        INTERRUPTED.load(Relaxed)
    }
}

impl Analysis {
    pub fn run(
        engine: &mut Engine,
        position: &Position,
        limits: Limits,
        root_moves: &RootMoves,
    ) -> Result<Analysis> {
        ctrlc::set_handler(|| INTERRUPTED.store(true, Relaxed))?;
        let style = ProgressStyle::with_template("{msg}{spinner} {elapsed}; Ctrl-C stops")?;
        let mut live =
            Live { rule: position.rule(), display: ProgressBar::new_spinner().with_style(style) };
        live.display.enable_steady_tick(Duration::from_millis(200));
        let lines = engine.analyze(position, limits, root_moves, &mut live);
        live.display.finish_and_clear();
        let mut lines = lines?;
        engine.set_threads(1);
        engine.keeps_table = true;
        lines.iter_mut().for_each(|line| engine.extend_pv(position, line));
        Ok(Analysis { rule: position.rule(), lines })
    }

    fn table(&self) -> String {
        let mut table = TextTable::new(["#", "Eval", "Win", "Depth", "Line"], &[4]);
        for (rank, SearchInfo { depth, score, pv, .. }) in (1..).zip(&self.lines) {
            let chance = percent(score.win_chance(self.rule));
            table.push([
                format!("{rank}"),
                score.to_string(),
                chance,
                depth.to_string(),
                format_cells(pv, " "),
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
                "win_chance": (score.win_chance(self.rule) * 1000.0).round() / 1000.0,
                "depth": depth,
                "pv": format_cells(pv, ""),
            })
        };
        let SearchInfo { nodes, time, .. } = self.lines[0];
        json!({ "lines": Vec::from_iter(self.lines.iter().map(line)), "nodes": nodes, "time": time.as_millis() })
    }
}
