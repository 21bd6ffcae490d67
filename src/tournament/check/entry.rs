//! What is to be checked. For the zip of a Gomocup entry, that begins with its size, its layout and its names.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use super::verdict::{Check, Failure, Requirement};
use crate::game::{Rule, Size};
use crate::tournament::plan::entrants::{file_name, has_extension};
use crate::tournament::play::archive::{Fit, Unpacked, best_for, fit, is_at_root};
use crate::tournament::play::launch::{Launch, is_windows_program};

const MOST_BYTES: u64 = 256 << 20;
const BYTES_WITHOUT_APPROVAL: u64 = 8 << 20;
/// The rules and board sides that a program in a zip can be named for.
const RULES: [Rule; 4] = [Rule::Freestyle, Rule::Standard, Rule::Renju, Rule::Caro];
const SIDES: [i64; 2] = [15, 20];

/// What the user asked for. A rule or a board that is not given is chosen to suit the brain.
pub struct Request {
    pub args: Vec<String>,
    pub rules: Vec<Rule>,
    pub size: Option<Size>,
}

impl Request {
    pub(super) fn check(&self) -> Result<()> {
        ensure!(
            self.size.is_none_or(|size| size.width() == size.height() && size.width() >= 15),
            "the checks need a square board of 15x15 or more"
        );
        Ok(())
    }

    fn rules_or_default(&self) -> Vec<Rule> {
        if self.rules.is_empty() { vec![Rule::default()] } else { self.rules.clone() }
    }
}

/// Where a zip is meant to play.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Purpose {
    Gomocup,
    /// A tournament of ours also takes a zip of a script, or of a program of this system.
    OwnTournament,
}

/// One program to run, with the leagues that it is run for.
pub struct Candidate {
    /// Where a zip has several programs, this says which one the checks that follow are of.
    pub choice: Option<Check>,
    pub launch: Result<Launch>,
    pub rules: Vec<Rule>,
    pub size: Size,
}

#[derive(Default)]
pub struct Subject {
    /// The checks that needed no program to be run.
    pub checks: Vec<Check>,
    pub candidates: Vec<Candidate>,
}

impl Subject {
    pub fn launches(&self) -> impl Iterator<Item = &Launch> {
        self.candidates.iter().flat_map(|candidate| &candidate.launch)
    }

    pub fn of_program(launch: Result<Launch>, request: &Request) -> Subject {
        let (rules, size) = (request.rules_or_default(), request.size.unwrap_or(Size::DEFAULT));
        Subject {
            checks: Vec::new(),
            candidates: vec![Candidate { choice: None, launch, rules, size }],
        }
    }

    /// The zip is unpacked under `scratch`.
    pub fn of_zip(
        path: &Path,
        request: &Request,
        scratch: &Path,
        purpose: Purpose,
    ) -> Result<Subject> {
        let bytes =
            path.metadata().with_context(|| format!("cannot read {}", path.display()))?.len();
        let mut subject = Subject { checks: vec![check_size(bytes)], ..Subject::default() };
        if bytes > MOST_BYTES {
            return Ok(subject);
        }
        let zip = match Unpacked::new(path, &scratch.join("brain")) {
            Ok(zip) => zip,
            Err(error) => {
                let requirement = Requirement::new(
                    "zip format",
                    "It can be unpacked.",
                    "No manager can play it.",
                );
                subject.checks.push(requirement.with(Some(Failure::fault(format!("{error:#}")))));
                return Ok(subject);
            }
        };
        let is_for_windows =
            purpose == Purpose::Gomocup || zip.files.iter().any(|path| has_extension(path, "exe"));
        subject.checks.extend(is_for_windows.then(|| check_name(&zip)));
        subject.checks.push(check_layout(&zip));

        // A brain in the wrong place has failed already, but its author still wants to know how it plays.
        let mut programs = zip.candidates(is_at_root);
        if programs.is_empty() {
            programs = zip.candidates(|_| true);
        }
        let chosen = chosen_programs(&programs, request);
        let foreign =
            chosen.iter().find(|(program, ..)| !is_windows_program(&zip.folder.join(program)));
        let platform = Requirement::new(
            "platform",
            "The brain is a Windows program.",
            "Gomocup and Piskvork run nothing else.",
        );
        let failure =
            foreign.map(|(program, ..)| Failure::fault(format!("{program:?} is not one")));
        subject
            .checks
            .extend((is_for_windows && !chosen.is_empty()).then(|| platform.with(failure)));
        for (program, rules, size) in chosen {
            let leagues = Vec::from_iter(rules.iter().map(Rule::to_string)).join(", ");
            let name =
                format!("{}, which the Judge chooses for {leagues} on {size}", program.display());
            let choice = Requirement::new(name, "The checks that follow are of this program.", "")
                .with(None);
            let (choice, launch) =
                ((programs.len() > 1).then_some(choice), zip.launch(program, &request.args));
            subject.candidates.push(Candidate { choice, launch, rules, size });
        }
        Ok(subject)
    }
}

