//! The command lines of the two programs.

mod bench;
mod brain;

use std::process::ExitCode;

use anyhow::Result;
use clap::{Parser, Subcommand};

/// A five-in-a-row engine, and the tools around it.
#[derive(Parser)]
#[command(name = "fivefold", version)]
struct Tools {
    #[command(subcommand)]
    tool: Tool,
}

#[derive(Subcommand)]
enum Tool {
    /// Speak the Gomocup protocol on stdin and stdout, as pbrain-fivefold does
    Brain(brain::Arguments),
    /// Measure speed on a fixed workload, and print its signature
    Bench(bench::Arguments),
}

/// Runs `pbrain-fivefold` with the process's arguments.
pub fn brain_main() -> ExitCode {
    exit_code(brain::Arguments::parse().run())
}

/// Runs `fivefold` with the process's arguments.
pub fn tools_main() -> ExitCode {
    exit_code(match Tools::parse().tool {
        Tool::Brain(arguments) => arguments.run(),
        Tool::Bench(arguments) => arguments.run(),
    })
}

fn exit_code(result: Result<()>) -> ExitCode {
    result.map_or_else(
        |error| {
            eprintln!("error: {error:#}");
            ExitCode::FAILURE
        },
        |()| ExitCode::SUCCESS,
    )
}
