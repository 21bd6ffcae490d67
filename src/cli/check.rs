//! `fivefold check`.

use std::io::{Write, stdout};
use std::path::Path;

use anyhow::{Context, Result, ensure};
use serde_json::{Value, json};

use crate::game::{Rule, Size};
use crate::io::text::printable;
use crate::tournament::check::{Check, Request, check_brain, check_folder};

#[derive(clap::Args)]
pub struct Arguments {
    /// A rule that the brain plays; may be repeated [default: freestyle, and those that the programs in a zip are named for]
    #[arg(long, alias = "rules", value_delimiter = ',')]
    rule: Vec<Rule>,
    /// The board that it plays on [default: 15]
    #[arg(long)]
    size: Option<Size>,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
    /// The brain's program, script or zip, or a folder of those, and its arguments. Put -- first if one of those is also a flag above
    #[arg(required = true, trailing_var_arg = true, value_name = "COMMAND")]
    command: Vec<String>,
}

impl Arguments {
    /// People put flags last, where clap leaves them to the brain.
    fn take_own_flags(&mut self) -> Result<()> {
        let all = Vec::from_iter(std::env::args_os());
        let is_fenced = all[all.len() - self.command.len() - 1] == "--";
        let mut words = std::mem::take(&mut self.command).into_iter();
        while let Some(word) = words.next() {
            let (flag, joined) = word
                .split_once('=')
                .map_or((&*word, None), |(flag, value)| (flag, Some(value.to_owned())));
            let mut value = || {
                joined
                    .clone()
                    .or_else(|| words.next())
                    .with_context(|| format!("{flag} needs a value"))
            };
            match flag {
                _ if is_fenced => self.command.push(word),
                "--json" => self.json = true,
                "--size" => self.size = Some(value()?.parse()?),
                "--rule" => self
                    .rule
                    .extend(value()?.split(',').map(str::parse).collect::<Result<Vec<Rule>, _>>()?),
                "--" => self.command.extend(words.by_ref()),
                _ => self.command.push(word),
            }
        }
        Ok(())
    }

    pub fn run(mut self) -> Result<()> {
        self.take_own_flags()?;
        let (command, args) = self.command.split_first().context("name a COMMAND")?;
        let request = Request { args: args.to_vec(), rules: self.rule, size: self.size };
        if Path::new(command).is_dir() {
            return run_on_folder(Path::new(command), &request, self.json);
        }
        let mut checks = Vec::new();
        check_brain(command, &request, &mut |check| {
            if !self.json {
                say(&check.text());
            }
            checks.push(check);
        })?;
        let failed = checks.iter().filter(|check| !check.passed()).count();
        match self.json {
            true => say(&json_of(&checks).to_string()),
            false if failed == 0 => say("\nIt does all that is required."),
            false => say(""),
        }
        ensure!(failed == 0, "{failed} of {} checks failed", checks.len());
        Ok(())
    }
}

/// If nobody reads the output, the exit status still tells the result.
fn say(line: &str) {
    let _ = writeln!(stdout(), "{line}");
}

fn json_of(checks: &[Check]) -> Value {
    json!({ "passed": checks.iter().all(Check::passed), "checks": Value::from_iter(checks.iter().map(Check::json)) })
}

fn run_on_folder(folder: &Path, request: &Request, as_json: bool) -> Result<()> {
    let (mut entries, mut failed) = (Vec::new(), 0);
    check_folder(folder, request, &mut |name, checks| {
        let complaints = Vec::from_iter(checks.iter().filter_map(Check::complaint));
        let line = match &complaints[..] {
            [] => format!("ok        {name}"),
            [only] => format!("FAILED    {name}: {only}"),
            [first, others @ ..] => {
                format!("FAILED    {name}: {first} (and {} more)", others.len())
            }
        };
        if !as_json {
            say(&printable(&line));
        }
        failed += usize::from(!complaints.is_empty());
        let mut entry = json_of(&checks);
        entry["name"] = name.into();
        entries.push(entry);
    })?;
    if as_json {
        say(&json!({ "passed": failed == 0, "entries": entries }).to_string());
    }
    ensure!(
        failed == 0,
        "{failed} of {} entries failed; checking one of them alone tells more",
        entries.len()
    );
    Ok(())
}
