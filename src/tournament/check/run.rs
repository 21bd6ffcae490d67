//! Checks one brain, or each entry of a folder.

use std::path::Path;

use anyhow::{Result, ensure};

use super::entry::{Candidate, Purpose, Request, Subject};
use super::trials;
use super::verdict::Check;
use crate::io::text::printable;
use crate::job::interrupt;
use crate::job::progress::progress_bar;
use crate::tournament::plan::engine_flags::BUILT_IN;
use crate::tournament::plan::entrants::{Entrants, has_extension};
use crate::tournament::play::launch::{self, Launch};
use crate::tournament::play::wine::Host;

/// `command` is a program, a script or a zip. Each check goes to `report` as it ends.
pub fn check_brain(command: &str, request: &Request, report: &mut dyn FnMut(Check)) -> Result<()> {
    request.check()?;
    interrupt::watch();
    let (path, scratch) = (Path::new(command), tempfile::tempdir()?);
    let subject = if has_extension(path, "zip") {
        Subject::of_zip(path, request, scratch.path(), Purpose::Gomocup)?
    } else if command == BUILT_IN && request.args.is_empty() {
        Subject::of_program(Launch::built_in(&[], Path::new("")), request)
    } else {
        Subject::of_program(Launch::find(command, &request.args, Path::new("")), request)
    };
    let _host = Host::start(subject.launches());
    run(subject, scratch.path(), report)
}

/// Gives `report` the name and the checks of each entry, as they end.
pub fn check_folder(
    folder: &Path,
    request: &Request,
    report: &mut dyn FnMut(&str, Vec<Check>),
) -> Result<()> {
    request.check()?;
    interrupt::watch();
    let (entries, scratch) =
        (Entrants::in_folder(&launch::absolute(folder)?)?.entries, tempfile::tempdir()?);
    ensure!(!entries.is_empty(), "{} holds no zip, Python script or program", folder.display());
    let scratch_of = |number: usize| scratch.path().join(number.to_string());
    let mut subjects = Vec::new();
    for (number, (_, file)) in entries.iter().enumerate() {
        subjects.push(match has_extension(file, "zip") {
            true => Subject::of_zip(file, request, &scratch_of(number), Purpose::OwnTournament)?,
            false => Subject::of_program(
                Launch::of_file(file.clone(), &request.args, file.with_file_name("")),
                request,
            ),
        });
    }
    let _host = Host::start(subjects.iter().flat_map(Subject::launches));
    let bar = progress_bar(0, entries.len() as u64);
    for (number, ((name, _), subject)) in entries.iter().zip(subjects).enumerate() {
        bar.set_message(printable(name));
        let mut checks = Vec::new();
        run(subject, &scratch_of(number), &mut |check| checks.push(check))?;
        bar.suspend(|| report(name, checks));
        bar.inc(1);
    }
    bar.finish_and_clear();
    Ok(())
}

fn run(subject: Subject, scratch: &Path, report: &mut dyn FnMut(Check)) -> Result<()> {
    subject.checks.into_iter().for_each(&mut *report);
    for (number, Candidate { choice, launch, rules, size }) in
        subject.candidates.into_iter().enumerate()
    {
        choice.into_iter().for_each(&mut *report);
        let folder = scratch.join(format!("folder-{number}"));
        std::fs::create_dir_all(&folder)?;
        match launch {
            Ok(launch) => trials::run(&launch, &rules, size, [&folder, scratch], report),
            Err(error) => report(trials::not_run(&error)),
        }
    }
    ensure!(!interrupt::has_come(), "interrupted");
    Ok(())
}
