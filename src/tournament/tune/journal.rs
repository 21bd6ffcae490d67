//! `tuning.jsonl`, which has one line for each pair of games, so that a tuning can be resumed.

use std::fs::File;
use std::io::BufReader;
use std::path::Path;

use anyhow::{Result, ensure};
use serde::{Deserialize, Serialize};

use super::parameter::Parameter;
use crate::game::Moves;
use crate::tournament::journal::entry::Reason;
use crate::tournament::journal::file;
use crate::tournament::journal::folder::ensure_version;
use crate::tournament::plan::terms::{Conditions, Terms};

pub const FILE_NAME: &str = "tuning.jsonl";
pub const VERSION: u32 = 1;

/// What must stay the same from one run to the next.
#[derive(Clone, PartialEq, Deserialize, Serialize)]
pub struct Settings {
    pub parameters: Vec<Parameter>,
    pub terms: Terms,
    pub conditions: Conditions,
}

#[derive(Deserialize, Serialize)]
pub struct Pair {
    pub version: u32,
    /// From 1. Pairs that are played at the same time may end in any order.
    pub pair: u64,
    pub opening: Moves,
    /// The values that each side was sent, in the order of the parameters.
    pub sides: [Vec<String>; 2],
    /// For each game: the first side's points, and why it ended.
    pub points: [f64; 2],
    pub reasons: [Reason; 2],
    /// The detail of a forfeit.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub detail: String,
    /// Where the optimiser stood after this pair.
    pub values: Vec<f64>,
    pub build: String,
    pub inputs: Vec<usize>,
    pub settings: Settings,
}

/// Calls `visit` with each pair, and returns how many bytes hold whole ones.
pub fn read(path: &Path, visit: impl FnMut(Pair) -> Result<()>) -> Result<u64> {
    let parse = |line: &str| {
        ensure_version(line, 1..=VERSION)?;
        let pair: Pair = serde_json::from_str(line)?;
        ensure!(
            pair.values.len() == pair.settings.parameters.len(),
            "it needs a value for each parameter"
        );
        Ok(pair)
    };
    if path.exists() {
        file::read_lines(BufReader::new(File::open(path)?), path, parse, visit)
    } else {
        Ok(0)
    }
}
