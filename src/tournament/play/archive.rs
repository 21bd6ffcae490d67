//! An entry that comes as a zip: unpacking it, and choosing its brain as the Gomocup Judge does.

use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use zip::ZipArchive;

use super::launch::Launch;
use crate::game::{Rule, Size};
use crate::tournament::plan::entrants::{file_name, has_extension, is_unix_program};

const MAX_UNPACKED_BYTES: u64 = 2 << 30;
const MAX_FILES: usize = 100_000;
const RULE_SUFFIXES: [&str; 4] = ["freestyle", "standard", "renju", "caro"];
const SIZE_SUFFIXES: [&str; 2] = ["15", "20"];

pub struct Unpacked {
    zip: PathBuf,
    pub folder: PathBuf,
    /// Every file, by its path inside the zip, in the order of their names.
    pub files: Vec<PathBuf>,
}

impl Unpacked {
    pub fn new(zip: &Path, folder: &Path) -> Result<Unpacked> {
        let unpack = || {
            let mut archive = ZipArchive::new(File::open(zip)?)?;
            ensure!(archive.len() <= MAX_FILES, "it has over {MAX_FILES} files");
            let too_large = "it unpacks to over 2 GB";
            ensure!(
                archive.decompressed_size().unwrap_or(0) <= MAX_UNPACKED_BYTES.into(),
                too_large
            );
            let (mut files, mut room) = (Vec::new(), MAX_UNPACKED_BYTES);
            fs::create_dir_all(folder)?;
            for index in 0..archive.len() {
                let mut entry = archive.by_index(index)?;
                let inside = entry.enclosed_name().context("one of its paths leads out of it")?;
                let path = folder.join(&inside);
                if entry.is_dir() {
                    fs::create_dir_all(path)?;
                    continue;
                }
                fs::create_dir_all(path.parent().unwrap_or(folder))?;
                // A zip may state sizes that are too small. A link becomes a plain file, and leads nowhere.
                room -= io::copy(&mut entry.by_ref().take(room), &mut File::create(&path)?)?;
                ensure!(room > 0, too_large);
                #[cfg(unix)]
                fs::set_permissions(path, std::os::unix::fs::PermissionsExt::from_mode(0o755))?;
                files.push(inside);
            }
            files.sort_by_key(|path| path.to_string_lossy().to_uppercase());
            Ok(Unpacked { zip: zip.to_owned(), folder: std::path::absolute(folder)?, files })
        };
        unpack().with_context(|| format!("{} cannot be unpacked", file_name(zip)))
    }

    /// The files that may be the brain. The Judge knows only `.exe`; a zip without any may hold
    /// Python scripts, or programs of this system. Those whose names begin with `pbrain` exclude the rest.
    pub fn candidates(&self, is_wanted: impl Fn(&Path) -> bool) -> Vec<&Path> {
        let files = || self.files.iter().map(PathBuf::as_path).filter(|path| is_wanted(path));
        let mut found = Vec::from_iter(files().filter(|path| has_extension(path, "exe")));
        if found.is_empty() {
            let runs = |path: &&Path| {
                has_extension(path, "py") || is_unix_program(&self.folder.join(path))
            };
            found = files().filter(runs).collect();
        }
        for prefix in ["pbrain", "main."] {
            let has_prefix = |path: &&Path| file_name(path).to_lowercase().starts_with(prefix);
            if found.iter().any(has_prefix) {
                found.retain(has_prefix);
            }
        }
        found
    }

    /// The brain for a league. Like the Judge, this looks only at the zip's root.
    pub fn choose(&self, rule: Rule, size: Size) -> Result<&Path> {
        let candidates = self.candidates(is_at_root);
        let is_clear = |path: &&Path| {
            has_extension(path, "exe") || file_name(path).to_lowercase().starts_with("pbrain")
        };
        ensure!(
            candidates.len() <= 1 || candidates.iter().all(is_clear),
            "any of {candidates:?} could be its brain; the brain's name must begin with pbrain"
        );
        match (best_for(&candidates, rule, size), self.candidates(|_| true).first()) {
            (Some(brain), _) => Ok(brain),
            (None, Some(nested)) => bail!("its brain must be at the zip's root, but is {nested:?}"),
            (None, None) => bail!("its zip holds no program"),
        }
    }

