//! `fivefold solve`.

use std::io::{Write, stdout};
use std::path::{Path, PathBuf};
use std::time::Instant;

use anyhow::{Context, Result, ensure};
use serde_json::json;

use super::force::Force;
use super::subject::Subject;
use crate::game::format_cells;
use crate::io::text;
use crate::job::progress::note;
use crate::record::{Collection, Format};
use crate::solver::{Goal, Proof, Solution, solve};
use crate::tournament::Time;

const MAX_PROOF_BYTES: u64 = 256 << 20;

#[derive(clap::Args)]
pub struct Arguments {
    #[command(flatten)]
    subject: Subject,
    /// When to give up
    #[arg(long, value_name = "T", default_value = "30s")]
    time: Time,
    /// Look only for a win by fours
    #[arg(long)]
    vcf: bool,
    /// Write the whole tree of a win to this file: as JSON for --check, or as SGF if the name ends in .sgf
    #[arg(long, value_name = "FILE")]
    proof: Option<PathBuf>,
    #[command(flatten)]
    force: Force,
    /// Instead of solving, verify a proof against every legal reply; a GAME must be the proof's own
    #[arg(long, value_name = "FILE", conflicts_with = "proof")]
    check: Option<PathBuf>,
}

fn is_sgf(path: &Path) -> bool {
    Format::for_writing(path) == Some(Format::Sgf)
}

impl Arguments {
    pub fn run(self) -> Result<()> {
        if let Some(path) = &self.check {
            return self.check(path);
        }
        let input = [self.subject.input()];
        let output = self.proof.as_ref().map(|path| self.force.output(path, input)).transpose()?;
        let place = self.subject.open_unfinished()?;
        let position = place.replay.game.position();
        if !self.subject.json {
            let drawn = writeln!(stdout(), "{}", place.picture());
            // The proof is written even if stdout has been closed.
            if output.is_none() {
                drawn?;
            }
        }
        let started = Instant::now();
        let (goal, means) = if self.vcf { (Goal::Vcf, "fours") } else { (Goal::Vct, "threats") };
        let solution = solve(position, goal, &|| started.elapsed() >= self.time.0)?;
        let (took, colour) = (started.elapsed(), position.to_move);
        let (result, line, words) = match &solution {
            Solution::Win { line, .. } => ("win", &line[..], format_cells(line, " ")),
            Solution::NoWin => ("none", &[][..], format!("{colour} has no win by {means}")),
            Solution::Unknown if took < self.time.0 => {
                ("unknown", &[][..], "the search outgrew 1 GB".to_owned())
            }
            Solution::Unknown => {
                ("unknown", &[][..], format!("no answer within {}; --time gives more", self.time))
            }
        };
        match (&output, &solution) {
            (Some(output), Solution::Win { proof, line }) if is_sgf(output.path()) => {
                let (mut record, is_whole) = proof.record(line)?;
                record.set_rows(place.record().rows());
                output.write(&Collection::new(vec![record]).write(Format::Sgf, None)?.bytes)?;
                if !is_whole {
                    note(
                        "note: the tree is too large for SGF, so some defences are left out; a JSON proof has them all",
                    );
                }
            }
            (Some(output), Solution::Win { proof, .. }) => {
                output.write(proof.to_json().as_bytes())?
            }
            (Some(output), _) => {
                note(&format!("note: without a win, {} is not written", output.path().display()))
            }
            (None, _) => {}
        }
        if self.subject.json {
            let report = json!({ "result": result, "line": format_cells(line, ""), "time": took.as_millis() });
            writeln!(stdout(), "{report}")?;
        } else {
            writeln!(stdout(), "{result}: {words}")?;
        }
        Ok(())
    }

    fn check(&self, path: &Path) -> Result<()> {
        ensure!(!is_sgf(path), "--check takes a proof in JSON; one in SGF is only for reading");
        let proof = Proof::from_json(&text::read_file(path, MAX_PROOF_BYTES)?)
            .with_context(|| format!("{} is not a proof that can be read", path.display()))?;
        let position = proof.position()?;
        let (rule, size, colour) = (position.rule, position.size(), position.to_move);
        if self.subject.is_given() {
            let place = self.subject.open_unfinished()?;
            let wanted = place.replay.game.position();
            ensure!(
                (wanted.rule, wanted.size(), wanted.to_move) == (rule, size, colour)
                    && size.cells().all(|cell| wanted.stone(cell) == position.stone(cell)),
                "{} is about another position: {rule} {size}, {} stones, {colour} to move",
                path.display(),
                position.stones().len()
            );
        }
        let replies = proof.check()?;
        if self.subject.json {
            Ok(writeln!(
                stdout(),
                "{}",
                json!({ "result": "win", "valid": true, "replies": replies })
            )?)
        } else {
            Ok(writeln!(
                stdout(),
                "valid: {colour} wins under {rule} against all {replies} replies"
            )?)
        }
    }
}
