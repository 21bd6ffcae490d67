//! The ratings of our own levels, which anchor a tournament that they play in.
//!
//! `tournaments/levels.sh` measures them, and `docs/measurements.md` gives their intervals.

use std::time::Duration;

use super::terms::Conditions;
use crate::engine::Level;

/// For levels 1 to 9. Level 10 has none, because its strength depends on the time and the machine.
const RATINGS: [f64; 9] = [256.0, 682.0, 1039.0, 1212.0, 1500.0, 1845.0, 2218.0, 2534.0, 2799.0];
/// With less time than this for each of its nodes, a level may be cut short on a slow machine.
const TIME_FOR_A_NODE: Duration = Duration::from_micros(4);
/// A match clock must hold the time for so many moves.
const MOVES_IN_A_GAME: u32 = 40;

/// The rating of an engine, if it is a whole level of the built-in brain that nothing holds back.
pub fn rating(conditions: &Conditions) -> Option<f64> {
    let Conditions { command, args, info, turn, r#match, nodes, .. } = conditions;
    let level: Level = info.get("level")?.parse().ok()?;
    let (number, needed_nodes) = level.whole_with_nodes()?;
    let needed_time = TIME_FOR_A_NODE * needed_nodes as u32;
    let is_plain = command.is_none()
        && args.is_empty()
        && info.iter().all(|(key, value)| key == "level" || (key == "thread_num" && value == "1"));
    let is_unhindered = nodes.is_none_or(|nodes| nodes >= needed_nodes)
        && turn.is_none_or(|turn| turn.0 >= needed_time)
        && r#match.is_none_or(|clock| clock.0 >= needed_time * MOVES_IN_A_GAME);
    (is_plain && is_unhindered).then_some(RATINGS[number - 1])
}
