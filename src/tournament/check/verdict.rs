//! What one check asks of a brain, and how the brain did.

use serde_json::{Value, json};

use crate::io::text::printable_lines;

/// What one check asks.
#[derive(Clone)]
pub struct Requirement {
    name: String,
    expected: &'static str,
    /// What a manager does about a brain that fails it.
    consequence: &'static str,
}

/// How a brain fell short.
#[derive(Clone, Default)]
pub struct Failure {
    pub what: String,
    /// The protocol allows it.
    pub is_allowed: bool,
    pub dialogue: Vec<String>,
}

pub struct Check {
    requirement: Requirement,
    failure: Option<Failure>,
}

impl Failure {
    pub fn fault(what: impl Into<String>) -> Failure {
        Failure { what: what.into(), ..Failure::default() }
    }

    pub fn allowed(self) -> Failure {
        Failure { is_allowed: true, ..self }
    }
}

impl Requirement {
    pub fn new(
        name: impl Into<String>,
        expected: &'static str,
        consequence: &'static str,
    ) -> Requirement {
        Requirement { name: name.into(), expected, consequence }
    }

    pub fn with(self, failure: Option<Failure>) -> Check {
        Check { requirement: self, failure }
    }
}

impl Check {
    pub fn passed(&self) -> bool {
        self.failure.as_ref().is_none_or(|failure| failure.is_allowed)
    }

    fn outcome(&self) -> &'static str {
        self.failure
            .as_ref()
            .map_or("ok", |failure| if failure.is_allowed { "optional" } else { "FAILED" })
    }

    fn detail(&self) -> String {
        let Requirement { expected, consequence, .. } = self.requirement;
        let Some(Failure { what, is_allowed, dialogue }) = &self.failure else {
            return expected.to_owned();
        };
        let standing = if *is_allowed { "This is optional." } else { "This is required." };
        let lines = String::from_iter(
            dialogue.iter().filter(|_| !is_allowed).map(|line| format!("\n  {line}")),
        );
        format!("{what}.\nExpected: {expected}\n{standing} {consequence}{lines}")
    }

    /// Its name and what went wrong, if it failed.
    pub fn complaint(&self) -> Option<String> {
        let failure = self.failure.as_ref().filter(|_| !self.passed())?;
        Some(format!("{}: {}", self.requirement.name, failure.what))
    }

    pub fn text(&self) -> String {
        let detail = self
            .failure
            .as_ref()
            .map(|_| format!(": {}", self.detail().replace('\n', "\n          ")));
        printable_lines(&format!(
            "{:<9} {}{}",
            self.outcome(),
            self.requirement.name,
            detail.unwrap_or_default()
        ))
    }

    pub fn json(&self) -> Value {
        json!({
            "name": self.requirement.name,
            "passed": self.passed(),
            "outcome": self.outcome().to_lowercase(),
            "detail": self.detail(),
        })
    }
}
