//! A brain's process with its pipes. A thread drains its stderr, so that it never blocks on that.

use std::io::{self, BufReader, Write};
use std::process::{ChildStdin, Command, ExitStatus, Stdio};
use std::thread::JoinHandle;
use std::time::{Duration, Instant};

use super::os::{OutputPipe, ProcessGroup};
use crate::io::text::{self, Line};
use crate::job::interrupt;

const MAX_LINE_BYTES: usize = 4096;
const BUFFER_BYTES: usize = 4 * MAX_LINE_BYTES;
/// How long to wait for what an ended process wrote last, which may still be on its way through a pipe.
pub const LAST_WORDS: Duration = Duration::from_millis(50);

pub enum Received {
    Line(Line),
    /// No whole line has come yet.
    Nothing,
    Closed,
}

pub struct Wire {
    pub group: ProcessGroup,
    stdin: Option<ChildStdin>,
    stdout: OutputPipe,
    buffer: Box<[u8]>,
    /// The part of the buffer that has been read from the pipe, but not yet returned.
    unread: std::ops::Range<usize>,
    /// The rest of a line that was too long is being skipped.
    is_skipping: bool,
    pub has_line_feed: bool,
    stderr_reader: JoinHandle<()>,
}

impl Wire {
    pub fn spawn(
        command: &mut Command,
        processors: &[usize],
        mut hear_stderr: impl FnMut(String) + Send + 'static,
    ) -> io::Result<Wire> {
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        let mut group = ProcessGroup::spawn(command, processors)?;
        let child = &mut group.child;
        let mut stderr = BufReader::new(child.stderr.take().expect("it is piped"));
        let stderr_reader = std::thread::Builder::new().spawn(move || {
            while let Ok(Some(line)) = text::read_line(&mut stderr, MAX_LINE_BYTES) {
                if !line.text.is_empty() {
                    hear_stderr(line.text);
                }
            }
        })?;
        Ok(Wire {
            stdin: child.stdin.take(),
            stdout: OutputPipe::new(child.stdout.take().expect("it is piped"))?,
            group,
            buffer: vec![0; BUFFER_BYTES].into(),
            unread: 0..0,
            is_skipping: false,
            has_line_feed: false,
            stderr_reader,
        })
    }

    /// A failed write shows later, as a crash or a silence.
    pub fn send(&mut self, text: &str) {
        self.stdin.take_if(|stdin| stdin.write_all(text.as_bytes()).is_err());
    }

    pub fn close_input(&mut self) {
        self.stdin = None;
    }

    /// The next line on stdout that is not empty. This reads the pipe at most once, waiting up to `wait`.
    pub fn receive(&mut self, wait: Duration) -> Received {
        if let Some(line) = self.buffered_line() {
            return Received::Line(line);
        }
        self.buffer.copy_within(self.unread.clone(), 0);
        self.unread = 0..self.unread.len();
        let free = &mut self.buffer[self.unread.end..];
        match self.stdout.read(free, wait) {
            None => return Received::Nothing,
            Some(0) if self.unread.is_empty() => return Received::Closed,
            // The last line needs no end.
            Some(0) => {
                free[0] = b'\r';
                self.unread.end += 1;
            }
            Some(length) => {
                self.has_line_feed |= free[..length].contains(&b'\n');
                self.unread.end += length;
            }
        }
        self.buffered_line().map_or(Received::Nothing, Received::Line)
    }

    /// As in Piskvork, a carriage return alone ends a line too.
    fn buffered_line(&mut self) -> Option<Line> {
        loop {
            let unread = &self.buffer[self.unread.clone()];
            let end = unread.iter().position(|byte| matches!(byte, b'\n' | b'\r'));
            let too_long = end.unwrap_or(unread.len()) > MAX_LINE_BYTES;
            let length = end.or(too_long.then_some(unread.len()))?;
            self.unread.start += length + usize::from(end.is_some());
            let is_rest = std::mem::replace(&mut self.is_skipping, end.is_none());
            let text = text::decode(unread[..length.min(MAX_LINE_BYTES)].trim_ascii());
            if !is_rest && !text.is_empty() {
                return Some(Line { text, too_long });
            }
        }
    }

    /// Waits up to so long for the process to end, and for its last words on stderr.
    pub fn exit_within(&mut self, patience: Duration) -> Option<ExitStatus> {
        let mut deadline = Instant::now() + patience;
        while Instant::now() < deadline && !interrupt::has_come() {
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
