//! The limits of a search, from `--time` and `--nodes`.

use std::time::Duration;

use crate::engine::Limits;
use crate::tournament::Time;

/// If neither a time nor a node limit is given, the time is `usual`.
pub fn limits(time: Option<Time>, nodes: Option<u64>, usual: Duration) -> Limits {
    let limits = nodes.map_or_else(Limits::none, Limits::nodes);
    let time = time.map(|time| time.0).or(nodes.is_none().then_some(usual));
    time.map_or(limits, |time| limits.with_time(time))
}
