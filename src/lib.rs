//! A five-in-a-row engine: gomoku, renju and caro, with a referee, a search, a solver and a review.
//!
//! ```
//! use fivefold::{Engine, Game, Limits, Rule, Size, parse_cells};
//!
//! let game = Game::from_moves(Rule::Freestyle, Size::DEFAULT, &parse_cells("g8a1h8c1i8e1")?)?;
//! let best = Engine::new().best_line(game.position(), Limits::nodes(10_000))?;
//! println!("{} scores {}", best.pv[0], best.score);
//! assert!(best.score.is_win());
//! # Ok::<(), fivefold::Error>(())
//! ```
//!
//! | To | Start at |
//! |---|---|
//! | Keep a game, and know what is legal and who has won | [`Game`], [`Position`], [`Rule`] |
//! | Open under Swap2, Soosõrv or another opening rule | [`SeatedGame`], [`Engine::choose`] |
//! | Find the best moves, with progress and a stop flag | [`Engine`], [`Limits`], [`SearchListener`] |
//! | Prove a win, and check the proof | [`solve`], [`Proof`] |
//! | Find the mistakes of a game | [`Review`] |
//! | See what was played in a position, and with what results | [`Explorer`] |
//! | Make puzzles of those mistakes, and judge the answers | [`Puzzle`] |
//! | Read and write game records | [`Collection`], [`Record`] |
//! | Make a Gomocup brain of your own function | [`run_brain`] |
//!
//! The library never prints and never exits, and all that it refuses is an [`Error`]. The default
//! feature `tools` adds the two programs. Without it, the library needs no terminal, process or
//! command-line crate, and compiles for `wasm32-unknown-unknown`.

#![warn(missing_docs, unnameable_types)]

// Each module uses only those above it. Blank lines keep rustfmt from sorting them.
mod terms;

mod error;
mod game;

mod io;
mod record;

mod simd;

mod board;

mod tactics;

mod eval;

mod search;

mod engine;

mod solver;

mod database;

mod study;

mod self_play;

// The WebAssembly module needs this. It ships with our own page, and may change with it.
#[cfg(feature = "session")]
#[doc(hidden)]
pub mod session;

mod protocol;

#[cfg(feature = "tools")]
mod job;

#[cfg(feature = "tools")]
mod pages;

#[cfg(feature = "tools")]
mod tournament;

#[cfg(feature = "tools")]
mod train;

#[cfg(feature = "tools")]
mod terminal;

#[cfg(feature = "tools")]
mod server;

#[cfg(feature = "tools")]
mod cli;

#[cfg(all(feature = "tools", any(test, fuzzing)))]
#[doc(hidden)]
pub mod fuzz;

#[cfg(feature = "tools")]
pub use cli::{brain_main, tools_main};
pub use engine::{Engine, Level};
pub use error::{Error, Setting};
pub use game::{
    Cell, Choice, Colour, Ending, Foul, FoulKind, Game, NamedOpening, OpeningRule, Position, Rule,
    SeatedGame, Size, Step, Zone, format_cells, parse_cells,
};
pub use protocol::run_brain;
pub use record::{
    Collection, Content, Format, Mark, Move, NodeId, Note, Outcome, ReadOptions, Record, Rows,
    Written,
};
pub use search::{Limits, RootMoves, Score, SearchInfo, SearchListener};
pub use self_play::{SelfPlay, SelfPlayPosition};
pub use solver::{Goal, Proof, Solution, solve};
pub use study::{
    Cause, Continuation, Departure, Departures, Explanation, Exploration, Explorer, Fault,
    GameFilter, GameId, Hint, Judgement, ListedGame, MistakeKind, Puzzle, Refutation, Repertoire,
    Review, ReviewedMove, Tally, Task,
};
