//! `fivefold show`, `analyze` and `review`.

use std::io::{Write, stdout};
use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use serde_json::json;

use super::subject::Subject;
use crate::engine::cores;
use crate::game::Moves;
use crate::terminal::analysis::Analysis;
use crate::terminal::review;
use crate::tournament::Time;
use crate::{Colour, Engine, Limits, RootMoves, format_cells, pages};

pub fn show(subject: &Subject) -> Result<()> {
    let replay = subject.judge()?;
    let (position, outcome) = (replay.game.position(), replay.outcome());
    let [black, white] = Colour::BOTH.map(|colour| position.cells_of(colour));
    // Set-up stones are a position too, if they could have been played in turn.
    let in_turn = black.len() == white.len() + position.to_move.index();
    let moves = (0..replay.game.len())
        .filter(|_| in_turn)
        .map(|index| [&black, &white][index % 2][index / 2]);
    let moves = Moves(moves.collect());
    if !subject.json {
        let moves = if moves.0.is_empty() { String::new() } else { format!("{moves}\n") };
        return Ok(write!(stdout(), "{}{moves}", subject.picture(&replay))?);
    }
    let report = json!({
        "width": position.size().width(),
        "height": position.size().height(),
        "rule": position.rule,
        "moves": moves,
        "black": format_cells(&black, ""),
        "white": format_cells(&white, ""),
        "to_move": position.to_move,
        "result": match &outcome {
            None => json!("unfinished"),
            Some((winner, _)) => winner.map_or(json!("draw"), |winner| json!(winner)),
        },
        "detail": outcome.map(|(_, why)| why),
    });
    Ok(writeln!(stdout(), "{report}")?)
}

/// A time, or `usual` if there is no node limit either.
fn limits(time: Option<Time>, nodes: Option<u64>, usual: Duration) -> Limits {
    let limits = nodes.map_or_else(Limits::none, Limits::nodes);
    let time = time.map(|time| time.0).or(nodes.is_none().then_some(usual));
    time.map_or(limits, |time| limits.with_time(time))
}

#[derive(clap::Args)]
pub struct AnalyzeArguments {
    #[command(flatten)]
    subject: Subject,
    /// How long to think; Ctrl-C stops sooner [default: 10s]
    #[arg(long, value_name = "T")]
    time: Option<Time>,
    /// Stop after this many nodes
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..))]
    nodes: Option<u64>,
    /// How many best moves to show
    #[arg(long, value_name = "N", default_value_t = 3, value_parser = clap::value_parser!(u16).range(1..))]
    lines: u16,
    /// Moves to leave out, such as h8,i9; may be repeated
    #[arg(long, value_name = "CELLS")]
    exclude: Vec<Moves>,
    /// Search threads [default: one a core]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..))]
    threads: Option<u32>,
}

impl AnalyzeArguments {
    pub fn run(self) -> Result<()> {
        let (replay, position) = self.subject.open_position()?;
        let banned: Vec<_> = self.exclude.into_iter().flat_map(|cells| cells.0).collect();
        for &cell in &banned {
            ensure!(
                position.size().contains(cell),
                "--exclude: {cell} is off the {} board",
                position.size()
            );
        }
        if !self.subject.json {
            writeln!(stdout(), "{}", self.subject.picture(&replay))?;
        }
        let mut engine = Engine::new();
        engine.set_threads(self.threads.map_or_else(cores, |threads| threads as usize));
        let root_moves = RootMoves::best(self.lines.into()).excluding(banned);
        let limits = limits(self.time, self.nodes, Duration::from_secs(10));
        let analysis = Analysis::run(&mut engine, &position, limits, &root_moves)?;
        let text =
            if self.subject.json { format!("{}\n", analysis.json()) } else { analysis.text() };
        Ok(stdout().write_all(text.as_bytes())?)
    }
}

#[derive(clap::Args)]
#[command(mut_arg("black", |arg| arg.hide(true)), mut_arg("white", |arg| arg.hide(true)), mut_arg("to_move", |arg| arg.hide(true)))]
pub struct ReviewArguments {
    #[command(flatten)]
    subject: Subject,
    /// The page to write
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,
    /// For each position; those around a mistake get four times more [default: 500ms]
    #[arg(long, value_name = "T")]
    time: Option<Time>,
    /// A node limit for each position, which makes the review repeatable
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..))]
    nodes: Option<u64>,
}

impl ReviewArguments {
    pub fn run(self) -> Result<()> {
        let replay = self.subject.judge()?;
        ensure!(replay.is_from_empty_board(), "only a game from the empty board can be reviewed");
        ensure!(!replay.moves.is_empty(), "the game has no moves");
        let cannot_write = |path: &PathBuf| format!("cannot write {}", path.display());
        // A wrong path should not cost the whole wait, and a page that is there stays until the end.
        if let Some(path) = &self.html {
            ensure!(
                !self.subject.is_file(path),
                "{} is the game itself: name another page",
                path.display()
            );
            std::fs::File::options()
                .create(true)
                .append(true)
                .open(path)
                .with_context(|| cannot_write(path))?;
        }
        let limits = limits(self.time, self.nodes, Duration::from_millis(500));
        let (review, rule) = (review::run(&replay.game, limits)?, replay.start.rule());
        let mut text = review::text(&review, rule);
        if let Some(path) = &self.html {
            std::fs::write(path, pages::review::page(&review, &replay, self.subject.flip))
                .with_context(|| cannot_write(path))?;
            text += &format!("\nReview: {}\n", path.display());
        }
        if self.subject.json {
            text = format!("{}\n", review::json(&review, rule));
        }
        Ok(stdout().write_all(text.as_bytes())?)
    }
}
