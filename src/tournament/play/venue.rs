//! The place where one league is played, and the starting of an engine's process there.

use std::fs::File;
use std::path::PathBuf;

use anyhow::{Context, Result};

use super::entrant::Entrant;
use super::live::Live;
use super::process::Process;
use crate::io::draft::cannot_write;
use crate::tournament::journal::roster::Absence;
use crate::tournament::plan::league::League;
use crate::tournament::plan::terms::Terms;

/// What all the workers of one league share.
pub struct Venue {
    pub terms: Terms,
    pub folder: PathBuf,
    pub live: Live,
    pub(super) reuse: bool,
    log: bool,
    /// Whether an engine goes on playing if its build changes during the run.
    pool: bool,
    /// The most processors that an engine is held to.
    pub(super) cores: usize,
}

impl Venue {
    pub fn new(league: &League, folder: PathBuf, pool: bool) -> Venue {
        let cores = league.players.iter().filter_map(|player| player.conditions.cores).max();
        let League { terms, reuse, log, .. } = *league;
        Venue { terms, folder, live: Live::default(), reuse, log, pool, cores: cores.unwrap_or(0) }
    }

    /// Returns `None` if the engine cannot be started, and is therefore absent from now on.
    pub(super) fn start(
        &self,
        entrant: &Entrant,
        processors: &[usize],
        occasion: &str,
    ) -> Result<Option<Process>> {
        let Some(program) = entrant.program.as_ref().filter(|_| entrant.is_present()) else {
            return Ok(None);
        };
        let build = program.build.current();
        if build != program.checksum && !self.pool {
            let cause = "its build changed during the run; --replay or --pool lets it go on";
            entrant.mark_absent(Absence::failure(cause));
            return Ok(None);
        }
        std::fs::create_dir_all(&entrant.folder).with_context(|| cannot_write(&entrant.folder))?;
        let open_log = || {
            let folder = self.folder.join("logs");
            let path = folder.join(format!("{occasion}-engine-{}.log", entrant.number));
            std::fs::create_dir_all(folder)
                .and_then(|()| File::options().create(true).append(true).open(&path))
                .with_context(|| cannot_write(&path))
        };
        let log = self.log.then(open_log).transpose()?;
        let process = Process::spawn(&program.launch, processors, build, log);
        let absent = |error: &std::io::Error| {
            entrant.mark_absent(Absence::failure(format!("the system cannot run it: {error}")));
        };
        Ok(process.inspect_err(absent).ok())
    }
}
