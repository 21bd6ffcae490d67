//! Tells one build of an engine from another: a checksum of its program and of the files that it is given.

use std::fs::File;
use std::io::Read;
use std::path::PathBuf;
use std::sync::Mutex;
use std::time::SystemTime;

use super::wire::Launch;

/// Files of these kinds are written by an engine, not read.
const OUTPUT_FLAGS: [&str; 2] = ["--log", "--out"];
const OUTPUT_EXTENSIONS: [&str; 2] = ["log", "out"];

type Stamp = Option<(u64, SystemTime)>;

pub struct Build {
    files: Vec<PathBuf>,
    latest: Mutex<(Vec<Stamp>, String)>,
}

impl Build {
    /// `words` are the engine's arguments and `INFO` values, some of which may name files.
    pub fn of<'a>(launch: &Launch, words: impl Iterator<Item = &'a String>) -> Build {
        let mut files = vec![launch.program.clone(), launch.program.with_extension("cfg")];
        let mut flag = "";
        for word in words {
            let (own_flag, name) = word.split_once('=').unwrap_or((flag, word));
            let path = launch.directory.join(name);
            let is_output = OUTPUT_FLAGS.iter().any(|output| own_flag.starts_with(output))
                || OUTPUT_EXTENSIONS.iter().any(|output| path.extension() == Some(output.as_ref()));
            // A folder counts with the files in it, unless it is one that the engine itself lies in.
            let is_own = path.canonicalize().is_ok_and(|folder| {
                launch.directory.canonicalize().is_ok_and(|own| own.starts_with(folder))
            });
            let mut named = Vec::from_iter(
                path.read_dir().into_iter().flatten().flatten().map(|file| file.path()),
            );
            named.sort();
            files.extend(named.into_iter().chain([path]).filter(|_| !is_output && !is_own));
            flag = word;
        }
        files.retain(|path| path.is_file());
        Build { files, latest: Mutex::default() }
    }

    /// The files are read again only once they have changed.
    pub fn current(&self) -> String {
        let stamp = |path: &PathBuf| {
            let metadata = path.metadata().ok()?;
            Some((metadata.len(), metadata.modified().ok()?))
        };
        let stamps = Vec::from_iter(self.files.iter().map(stamp));
        let mut latest = self.latest.lock().expect("reading does not panic");
        if latest.0 != stamps {
            let (mut checksum, mut chunk) = (crc32fast::Hasher::new(), vec![0; 1 << 16]);
            for mut file in self.files.iter().flat_map(File::open) {
                // A file that ends in its own checksum, as weights do, would always leave the same one.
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
