//! `pbrain-fivefold` and `fivefold brain`.

use std::ffi::OsString;
use std::fs::File;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use clap::Parser;
use simplelog::{ConfigBuilder, LevelFilter, WriteLogger};

use crate::engine::Engine;
use crate::eval::{Evaluator, Weights};
use crate::job::interrupt;
use crate::protocol::{EndOrder, Settings, serve};

const SETTINGS_FILE: &str = "pbrain-fivefold.cfg";

/// A five-in-a-row brain for Piskvork and other Gomocup managers. It speaks the Gomocup protocol on
/// stdin and stdout, and reads pbrain-fivefold.cfg from beside the executable if that exists.
#[derive(Parser)]
#[command(name = "pbrain-fivefold", version)]
pub struct Arguments {
    /// Search threads [default: 1]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..))]
    threads: Option<u32>,
    /// Append all protocol traffic and any warnings to this file
    #[arg(long, value_name = "FILE")]
    log: Option<PathBuf>,
    /// Use these weights for their rule, in place of the embedded ones; may be repeated
    #[arg(long, value_name = "FILE")]
    weights: Vec<PathBuf>,
    /// Use this position database as a book; Yixin-Board also adds to it
    #[arg(long, value_name = "FILE")]
    database: Option<PathBuf>,
    /// The encoding of libraries, and of databases that declare none, such as gbk or big5
    #[arg(long, value_name = "LABEL")]
    encoding: Option<String>,
    /// Some managers add arguments of their own.
    #[arg(hide = true, allow_hyphen_values = true)]
    unknown: Vec<OsString>,
}

impl Arguments {
    /// Clap stops at the first unknown argument, so what follows each one is parsed again.
    fn without_unknown(self) -> Arguments {
        if self.unknown.is_empty() {
            return self;
        }
        // The unknown argument takes the place of the program's name.
        let rest = Arguments::parse_from(&self.unknown).without_unknown();
        Arguments {
            threads: rest.threads.or(self.threads),
            log: rest.log.or(self.log),
            database: rest.database.or(self.database),
            encoding: rest.encoding.or(self.encoding),
            weights: [self.weights, rest.weights].concat(),
            unknown: Vec::new(),
        }
    }

    pub fn run(self) -> Result<()> {
        let Arguments { threads, log, weights, database, encoding, .. } = self.without_unknown();
        let mut settings = Settings::default();
        let mut notes = std::env::current_exe()
            .map(|program| settings.read_file(&program.with_file_name(SETTINGS_FILE)))
            .unwrap_or_default();
        settings.threads = threads.map_or(settings.threads, |threads| threads as usize);
        settings.database = database.or(settings.database.take());
        encoding.map(|label| settings.set("encoding", &label)).transpose().context("--encoding")?;
        // A log that cannot be written is no reason to forfeit a game.
        if let Some(Err(error)) = log.or(settings.log.take()).as_deref().map(start_log) {
            notes.push(format!("{error:#}"));
        }
        notes.iter().for_each(|note| log::warn!("{note}"));

        let mut engine = Engine::new();
        for path in &weights {
            engine.set_evaluator(Evaluator::new(Weights::load(path)?).into());
        }

        // Piskvork reads stderr too, and would take any text there for a reply.
        std::panic::set_hook(Box::new(|panic| log::error!("{panic}")));
        serve(engine, settings, notes, end_on_signal);
        Ok(())
    }
}

/// SIGINT, SIGTERM and SIGHUP then count as `END`, so that edits of the database are saved.
fn end_on_signal(order: EndOrder) {
    if let Err(error) = interrupt::on_signal(move || order.give()) {
        log::warn!("signals cannot be caught: {error}");
    }
}

fn start_log(path: &Path) -> Result<()> {
    let file = File::options().create(true).append(true).open(path);
    let file = file.with_context(|| format!("cannot write the log {}", path.display()))?;
    let config = ConfigBuilder::new().set_time_format_rfc3339().build();
    Ok(WriteLogger::init(LevelFilter::Info, config, std::io::LineWriter::new(file))?)
}
