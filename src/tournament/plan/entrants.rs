//! A folder of entries, in which each zip or brain is an engine.

use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

const EXTENSIONS: [&str; 3] = ["zip", "py", "exe"];
/// A script, a Linux program and the two kinds of macOS program begin with these.
const PROGRAM_SIGNATURES: [&[u8]; 4] =
    [b"#!", b"\x7fELF", b"\xcf\xfa\xed\xfe", b"\xca\xfe\xba\xbe"];
const LIBRARY_EXTENSIONS: [&str; 2] = ["so", "dylib"];

pub struct Entrants {
    /// Each entry's name and file, in the order of the files' names.
    pub entries: Vec<(String, PathBuf)>,
    /// The names of the files and folders that are no entries.
    pub others: Vec<String>,
}

impl Entrants {
    pub fn in_folder(folder: &Path) -> Result<Entrants> {
        let list = || folder.read_dir()?.map(|file| Ok(file?.path())).collect();
        let files: std::io::Result<Vec<PathBuf>> = list();
        let mut files =
            files.with_context(|| format!("cannot read the entrants in {}", folder.display()))?;
        files.retain(|path| !file_name(path).starts_with('.') && file_name(path) != "__pycache__");
        files.sort_by_key(|path| (file_name(path).to_lowercase(), path.clone()));
        let (files, others): (Vec<_>, Vec<_>) = files.into_iter().partition(|path| is_entry(path));
        let names = Vec::from_iter(files.iter().map(|path| name_of(path)));
        let entry = |(path, name): (PathBuf, &String)| {
            let is_shared = names.iter().filter(|other| *other == name).count() > 1;
            (if is_shared { file_name(&path) } else { name.clone() }, path)
        };
        Ok(Entrants {
            entries: files.into_iter().zip(&names).map(entry).collect(),
            others: others.iter().map(|path| file_name(path)).collect(),
        })
    }
}

pub fn file_name(path: &Path) -> String {
    path.file_name().unwrap_or_default().to_string_lossy().into_owned()
}

pub fn has_extension(path: &Path, extension: &str) -> bool {
    path.extension().is_some_and(|own| own.eq_ignore_ascii_case(extension))
}

/// The name of an engine that has none of its own: that of its file, without `.zip`, `.py` or `.exe`.
pub fn name_of(path: &Path) -> String {
    match EXTENSIONS.iter().any(|extension| has_extension(path, extension)) {
        true => file_name(&path.with_extension("")),
        false => file_name(path),
    }
}

/// Whether the file begins with one of these. One that cannot be read does not.
pub fn begins_with(path: &Path, signatures: &[&[u8]]) -> bool {
    let mut head = Vec::new();
    let _ = File::open(path).and_then(|file| file.take(4).read_to_end(&mut head));
    signatures.iter().any(|signature| head.starts_with(signature))
}

/// Whether it is a program that Linux or macOS runs. The permission to execute says little, since
/// e-mail drops it, and some file systems give it to every file.
pub fn is_unix_program(path: &Path) -> bool {
    begins_with(path, &PROGRAM_SIGNATURES)
        && !LIBRARY_EXTENSIONS.iter().any(|extension| has_extension(path, extension))
        && !file_name(path).contains(".so.")
}

fn is_entry(path: &Path) -> bool {
    path.is_file()
        && (EXTENSIONS.iter().any(|extension| has_extension(path, extension))
            || is_unix_program(path))
}
