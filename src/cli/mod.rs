//! The command lines of the two programs.

mod bench;
mod book;
mod brain;
mod check;
mod convert;
mod convert_database;
mod database;
mod database_place;
mod database_proof;
mod database_run;
mod explore;
mod force;
mod games;
mod limits;
mod play;
mod puzzles;
mod review_all;
mod review_all_page;
mod review_journal;
mod review_page;
mod serve;
mod solve;
mod study;
mod subject;
mod tournament;
mod train;
mod train_match;
mod train_options;
mod train_rounds;
mod train_test_set;
mod tune;

use std::io;
use std::process::ExitCode;

use anyhow::{Error, Result, anyhow};
use clap::{Parser, Subcommand};

use crate::engine::{STACK_BYTES, on_every_core};
use crate::error::worded;
use crate::game::{Rule, Size};
use crate::job::progress::note;
use crate::terminal::open::flag;

/// A five-in-a-row engine, and the tools around it.
#[derive(Parser)]
#[command(name = "fivefold", version)]
struct Tools {
    #[command(subcommand)]
    tool: Tool,
}

#[derive(Subcommand)]
enum Tool {
    /// Play, analyse and watch tournaments in your browser
    Serve(serve::Arguments),
    /// Play against the engine, or against a friend
    Play(play::Arguments),
    /// Draw a game or a position, with its comment and variations, and say how it stands
    Show(subject::Subject),
    /// Show the best moves of a position
    #[command(alias = "analyse")]
    Analyze(study::AnalyzeArguments),
    /// Find the mistakes and missed wins of a game, or of many, and write them as a page
    Review(study::ReviewArguments),
    /// See what was played in a position in your games or other people's, and with what results
    Explore(explore::Arguments),
    /// Make puzzles of the wins that were missed in some games
    Puzzles(puzzles::Arguments),
    /// Prove a win by fours or by threats, or check such a proof
    Solve(solve::Arguments),
    /// Write games in another format, or merge several files into one
    Convert(convert::Arguments),
    /// Look into a position database, or grow one
    #[command(subcommand)]
    Database(database::Command),
    /// Speak the Gomocup protocol on stdin and stdout, as pbrain-fivefold does
    Brain(brain::Arguments),
    /// Measure speed on a fixed workload, and print its signature
    Bench(bench::Arguments),
    /// Play brains against each other; the same command again resumes
    Tournament(Box<tournament::Arguments>),
    /// Tune any brain's INFO keys by games against itself; the same command again resumes
    Tune(Box<tune::Arguments>),
    /// Find out whether a brain will survive Piskvork and Gomocup
    Check(check::Arguments),
    /// Show a tournament's results, rebuild them from its journal, or merge its shards
    Report(tournament::ReportArguments),
    /// Make a book of varied, balanced openings
    Book(book::Arguments),
    /// Learn the evaluator's weights from self-play, and tune the search
    #[command(subcommand)]
    Train(train::Command),
}

#[derive(clap::Args)]
struct BoardArguments {
    /// freestyle, standard, renju, caro, caro-overline, or a protocol number
    #[arg(long, default_value_t)]
    rule: Rule,
    /// The board, as 15 or 20x15
    #[arg(long, default_value_t = Size::DEFAULT)]
    size: Size,
}

/// Runs `pbrain-fivefold` with the process's arguments.
pub fn brain_main() -> ExitCode {
    run(|| parse::<brain::Arguments>().run())
}

/// Runs `fivefold` with the process's arguments.
pub fn tools_main() -> ExitCode {
    run(|| match parse::<Tools>().tool {
        Tool::Serve(arguments) => arguments.run(),
        Tool::Check(arguments) => arguments.run(),
        Tool::Play(arguments) => arguments.run(),
        Tool::Show(subject) => study::show(&subject),
        Tool::Analyze(arguments) => arguments.run(),
        Tool::Review(arguments) => on_every_core(|| arguments.run()),
        Tool::Explore(arguments) => arguments.run(),
        Tool::Puzzles(arguments) => on_every_core(|| arguments.run()),
        Tool::Solve(arguments) => on_every_core(|| arguments.run()),
        Tool::Convert(arguments) => arguments.run(),
        Tool::Database(command) => on_every_core(|| command.run()),
        Tool::Brain(arguments) => arguments.run(),
        Tool::Bench(arguments) => arguments.run(),
        Tool::Tournament(arguments) => arguments.run(),
        Tool::Tune(arguments) => arguments.run(),
        Tool::Report(arguments) => arguments.run(),
        Tool::Book(arguments) => on_every_core(|| arguments.run()),
        Tool::Train(step) => on_every_core(|| step.run()),
    })
}

/// Clap would quote a bad argument as it is, with any escape sequence in it.
fn parse<T: Parser>() -> T {
    let has_escape =
        || std::env::args_os().any(|word| word.to_string_lossy().contains(char::is_control));
    T::try_parse().unwrap_or_else(|error| {
        if !error.use_stderr() || !has_escape() {
            error.exit();
        }
        note(error.render().to_string().trim_end());
        std::process::exit(error.exit_code())
    })
}

/// Runs the work on a new thread if it can, since Windows gives the main thread a stack of only 1 MB.
fn run(program: fn() -> Result<()>) -> ExitCode {
    let result = match std::thread::Builder::new().stack_size(STACK_BYTES).spawn(program) {
        Ok(worker) => worker
            .join()
            .unwrap_or_else(|_| Err(anyhow!("the program failed, which is a bug in it"))),
        Err(_) => program(),
    };
    // A closed pipe is not an error, since a reader such as `head` closes it on purpose.
    let is_closed_pipe = |error: &Error| {
        error
            .downcast_ref::<io::Error>()
            .is_some_and(|error| error.kind() == io::ErrorKind::BrokenPipe)
    };
    match result {
        Err(error) if !is_closed_pipe(&error) => {
            note(&format!("error: {}", worded(&error, flag)));
            ExitCode::FAILURE
        }
        _ => ExitCode::SUCCESS,
    }
}
