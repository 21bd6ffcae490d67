//! Tells an author whether a brain will survive Piskvork and Gomocup.

mod archive;
mod probe;
mod table;
mod trials;

use std::path::Path;

use anyhow::{Result, ensure};
use serde_json::{Value, json};

use super::config::BUILT_IN;
use super::os::Orphanage;
use super::wire::Launch;
use crate::io::text::printable_lines;
use crate::job::interrupt;
use crate::{Rule, Size};

/// What one check asks.
#[derive(Clone)]
struct Demand {
    name: String,
    expected: &'static str,
    /// What a manager does about a brain that fails it.
    consequence: &'static str,
}

/// How a brain fell short.
#[derive(Clone, Default)]
struct Lapse {
    what: String,
    /// The protocol allows it.
    is_allowed: bool,
    dialogue: Vec<String>,
}

pub struct Check {
    demand: Demand,
    lapse: Option<Lapse>,
}

impl Lapse {
    fn fault(what: impl Into<String>) -> Lapse {
        Lapse { what: what.into(), ..Lapse::default() }
    }

    fn allowed(self) -> Lapse {
        Lapse { is_allowed: true, ..self }
    }
}

impl Demand {
    fn new(name: impl Into<String>, expected: &'static str, consequence: &'static str) -> Demand {
        Demand { name: name.into(), expected, consequence }
    }

    fn with(self, lapse: Option<Lapse>) -> Check {
        Check { demand: self, lapse }
    }
}

impl Check {
    pub fn passed(&self) -> bool {
        self.lapse.as_ref().is_none_or(|lapse| lapse.is_allowed)
    }

    fn outcome(&self) -> &'static str {
        self.lapse
            .as_ref()
            .map_or("ok", |lapse| if lapse.is_allowed { "optional" } else { "FAILED" })
    }

    fn detail(&self) -> String {
        let Demand { expected, consequence, .. } = self.demand;
        let Some(Lapse { what, is_allowed, dialogue }) = &self.lapse else {
            return expected.to_owned();
        };
        let standing = if *is_allowed { "This is optional." } else { "This is required." };
        let lines = String::from_iter(
            dialogue.iter().filter(|_| !is_allowed).map(|line| format!("\n  {line}")),
        );
        format!("{what}.\nExpected: {expected}\n{standing} {consequence}{lines}")
    }

    pub fn text(&self) -> String {
        let detail = self
            .lapse
            .as_ref()
            .map(|_| format!(": {}", self.detail().replace('\n', "\n          ")));
        printable_lines(&format!(
            "{:<9} {}{}",
            self.outcome(),
            self.demand.name,
            detail.unwrap_or_default()
        ))
    }

    pub fn json(&self) -> Value {
        json!({
            "name": self.demand.name,
            "passed": self.passed(),
            "outcome": self.outcome().to_lowercase(),
            "detail": self.detail(),
        })
    }
}

/// `command` is a program or a zip. Each check goes to `report` as it ends.
pub fn run(
    command: &str,
    args: &[String],
    rules: &[Rule],
    size: Size,
    report: &mut dyn FnMut(Check),
) -> Result<()> {
    ensure!(
        size.width() == size.height() && size.width() >= 15,
        "the checks need a square board of 15x15 or more"
    );
    interrupt::watch();
    let (path, folder) = (Path::new(command), tempfile::tempdir()?);
    let _orphanage = Orphanage::open();
    let launch = if path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("zip"))
    {
        archive::check(path, &folder.path().join("brain"), args, report)?
    } else {
        let program = Some(command).filter(|&command| command != BUILT_IN || !args.is_empty());
        Some(Launch::find(program, args, Path::new(""))?)
    };
    launch.iter().for_each(|launch| trials::run(launch, rules, size, folder.path(), report));
    ensure!(!interrupt::has_come(), "interrupted");
    Ok(())
}
