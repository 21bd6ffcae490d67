//! The one way to write a file that a user names, so that nobody's work is lost.
//!
//! An output is never an input, and replaces someone's work only on request. That is checked before
//! the work begins, and again when the file is written.

use std::fs::File;
use std::io::{self, ErrorKind, Read};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use anyhow::{Context, Result, bail, ensure};
use same_file::Handle;

use super::draft::{self, Draft, Fill, cannot_write, is_device};

/// Enough of a file to recognise a page or a table that we generated.
const HEAD_BYTES: u64 = 4096;
/// As an input, this name stands for stdin.
pub const STDIN: &str = "-";

/// Which file an output may replace. An empty file holds nothing to lose, so it may always be replaced.
#[derive(Clone, Copy)]
pub enum Replace {
    Nothing,
    /// A page or a table of ours, which can be made again. The function knows one by its first bytes.
    #[cfg_attr(
        not(feature = "tools"),
        expect(dead_code, reason = "only the programs generate pages")
    )]
    Generated(fn(&[u8]) -> bool),
    /// The user has asked for that, as by `--force`, or the command resumes its own file.
    Anything,
}

impl Replace {
    /// For a file that holds someone's work.
    pub fn if_forced(force: bool) -> Replace {
        if force { Replace::Anything } else { Replace::Nothing }
    }

    fn allows(self, path: &Path) -> io::Result<bool> {
        if !path.metadata().is_ok_and(|file| file.is_file() && file.len() > 0) {
            return Ok(true);
        }
        Ok(match self {
            Replace::Nothing => false,
            Replace::Generated(is_ours) => {
                let mut head = Vec::new();
                File::open(path)?.take(HEAD_BYTES).read_to_end(&mut head)?;
                is_ours(&head)
            }
            Replace::Anything => true,
        })
    }
}

/// The cause of a refusal to replace a file. Each front end adds its own name for the order to do so.
#[derive(Debug, thiserror::Error)]
#[error("it is there already")]
pub struct AlreadyThere;

/// A path that may be written.
pub struct Output {
    path: PathBuf,
    replace: Replace,
    /// The file is our own from the first write on.
    is_written: AtomicBool,
}

impl Output {
    pub fn new(
        path: &Path,
        replace: Replace,
        inputs: impl IntoIterator<Item = impl AsRef<Path>>,
    ) -> Result<Output> {
        let inputs = Vec::from_iter(inputs.into_iter().map(|input| input.as_ref().to_owned()));
        check(path, replace, &inputs).with_context(|| cannot_write(path))?;
        Ok(Output { path: path.to_owned(), replace, is_written: AtomicBool::new(false) })
    }

    /// For a caller that cannot ask: `path` if it is free, or else the first free one of `NAME-2.EXT`,
    /// `NAME-3.EXT` and so on.
    pub fn at_or_beside(path: &Path) -> Result<Output> {
        let mut free = path.to_owned();
        for number in 2.. {
            if Replace::Nothing.allows(&free)? {
                break;
            }
            let mut name = path.file_stem().unwrap_or_default().to_owned();
            name.push(format!("-{number}"));
            if let Some(extension) = path.extension() {
                name.push(".");
                name.push(extension);
            }
            free.set_file_name(name);
        }
        Output::new(&free, Replace::Nothing, None::<&Path>)
    }

    #[cfg(feature = "tools")]
    pub fn path(&self) -> &Path {
        &self.path
    }

    pub fn write(&self, bytes: &[u8]) -> Result<()> {
        self.write_by(&|file| file.write_all(bytes))
    }

    /// If someone has put a file there since the check, both are kept, and the error says where ours is.
    pub fn write_by(&self, fill: Fill) -> Result<()> {
        if !self.is_written.load(Relaxed) && !self.replace.allows(&self.path)? {
            let beside = Output::at_or_beside(&self.path)?;
            beside.write_by(fill)?;
            bail!(
                "{}: another file has appeared there meanwhile, so this one is {}",
                cannot_write(&self.path),
                beside.path.display()
            );
        }
        draft::replace_by(&self.path, fill)?;
        self.is_written.store(true, Relaxed);
        Ok(())
    }
}

fn check(path: &Path, replace: Replace, inputs: &[PathBuf]) -> Result<()> {
    if path.is_dir() || path.to_string_lossy().ends_with(std::path::is_separator) {
        bail!(io::Error::new(ErrorKind::IsADirectory, "it is a folder"));
    }
    if is_device(path) {
        return Ok(());
    }
    if path.exists() {
        let own = Handle::from_path(path)?;
        let open = |input: &PathBuf| match input.to_str() {
            Some(STDIN) => Handle::stdin().ok(),
            _ => input.is_file().then(|| Handle::from_path(input).ok())?,
        };
        ensure!(
            !inputs.iter().filter_map(open).any(|input| input == own),
            "it is an input too; name another file"
        );
        if path.metadata()?.permissions().readonly() {
            bail!(io::Error::new(ErrorKind::PermissionDenied, "it is read-only"));
        }
        ensure!(replace.allows(path)?, AlreadyThere);
    }
    Draft::begin(path).map(drop)
}

#[cfg(test)]
mod tests {
    use std::fs;

    use super::*;

    const NO_INPUTS: [&Path; 0] = [];

    #[test]
    fn a_file_is_replaced_only_if_it_is_empty_generated_or_given_up() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("out");
        let page = Replace::Generated(|head| head.starts_with(b"<our page>"));
        for (contents, replace, is_allowed) in [
            ("", Replace::Nothing, true),
            ("prose", Replace::Nothing, false),
            ("prose", page, false),
            ("<our page>", page, true),
            ("prose", Replace::Anything, true),
        ] {
            fs::write(&path, contents).unwrap();
            let written = Output::new(&path, replace, NO_INPUTS).and_then(|out| out.write(b"new"));
            assert_eq!(written.is_err_and(|error| error.is::<AlreadyThere>()), !is_allowed);
            assert_eq!(
                fs::read_to_string(&path).unwrap(),
                if is_allowed { "new" } else { contents }
            );
        }
        assert!(Output::new(&path, Replace::Anything, [&path]).is_err());
    }

    #[test]
    fn a_file_that_appears_during_the_work_is_kept_and_so_is_the_work() {
        let folder = tempfile::tempdir().unwrap();
        let path = |name| folder.path().join(name);
        fs::write(path("a-2.lib"), "older").unwrap();
        let output = Output::new(&path("a.lib"), Replace::Nothing, NO_INPUTS).unwrap();
        fs::write(path("a.lib"), "theirs").unwrap();
        assert!(output.write(b"ours").unwrap_err().to_string().ends_with("a-3.lib"));
        let contents = ["a.lib", "a-2.lib", "a-3.lib"].map(|name| fs::read(path(name)).unwrap());
        assert_eq!(contents, [&b"theirs"[..], b"older", b"ours"]);
    }

    #[cfg(unix)]
    #[test]
    fn a_private_file_stays_private() {
        use std::os::unix::fs::PermissionsExt;
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("private.sgf");
        fs::write(&path, "old").unwrap();
        fs::set_permissions(&path, fs::Permissions::from_mode(0o600)).unwrap();
        Output::new(&path, Replace::Anything, NO_INPUTS).unwrap().write(b"new").unwrap();
        assert_eq!(path.metadata().unwrap().permissions().mode() & 0o777, 0o600);
    }
}
