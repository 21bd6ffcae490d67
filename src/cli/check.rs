//! `fivefold check`.

use std::io::{Write, stdout};

use anyhow::{Context, Result, ensure};

use crate::tournament::check::{self, Check};
use crate::{Rule, Size};

#[derive(clap::Args)]
pub struct Arguments {
    /// A rule that the brain plays; may be repeated [default: freestyle]
    #[arg(long, alias = "rules", value_delimiter = ',')]
    rule: Vec<Rule>,
    /// The board that it plays on
    #[arg(long, default_value_t = Size::DEFAULT)]
    size: Size,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
    /// The brain's program, or a zip that holds it, and its arguments. Put -- first if one of those is also a flag above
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
                "--size" => self.size = value()?.parse()?,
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
        let (rules, mut checks) =
            (if self.rule.is_empty() { vec![Rule::default()] } else { self.rule }, Vec::new());
        check::run(command, args, &rules, self.size, &mut |check| {
            if !self.json {
                // The exit status still tells, if nobody reads.
                let _ = writeln!(stdout(), "{}", check.text());
            }
            checks.push(check);
        })?;
        let failed = checks.iter().filter(|check| !check.passed()).count();
        let last = match self.json {
            true => serde_json::json!({ "passed": failed == 0, "checks": Vec::from_iter(checks.iter().map(Check::json)) }).to_string(),
            false if failed == 0 => "\nIt does all that is required.".to_owned(),
            false => String::new(),
        };
        let printed = writeln!(stdout(), "{last}");
        ensure!(failed == 0, "{failed} of {} checks failed", checks.len());
        Ok(printed?)
    }
}