    pub fn launch(&self, brain: &Path, args: &[String]) -> Result<Launch> {
        let brain = self.folder.join(brain);
        let launch = Launch::of_file(brain.clone(), args, brain.with_file_name(""))?;
        Ok(Launch { file: self.zip.clone(), ..launch })
    }
}

pub fn is_at_root(path: &Path) -> bool {
    path.components().count() == 1
}

/// The name that fits the league best. Among equals it is one with `64` in it, and then the first.
pub fn best_for<'a>(candidates: &[&'a Path], rule: Rule, size: Size) -> Option<&'a Path> {
    let rank = |path: &&Path| (fit(path, rule, size), file_name(path).contains("64"));
    candidates.iter().copied().rev().max_by_key(rank)
}

/// How well the end of a program's name says that it is for a league. The worst comes first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Fit {
    OtherLeague,
    AnyLeague,
    Size,
    Rule,
    RuleAndSize,
}

pub fn fit(program: &Path, rule: Rule, size: Size) -> Fit {
    let is_named_so = |extension| has_extension(program, extension);
    let stem =
        if is_named_so("exe") || is_named_so("py") { &program.with_extension("") } else { program };
    let stem = file_name(stem).to_lowercase();
    let stem =
        ["_64", "-64", "64"].iter().find_map(|bits| stem.strip_suffix(bits)).unwrap_or(&stem);
    let suffix = stem.rsplit_once('_').map_or("", |(_, suffix)| suffix);
    let own_rule = if rule == Rule::CaroOverline { Rule::Caro } else { rule }.to_string();
    let own_size = size.width().to_string();
    let (is_rule, is_size) =
        (|word| RULE_SUFFIXES.contains(&word), |word| SIZE_SUFFIXES.contains(&word));
    let (fit, is_own) = match suffix.split_once('-') {
        Some((rule, size)) if is_rule(rule) && is_size(size) => {
            (Fit::RuleAndSize, rule == own_rule && size == own_size)
        }
        _ if is_rule(suffix) => (Fit::Rule, suffix == own_rule),
        _ if is_size(suffix) => (Fit::Size, suffix == own_size),
        _ => (Fit::AnyLeague, true),
    };
    if is_own { fit } else { Fit::OtherLeague }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_brain_is_chosen_by_rule_and_size_then_by_64_and_then_by_order() {
        let all = "pbrain-a.exe pbrain-a64.exe pbrain-a_20.exe pbrain-a_renju.exe pbrain-a_Caro-15_64.exe pbrain-a_caro.exe";
        for (names, rule, side, expected) in [
            (all, Rule::Freestyle, 15, "pbrain-a64.exe"),
            (all, Rule::Freestyle, 20, "pbrain-a_20.exe"),
            (all, Rule::Renju, 20, "pbrain-a_renju.exe"),
            (all, Rule::CaroOverline, 15, "pbrain-a_Caro-15_64.exe"),
            (all, Rule::Caro, 20, "pbrain-a_caro.exe"),
            ("pbrain-a_renju64.exe pbrain-b.exe pbrain-c.exe", Rule::Standard, 15, "pbrain-b.exe"),
            ("pbrain-a_renju.exe pbrain-a_caro-64.exe", Rule::Standard, 15, "pbrain-a_caro-64.exe"),
        ] {
            let candidates = Vec::from_iter(names.split(' ').map(Path::new));
            let chosen = best_for(&candidates, rule, Size::new(side, side).unwrap());
            assert_eq!(chosen, Some(Path::new(expected)));
        }
    }
}
