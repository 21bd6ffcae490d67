//! The settings that decide how a game goes. Games are counted together only if they share them.

use std::collections::BTreeMap;

use anyhow::{Result, bail};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::adjudication::Adjudication;
use super::units::{Bytes, Time};
use crate::game::{Rule, Size};

pub const MAX_ENGINES: usize = 200;
pub const MAX_PAIRS: u64 = 1_000_000;

/// What all games of one league have in common.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize, Serialize)]
pub struct Terms {
    pub rule: Rule,
    pub size: Size,
    pub tolerance: Time,
    pub swap2: bool,
    pub draw_after: Option<usize>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub adjudicate: Option<Adjudication>,
}

/// What decides how one engine plays. Paths are as the user wrote them, so that shards agree.
#[derive(Clone, Debug, Default, PartialEq, Deserialize, Serialize)]
#[serde(default)]
pub struct Conditions {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub command: Option<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub args: Vec<String>,
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub info: BTreeMap<String, String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub turn: Option<Time>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub r#match: Option<Time>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub increment: Option<Time>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub memory: Option<Bytes>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub nodes: Option<u64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub cores: Option<usize>,
}

impl Conditions {
    /// The arguments and `INFO` values, any of which may name a file that the engine reads.
    pub fn words(&self) -> impl Iterator<Item = &String> {
        self.args.iter().chain(self.info.values())
    }

    /// These conditions without the places of the program and of the words numbered in `inputs`.
    /// Files may be moved, because it is the build's checksum that tells whether they are the same.
    pub fn without_paths(&self, inputs: &[usize]) -> Conditions {
        let mut conditions = Conditions { command: None, ..self.clone() };
        let words = conditions.args.iter_mut().chain(conditions.info.values_mut());
        for (_, word) in words.enumerate().filter(|(index, _)| inputs.contains(index)) {
            let flag = word.find('=').map_or("", |end| &word[..=end]);
            let file = word[flag.len()..].rsplit(['/', '\\']).next().unwrap_or_default();
            *word = format!("{flag}{file}");
        }
        conditions
    }
}

/// Returns an error that names the first setting in which the two differ.
pub fn ensure_same<T: PartialEq + Serialize>(played: &T, wanted: &T) -> Result<()> {
    if played == wanted {
        return Ok(());
    }
    let (played, wanted) = (serde_json::to_value(played)?, serde_json::to_value(wanted)?);
    let mut keys = [&played, &wanted]
        .into_iter()
        .filter_map(Value::as_object)
        .flat_map(|object| object.keys());
    let key = keys.find(|&key| played[key] != wanted[key]).map_or("", String::as_str);
    let show = |value: &Value| if value.is_null() { "unset".to_owned() } else { value.to_string() };
    bail!("{key} was {}, not {}", show(&played[key]), show(&wanted[key]))
}
