//! Measures how long a brain really takes for its first move, from its launch, and for a later one.
//!
//! `cargo run --release --example reply-times PROGRAM [TURN_MS [LAUNCHES]]`

use std::io::{BufRead, BufReader, Write};
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use anyhow::{Context, Result};

/// A quiet opening, in which no search ends early with a proof.
const REQUEST: &str = "BOARD\n2,2,2\n12,12,1\n2,12,2\nDONE\n";

fn first_and_second_move(program: &str, turn: u64) -> Result<[Duration; 2]> {
    let mut asked = Instant::now();
    let mut brain = Command::new(program).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn()?;
    let mut input = brain.stdin.take().context("it has no stdin")?;
    let mut lines = BufReader::new(brain.stdout.take().context("it has no stdout")?).lines();
    writeln!(input, "START 15\nINFO max_memory 367001600\nINFO timeout_turn {turn}")?;
    let mut times = [Duration::ZERO; 2];
    for time in &mut times {
        input.write_all(REQUEST.as_bytes())?;
        let is_move = |line: &String| line.starts_with(|first: char| first.is_ascii_digit());
        lines.by_ref().map_while(Result::ok).find(is_move).context("it ended without a move")?;
        *time = std::mem::replace(&mut asked, Instant::now()).elapsed();
    }
    writeln!(input, "END")?;
    brain.wait()?;
    Ok(times)
}

fn main() -> Result<()> {
    let mut arguments = std::env::args().skip(1);
    let program = arguments.next().context("name the brain's program")?;
    let turn: u64 = arguments.next().map_or(Ok(100), |millis| millis.parse())?;
    let launches: usize = arguments.next().map_or(Ok(100), |count| count.parse())?;
    let runs = (0..launches.max(1)).map(|_| first_and_second_move(&program, turn));
    let runs: Vec<[Duration; 2]> = runs.collect::<Result<_>>()?;
    for (index, name) in ["first move", "later move"].into_iter().enumerate() {
        let mut times = Vec::from_iter(runs.iter().map(|run| run[index]));
        times.sort();
        let late = times.iter().filter(|&&time| time > Duration::from_millis(turn)).count();
        let (median, longest) = (times[times.len() / 2], times[times.len() - 1]);
        println!(
            "{name}: median {median:.1?}, longest {longest:.1?}, late {late} of {}",
            times.len()
        );
    }
    Ok(())
}
