//! `fivefold tune`.

use std::io::{Write, stdout};
use std::path::PathBuf;

use anyhow::{Result, ensure};

use crate::io::text::printable_lines;
use crate::job::interrupt;
use crate::tournament::plan::config::Config;
use crate::tournament::plan::event::Event;
use crate::tournament::tune::{Parameter, Tuned, Tuning};

/// These flags of a tournament have no meaning for an engine that plays itself.
const HIDDEN_FLAGS: [&str; 3] = ["entrants", "format", "sprt"];

#[derive(clap::Args)]
#[command(mut_args = describe_for_tuning)]
pub struct Arguments {
    /// A tournament file with one engine; flags override what it says
    #[arg(value_name = "FILE.toml", required_unless_present = "engine")]
    file: Option<PathBuf>,
    /// An INFO key to tune; may be repeated. Its values are whole unless a number has a decimal point. A fourth number sets how far it is nudged [default: an eighth of the range]
    #[arg(long = "parameter", required = true, value_name = "KEY=START:MIN:MAX")]
    parameters: Vec<Parameter>,
    /// The folder for the journal and the plots
    #[arg(long, value_name = "DIR", default_value = "tuning")]
    out: PathBuf,
    /// Go on although the engine's build has changed
    #[arg(long)]
    pool: bool,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    config: Config,
}

fn describe_for_tuning(flag: clap::Arg) -> clap::Arg {
    match flag.get_id().as_str() {
        "pairs" => flag.help("Pairs of games to play, such as 2000"),
        "openings" => flag.help("A file of openings in offset or pos notation [default: built-in]"),
        name if HIDDEN_FLAGS.contains(&name) => flag.hide(true),
        _ => flag,
    }
}

impl Arguments {
    pub fn run(self) -> Result<()> {
        let mut leagues = Event::new(self.config, self.file.as_deref())?.leagues;
        ensure!(leagues.len() == 1, "tune needs a file without leagues");
        let tuning =
            Tuning { config: leagues.remove(0), parameters: self.parameters, pool: self.pool };
        let Tuned { text, json } = tuning.run(&self.out)?;
        let text = if self.json { format!("{json}\n") } else { printable_lines(&text) };
        let printed = write!(stdout(), "{text}");
        ensure!(!interrupt::has_come(), "interrupted; the same command resumes");
        Ok(printed?)
    }
}
