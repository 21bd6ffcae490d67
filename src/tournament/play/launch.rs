//! How to start an engine, whether it is a program, a Python script or a Windows program.

use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};

use crate::tournament::plan::entrants::{begins_with, has_extension};

const PYTHONS: [&str; 2] = if cfg!(windows) { ["py", "python"] } else { ["python3", "python"] };
const WINES: [&str; 2] = ["wine", "wine64"];
/// Wine is silent but for the libraries that it cannot load, and opens no dialog after a crash.
const WINE_SETTINGS: [(&str, &str); 2] =
    [("WINEDEBUG", "-all,err+module"), ("WINEDLLOVERRIDES", "winedbg.exe,winemenubuilder.exe=d")];

#[derive(Clone)]
pub struct Launch {
    /// The engine's own file, which is not `program` if an interpreter runs it or it came in a zip.
    pub file: PathBuf,
    pub program: PathBuf,
    pub args: Vec<String>,
    pub directory: PathBuf,
}

pub fn is_windows_program(file: &Path) -> bool {
    begins_with(file, &[b"MZ"])
}

/// `base` as an absolute path. It may be empty, for the working directory.
pub fn absolute(base: &Path) -> Result<PathBuf> {
    Ok(std::path::absolute(Path::new(".").join(base))?)
}

impl Launch {
    pub fn built_in(args: &[String], base: &Path) -> Result<Launch> {
        let (program, args) = (std::env::current_exe()?, [&["brain".to_owned()], args].concat());
        Ok(Launch { file: program.clone(), program, args, directory: absolute(base)? })
    }

    /// `command` is looked for in `base`, and then on the `PATH`.
    pub fn find(command: &str, args: &[String], base: &Path) -> Result<Launch> {
        let base = absolute(base)?;
        let named = std::path::absolute(base.join(command))?;
        let needs_interpreter =
            named.is_file() && (has_extension(&named, "py") || is_windows_program(&named));
        let beside = which::which(&named).ok().or(needs_interpreter.then(|| named.clone()));
        // Brains look for their data where they start, but arguments are relative to the tournament file.
        let home = beside.as_deref().and_then(Path::parent).filter(|_| args.is_empty());
        let directory = home.unwrap_or(&base).to_owned();
        let file =
            beside.or_else(|| which::which_in(command, std::env::var_os("PATH"), &base).ok());
        let file = file.with_context(|| match named.is_file() {
            true => format!("{command:?} has no permission to execute, which `chmod +x` gives it"),
            false => format!("{command:?} is missing, both beside the tournament and on the PATH"),
        })?;
        // A script that can be executed has chosen its own Python, perhaps that of a virtual environment.
        if has_extension(&file, "py") && names_its_interpreter(&file) {
            return Ok(Launch { program: file.clone(), file, args: args.to_vec(), directory });
        }
        Launch::of_file(file, args, directory)
    }

    pub fn of_file(file: PathBuf, args: &[String], directory: PathBuf) -> Result<Launch> {
        let interpreter = if has_extension(&file, "py") {
            let python = PYTHONS.iter().find_map(|name| which::which(name).ok());
            Some(python.context("it is a Python script, and Python is not installed")?)
        } else if cfg!(unix) && is_windows_program(&file) {
            Some(wine().context("it is a Windows program, and Wine is not installed")?)
        } else {
            ensure!(
                which::which(&file).is_ok(),
                "it is no Windows program or Python script, and has no permission to execute"
            );
            None
        };
        let own = interpreter.is_some().then(|| file.to_string_lossy().into_owned());
        let args = own.into_iter().chain(args.iter().cloned()).collect();
        Ok(Launch { program: interpreter.unwrap_or(file.clone()), file, args, directory })
    }

    pub fn uses_wine(&self) -> bool {
        cfg!(unix) && WINES.iter().any(|name| self.program.file_name() == Some(name.as_ref()))
    }

    /// Some Windows programs understand only CRLF, which Piskvork and the Judge send. Others may understand only LF.
    pub fn needs_crlf(&self) -> bool {
        cfg!(windows) || self.uses_wine()
    }

    pub fn command(&self) -> Command {
        let mut command = Command::new(&self.program);
        command.args(&self.args).current_dir(&self.directory);
        if self.uses_wine() {
            command
                .envs(WINE_SETTINGS.into_iter().filter(|(key, _)| std::env::var_os(key).is_none()));
        }
        command
    }
}

fn wine() -> Option<PathBuf> {
    WINES.iter().find_map(|name| which::which(name).ok())
}

/// A first line that ends in a carriage return names no interpreter that the system can find.
fn names_its_interpreter(script: &Path) -> bool {
    let text = crate::io::text::read_file(script, 1 << 24).unwrap_or_default();
    let first_line = text.split('\n').next().unwrap_or_default();
    cfg!(unix)
        && which::which(script).is_ok()
        && first_line.starts_with("#!")
        && !first_line.ends_with('\r')
}
