//! What the user asked for, and who therefore plays whom.

pub mod adjudication;
pub mod books;
pub mod config;
pub mod engine_flags;
pub mod entrants;
pub mod event;
pub mod league;
pub mod levels;
pub mod schedule;
pub mod terms;
pub mod units;
