//! The zip of a Gomocup entry: its size, its layout, and the name of its program.

use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use zip::ZipArchive;

use super::{Check, Demand, Lapse};
use crate::tournament::wire::{Launch, Wire};

const MOST_BYTES: u64 = 256 << 20;
const BYTES_WITHOUT_APPROVAL: u64 = 8 << 20;
const WINE_BOOT_LIMIT: Duration = Duration::from_secs(60);
const MOST_UNPACKED_BYTES: u128 = 2 << 30;

fn file_name(entry: &str) -> String {
    entry.rsplit(['/', '\\']).next().unwrap_or(entry).to_ascii_lowercase()
}

/// Unpacks it into `folder`, and returns how to start its brain, if that can be done here.
pub fn check(
    path: &Path,
    folder: &Path,
    args: &[String],
    report: &mut dyn FnMut(Check),
) -> Result<Option<Launch>> {
    let cannot_read = || format!("cannot read {}", path.display());
    let file = File::open(path).with_context(cannot_read)?;
    let bytes = file.metadata()?.len();
    let mut archive = ZipArchive::new(file).with_context(cannot_read)?;
    let size = Lapse::fault(format!("it has {:.1} MB", bytes as f64 / f64::from(1 << 20)));
    let size = (bytes > BYTES_WITHOUT_APPROVAL)
        .then_some(Lapse { is_allowed: bytes <= MOST_BYTES, ..size });
    let consequence = "Gomocup takes a zip of over 8 MB only with its organisers' approval, and none of over 256 MB.";
    report(Demand::new("zip size", "It has at most 8 MB.", consequence).with(size));

    let names = archive.file_names().flatten().map(|name| name.to_string());
    let programs = Vec::from_iter(names.filter(|name| file_name(name).ends_with(".exe")));
    let brains =
        Vec::from_iter(programs.iter().filter(|name| file_name(name).starts_with("pbrain-")));
    let holds = || format!("its programs are {programs:?}");
    let consequence = "Piskvork would speak its old file protocol to a program of another name.";
    let name =
        Demand::new("program name", "It holds a program named pbrain-NAME.exe.", consequence);
    report(name.with(brains.is_empty().then(|| Lapse::fault(holds()))));

    let at_root = |name: &&String| !name.contains(['/', '\\']);
    let brain =
        brains.iter().copied().find(at_root).or(brains.first().copied()).or(programs.first());
    let consequence = "The Gomocup Judge looks only at the zip's root. Piskvork looks everywhere, and may pick the wrong one of several programs.";
    let layout = match brain.filter(at_root) {
        None => Some(Lapse::fault(holds())),
        Some(_) => (programs.len() > 1).then(|| Lapse::fault(holds()).allowed()),
    };
    report(
        Demand::new(
            "zip layout",
            "The brain is at the zip's root, and is its only program.",
            consequence,
        )
        .with(layout),
    );

    let Some(brain) = brain.filter(|_| bytes <= MOST_BYTES) else { return Ok(None) };
    ensure!(
        archive.decompressed_size().is_none_or(|bytes| bytes <= MOST_UNPACKED_BYTES),
        "it unpacks to over 2 GB"
    );
    let inside = archive
        .by_name(brain)?
        .enclosed_name()
        .with_context(|| format!("{brain:?} leads out of the zip"))?;
    archive.extract(folder).with_context(|| format!("cannot unpack {}", path.display()))?;
    let (program, mut magic) = (folder.join(inside), Vec::new());
    File::open(&program)?.take(2).read_to_end(&mut magic)?;
    let is_for_windows = magic == b"MZ";
    let demand = Demand::new(
        "platform",
        "The brain is a Windows program.",
        "Gomocup and Piskvork run nothing else.",
    );
    report(demand.with((!is_for_windows).then(|| Lapse::fault(format!("{brain:?} is not one")))));
    let launch = launch(program, is_for_windows, args)?;
    if launch.is_none() {
        let demand = Demand::new(
            "running it",
            "Its brain is run through the other checks.",
            "Install Wine, or check it on Windows.",
        );
        report(
            demand.with(Some(
                Lapse::fault("it was not run, since it is a Windows program").allowed(),
            )),
        );
    }
    Ok(launch)
}

fn launch(program: PathBuf, is_for_windows: bool, args: &[String]) -> Result<Option<Launch>> {
    let directory = program.with_file_name("");
    if cfg!(unix) && is_for_windows {
        let through_wine = |words: &[String]| {
            let args = [&["WINEDEBUG=-all".to_owned(), "wine".to_owned()], words].concat();
            Launch { program: "env".into(), args, directory: directory.clone() }
        };
        if which::which("wine").is_err() {
            return Ok(None);
        }
        // Its first start is slow, and not the brain's fault.
        Wire::spawn(&through_wine(&["wineboot".to_owned()]), |_| true, |_| true)?
            .exit_within(WINE_BOOT_LIMIT);
        return Ok(Some(through_wine(&[&[program.to_string_lossy().into_owned()], args].concat())));
    }
    #[cfg(unix)]
    std::fs::set_permissions(&program, std::os::unix::fs::PermissionsExt::from_mode(0o755))?;
    Ok(Some(Launch { program, args: args.to_vec(), directory }))
}
