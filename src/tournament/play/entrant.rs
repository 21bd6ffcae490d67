//! One engine in one league, and what this run has learned about it.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::time::{Duration, SystemTime};

use anyhow::{Result, anyhow, ensure};

use super::archive::{self, Fit, Unpacked};
use super::build::Build;
use super::launch::{self, Launch};
use crate::game::{Rule, Size};
use crate::tournament::journal::roster::{Absence, Member};
use crate::tournament::plan::entrants::has_extension;
use crate::tournament::plan::league::Player;
use crate::tournament::plan::terms::{Conditions, Terms};

/// An engine answers at once if its moves take less than this on average.
const QUICK_MOVE_MICROS: u64 = 10_000;

pub struct Entrant {
    pub name: String,
    pub number: usize,
    pub conditions: Conditions,
    /// This is `None` if it cannot even be started, and then it is absent.
    pub program: Option<Program>,
    /// Once this is set, it plays no more games in this run.
    pub absence: OnceLock<Absence>,
    /// The folder that it may keep files in.
    pub folder: PathBuf,
    /// Whether it made a move in an earlier run.
    pub moved_before: bool,
    /// It has ignored `RESTART`.
    pub lacks_restart: AtomicBool,
    /// It has missed a command that came at once after its move.
    pub drops_commands: AtomicBool,
    /// It answers `INFO` lines with errors, so an error of its own does not mean that no move will come.
    pub complains_of_info: AtomicBool,
    moves: AtomicU64,
    micros: AtomicU64,
}

pub struct Program {
    pub launch: Launch,
    pub build: Build,
    /// The checksum of the build when the run began.
    pub checksum: String,
    /// The numbers of the arguments and `INFO` values that name files of the build.
    pub inputs: Vec<usize>,
}

impl Program {
    fn new(launch: Launch, conditions: &Conditions, inputs: Vec<usize>) -> Program {
        let build = Build::of(&launch, &Vec::from_iter(conditions.words()), &inputs);
        Program { checksum: build.current(), launch, build, inputs }
    }
}

impl Entrant {
    pub fn new(
        player: &Player,
        member: &Member,
        launch: Result<Launch, Absence>,
        out: &Path,
    ) -> Result<Entrant> {
        let absence = OnceLock::new();
        let program = launch.map_err(|cause| absence.set(cause)).ok().map(|launch| {
            Program::new(launch, &player.conditions, member.inputs.clone().unwrap_or_default())
        });
        Ok(Entrant {
            name: player.name.clone(),
            number: member.number,
            conditions: player.conditions.clone(),
            program,
            absence,
            folder: std::path::absolute(out.join("engines").join(member.number.to_string()))?,
            moved_before: false,
            lacks_restart: AtomicBool::new(false),
            drops_commands: AtomicBool::new(false),
            complains_of_info: AtomicBool::new(false),
            moves: AtomicU64::new(0),
            micros: AtomicU64::new(0),
        })
    }

    /// Finds out which files belong to the build of an engine that is new to the folder. This comes
    /// after the roll call, in which the engine has had the chance to write its own.
    pub fn find_inputs(&mut self, run_began: SystemTime) {
        let words = Vec::from_iter(self.conditions.words());
        self.program = self.program.take().map(|program| {
            let inputs = Build::inputs(&program.launch, &words, run_began);
            if inputs == program.inputs {
                return program;
            }
            Program::new(program.launch, &self.conditions, inputs)
        });
    }

    pub fn is_present(&self) -> bool {
        self.absence.get().is_none()
    }

    /// The first cause is the one that is kept.
    pub fn mark_absent(&self, absence: Absence) {
        let _ = self.absence.set(absence);
    }

    pub fn note_move(&self, took: Duration) {
        self.moves.fetch_add(1, Relaxed);
        self.micros.fetch_add(took.as_micros() as u64, Relaxed);
    }

    pub fn has_moved(&self) -> bool {
        self.moves.load(Relaxed) > 0
    }

    pub fn answers_at_once(&self) -> bool {
        self.micros.load(Relaxed) < self.moves.load(Relaxed) * QUICK_MOVE_MICROS
    }
}

/// Finds each engine's program. A zip is unpacked once for all leagues, and removed again on the drop.
pub struct Programs {
    folder: PathBuf,
    /// The rule and board of each league of the event.
    leagues: Vec<(Rule, Size)>,
    unpacked: HashMap<PathBuf, Result<Unpacked, String>>,
}

impl Programs {
    /// The caller holds the lock of `out`.
    pub fn new(out: &Path, leagues: Vec<(Rule, Size)>) -> Programs {
        let folder = out.join(".unpacked");
        // A run that was killed has left its own.
        let _ = std::fs::remove_dir_all(&folder);
        Programs { folder, leagues, unpacked: HashMap::new() }
    }

    pub fn launch(&mut self, player: &Player, terms: &Terms) -> Result<Launch, Absence> {
        let mut declines = false;
        let Player { conditions: Conditions { command, args, .. }, base, .. } = player;
        let mut find = || {
            let Some(command) = command else { return Launch::built_in(args, base) };
            let file = launch::absolute(base)?.join(command);
            if !has_extension(&file, "zip") {
                return match player.is_entry {
                    true => Launch::of_file(file.clone(), args, file.with_file_name("")),
                    false => Launch::find(command, args, base),
                };
            }
            let folder = self.folder.join(self.unpacked.len().to_string());
            let unpack = || Unpacked::new(&file, &folder).map_err(|error| format!("{error:#}"));
            let zip = self.unpacked.entry(file.clone()).or_insert_with(unpack);
            let zip = zip.as_ref().map_err(|error| anyhow!("{error}"))?;
            let fits = |&(rule, size): &(Rule, Size)| {
                zip.choose(rule, size)
                    .is_ok_and(|brain| archive::fit(brain, rule, size) != Fit::OtherLeague)
            };
            declines = !fits(&(terms.rule, terms.size)) && self.leagues.iter().any(fits);
            ensure!(!declines, "its programs are named for other leagues");
            zip.launch(zip.choose(terms.rule, terms.size)?, args)
        };
        find().map_err(|error| Absence { cause: format!("{error:#}"), declines })
    }
}

impl Drop for Programs {
    fn drop(&mut self) {
        let _ = std::fs::remove_dir_all(&self.folder);
    }
}
