//! Tells one build of an engine from another, by a checksum of its program and of the files that it is given.

use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::sync::Mutex;
use std::time::SystemTime;

use super::launch::Launch;

/// Files of these kinds are written by an engine, not read.
const OUTPUT_FLAGS: [&str; 2] = ["--log", "--out"];
const OUTPUT_EXTENSIONS: [&str; 2] = ["log", "out"];

/// A file's length and the time of its last change.
type Stamp = Option<(u64, SystemTime)>;

fn stamp(path: impl AsRef<Path>) -> Stamp {
    let metadata = path.as_ref().metadata().ok()?;
    Some((metadata.len(), metadata.modified().ok()?))
}

pub struct Build {
    files: Vec<PathBuf>,
    latest: Mutex<(Vec<Stamp>, String)>,
}

/// The files that one of the engine's arguments or `INFO` values names.
fn files_named(launch: &Launch, words: &[&String], index: usize) -> Vec<PathBuf> {
    let word_before = index.checked_sub(1).map_or("", |before| words[before]);
    let (flag, name) = words[index].split_once('=').unwrap_or((word_before, words[index]));
    let path = launch.directory.join(name);
    let is_output = OUTPUT_FLAGS.iter().any(|output| flag.starts_with(output))
        || OUTPUT_EXTENSIONS.iter().any(|output| path.extension() == Some(output.as_ref()));
    // A folder counts with the files in it, unless it is one that the engine itself lies in.
    let is_own = path.canonicalize().is_ok_and(|folder| {
        launch.directory.canonicalize().is_ok_and(|own| own.starts_with(folder))
    });
    let inside = path.read_dir().into_iter().flatten().flatten();
    let mut files = Vec::from_iter(inside.map(|file| file.path()));
    files.sort();
    files.push(path);
    files.retain(|path| !is_output && !is_own && path.is_file());
    files
}

impl Build {
    /// The numbers of the words that name files which the engine reads. A file that is empty, or has
    /// been written since the run `began`, is taken to be the engine's own output.
    pub fn inputs(launch: &Launch, words: &[&String], began: SystemTime) -> Vec<usize> {
        let run = began..SystemTime::now();
        let names_input = |&index: &usize| {
            let files = files_named(launch, words, index);
            let files = Vec::from_iter(files.iter().filter_map(stamp));
            files.iter().any(|(length, _)| *length > 0)
                && !files.iter().any(|(_, modified)| run.contains(modified))
        };
        (0..words.len()).filter(names_input).collect()
    }

    pub fn of(launch: &Launch, words: &[&String], inputs: &[usize]) -> Build {
        let named = (0..words.len()).filter(|index| inputs.contains(index));
        let own = [launch.file.clone(), launch.file.with_extension("cfg")];
        let files =
            own.into_iter().chain(named.flat_map(|index| files_named(launch, words, index)));
        Build { files: files.filter(|path| path.is_file()).collect(), latest: Mutex::default() }
    }

    /// The files are read again only once they have changed.
    pub fn current(&self) -> String {
        let stamps = Vec::from_iter(self.files.iter().map(stamp));
        let mut latest = self.latest.lock().expect("reading does not panic");
        if latest.0 != stamps {
            let (mut checksum, mut chunk) = (crc32fast::Hasher::new(), vec![0; 1 << 16]);
            for mut file in self.files.iter().flat_map(File::open) {
                // Each chunk is reversed, because all files that end in their own CRC, as weight
                // files do, would otherwise have the same one.
                while let Ok(length @ 1..) = file.read(&mut chunk) {
                    chunk[..length].reverse();
                    checksum.update(&chunk[..length]);
                }
            }
            *latest = (stamps, format!("{:08x}", checksum.finalize()));
        }
        latest.1.clone()
    }
}
