//! Answers to Yixin-Board's own commands.

mod database;
mod files;
mod replies;
