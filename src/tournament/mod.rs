//! Bot-against-bot play between any Gomocup brains.
//!
//! A configuration becomes a plan, which numbers every game. Workers play them and append each to
//! the journal. Everything else in a tournament's folder is rebuilt from that journal.

mod adjudication;
mod answer;
mod books;
mod build;
pub mod check;
mod config;
mod engine_flags;
mod entry;
mod export;
mod folder;
mod history;
mod journal;
mod ledger;
mod live;
mod os;
mod page;
mod plan;
mod process;
mod referee;
mod runner;
mod schedule;
mod seat;
mod standings;
mod stats;
mod summary;
mod units;
mod viewer;
mod wire;

pub use config::Config;
pub use folder::merge;
#[cfg(any(test, fuzzing))]
pub use folder::render_journal;
pub use journal::read as read_journal;
pub use runner::run;
pub use stats::{Estimate, Results};
pub use units::Time;
pub use viewer::Viewer;
