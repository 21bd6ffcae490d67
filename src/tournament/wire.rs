//! A brain's process with its pipes. Threads drain all that it prints, so that it never blocks.

use std::io::{self, BufReader, Read, Write};
use std::path::{Path, PathBuf};
use std::process::{ChildStdin, Command, ExitStatus, Stdio};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::thread::JoinHandle;
use std::time::{Duration, Instant};

use anyhow::{Context, Result};

use super::os::ProcessGroup;
use crate::io::text::{Line, read_line};

const MAX_LINE_BYTES: usize = 4096;
/// For what is still on its way through a pipe.
pub const LAST_WORDS: Duration = Duration::from_millis(50);

#[derive(Clone)]
pub struct Launch {
    pub program: PathBuf,
    pub args: Vec<String>,
    pub directory: PathBuf,
}

impl Launch {
    /// Without a `command`, it is the built-in brain. Relative paths start at `base`.
    pub fn find(command: Option<&str>, args: &[String], base: &Path) -> Result<Launch> {
        let base = std::path::absolute(Path::new(".").join(base))?;
        let Some(command) = command else {
            let args = [&["brain".to_owned()], args].concat();
            return Ok(Launch { program: std::env::current_exe()?, args, directory: base });
        };
        let beside = which::which(base.join(command)).ok();
        // Brains look for their data where they start, but arguments are relative to the file.
        let home = beside.as_deref().and_then(Path::parent).filter(|_| args.is_empty());
        let directory = home.unwrap_or(&base).to_owned();
        let program =
            beside.or_else(|| which::which_in(command, std::env::var_os("PATH"), &base).ok());
        let program = program.with_context(|| {
            format!(
                "cannot start {command:?}: it is missing or not executable, both in {} and on the PATH",
                base.display()
            )
        })?;
        Ok(Launch { program, args: args.to_vec(), directory })
    }
}

pub struct Wire {
    pub group: ProcessGroup,
    stdin: Option<ChildStdin>,
    stderr_reader: JoinHandle<()>,
    has_line_feed: Arc<AtomicBool>,
}

/// As in Piskvork, a carriage return alone ends a line too.
struct AnyLineEnd<R> {
    input: R,
    has_line_feed: Arc<AtomicBool>,
}

impl<R: Read> Read for AnyLineEnd<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let length = self.input.read(buffer)?;
        self.has_line_feed.fetch_or(buffer[..length].contains(&b'\n'), Relaxed);
        buffer[..length].iter_mut().filter(|byte| **byte == b'\r').for_each(|byte| *byte = b'\n');
        Ok(length)
    }
}

/// Until `hear` returns false.
fn drain(
    input: impl Read + Send + 'static,
    has_line_feed: Arc<AtomicBool>,
    mut hear: impl FnMut(Line) -> bool + Send + 'static,
) -> io::Result<JoinHandle<()>> {
    std::thread::Builder::new().spawn(move || {
        let mut input = BufReader::new(AnyLineEnd { input, has_line_feed });
        while let Ok(Some(line)) = read_line(&mut input, MAX_LINE_BYTES) {
            if !line.text.is_empty() && !hear(line) {
                return;
            }
        }
    })
}

impl Wire {
    pub fn spawn(
        launch: &Launch,
        hear_stdout: impl FnMut(Line) -> bool + Send + 'static,
        hear_stderr: impl FnMut(Line) -> bool + Send + 'static,
    ) -> io::Result<Wire> {
        let mut command = Command::new(&launch.program);
        command.args(&launch.args).current_dir(&launch.directory);
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        let mut group = ProcessGroup::spawn(&mut command)?;
        let (child, has_line_feed) = (&mut group.child, Arc::default());
        drain(child.stdout.take().expect("it is piped"), Arc::clone(&has_line_feed), hear_stdout)?;
        let stderr_reader =
            drain(child.stderr.take().expect("it is piped"), Arc::default(), hear_stderr)?;
        Ok(Wire { stdin: child.stdin.take(), group, stderr_reader, has_line_feed })
    }

    /// A failed write shows later, as a crash or a silence.
    pub fn send(&mut self, text: &str) {
        self.stdin.take_if(|stdin| stdin.write_all(text.as_bytes()).is_err());
    }

    pub fn close_input(&mut self) {
        self.stdin = None;
    }

    pub fn has_line_feed(&self) -> bool {
        self.has_line_feed.load(Relaxed)
    }

    /// Waits up to so long for the process to end, and for its last words on stderr.
    pub fn exit_within(&mut self, patience: Duration) -> Option<ExitStatus> {
        let mut deadline = Instant::now() + patience;
        while Instant::now() < deadline && !crate::job::interrupt::has_come() {
            match self.group.exit() {
                Some(_) if self.stderr_reader.is_finished() => break,
                // Its children may hold the pipe open.
                Some(_) => deadline = deadline.min(Instant::now() + LAST_WORDS),
                None => {}
            }
            std::thread::sleep(Duration::from_millis(2));
        }
        self.group.exit()
    }
}

/// Such as `exit status 3` or `signal 11 (SIGSEGV)`.
pub fn in_words(status: ExitStatus) -> String {
    status.to_string().replace(':', "")
}
