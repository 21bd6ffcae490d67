//! The engines' processes, and the referee of one game.

pub mod answer;
pub mod archive;
pub mod build;
pub mod entrant;
pub mod launch;
pub mod live;
pub mod os;
mod process;
mod referee;
pub mod roll_call;
pub mod seat;
pub mod venue;
pub mod wine;
pub mod wire;
pub mod worker;