/// Each program that the Judge would choose in some league, with the rules and the board to try it on.
/// The leagues are those that the user names, or else all that one of the programs is fit for.
fn chosen_programs<'a>(
    programs: &[&'a Path],
    request: &Request,
) -> Vec<(&'a Path, Vec<Rule>, Size)> {
    let sizes = request.size.map_or_else(
        || SIDES.iter().flat_map(|&side| Size::new(side, side)).collect(),
        |size| vec![size],
    );
    let rules = if request.rules.is_empty() { &RULES[..] } else { &request.rules };
    let mut chosen: Vec<(&Path, Vec<Rule>, Size)> = Vec::new();
    for &rule in rules {
        let best = sizes.iter().filter_map(|&size| Some((best_for(programs, rule, size)?, size)));
        let mut fitting = Vec::from_iter(
            best.clone().filter(|&(program, size)| fit(program, rule, size) != Fit::OtherLeague),
        );
        let is_named = !request.rules.is_empty();
        let is_last_chance = chosen.is_empty() && Some(&rule) == rules.last();
        if fitting.is_empty() && (is_named || is_last_chance) {
            fitting.extend(best.take(1));
        }
        for (program, size) in fitting {
            match chosen.iter_mut().find(|(known, ..)| *known == program) {
                Some((_, rules, _)) if is_named && !rules.contains(&rule) => rules.push(rule),
                Some(_) => {}
                None => chosen.push((program, vec![rule], size)),
            }
        }
    }
    chosen
}

fn check_size(bytes: u64) -> Check {
    let size = Failure::fault(format!("it has {:.1} MB", bytes as f64 / f64::from(1 << 20)));
    let size = (bytes > BYTES_WITHOUT_APPROVAL)
        .then_some(Failure { is_allowed: bytes <= MOST_BYTES, ..size });
    let consequence = "Gomocup takes a zip of over 8 MB only with its organisers' approval, and none of over 256 MB.";
    Requirement::new("zip size", "It has at most 8 MB.", consequence).with(size)
}

fn windows_programs(zip: &Unpacked) -> Vec<&PathBuf> {
    zip.files.iter().filter(|path| has_extension(path, "exe")).collect()
}

fn check_name(zip: &Unpacked) -> Check {
    let programs = windows_programs(zip);
    let failure = match &programs[..] {
        [] => Failure::fault("it holds no .exe, which Gomocup needs"),
        _ => Failure::fault(format!("its programs are {programs:?}")),
    };
    let has_brain =
        programs.iter().any(|path| file_name(path).to_lowercase().starts_with("pbrain-"));
    let consequence = "Piskvork would speak its old file protocol to a program of another name.";
    Requirement::new("program name", "It holds a program named pbrain-NAME.exe.", consequence)
        .with((!has_brain).then_some(failure))
}

fn check_layout(zip: &Unpacked) -> Check {
    let programs = windows_programs(zip);
    let failure = match zip.choose(Rule::default(), Size::DEFAULT) {
        Err(error) => Some(Failure::fault(error.to_string())),
        Ok(_) if programs.len() > 1 => {
            Some(Failure::fault(format!("its programs are {programs:?}")).allowed())
        }
        Ok(_) => None,
    };
    let consequence = "The Gomocup Judge looks only at the zip's root. Piskvork looks everywhere, and may pick the wrong one of several programs.";
    let expected = "The brain is at the zip's root, and is its only program.";
    Requirement::new("zip layout", expected, consequence).with(failure)
}
