//! An engine's process. A thread drains all that it prints, and passes on only what answers.

use std::fs::File;
use std::io::{self, BufReader, Write};
use std::process::{ChildStdin, ChildStdout, Command, Stdio};
use std::sync::mpsc::{Receiver, RecvTimeoutError, SyncSender, sync_channel};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use super::os::ProcessGroup;
use super::plan::Player;
use crate::text::{excerpt, read_line};

const MAX_LINE_BYTES: usize = 4096;
const QUEUE_LENGTH: usize = 64;
/// As long as the Gomocup Judge waits after `END`.
const EXIT_GRACE: Duration = Duration::from_millis(500);

#[derive(Debug, PartialEq, Eq)]
pub enum Answer {
    Ok,
    Swap,
    Moves(Vec<(i64, i64)>),
}

pub struct Reply {
    pub answer: Answer,
    pub arrived: Instant,
    /// The last evaluation printed since the reply before.
    pub eval: Option<String>,
}

pub struct Process {
    group: ProcessGroup,
    stdin: Option<ChildStdin>,
    replies: Receiver<Reply>,
    complaint: Arc<Complaint>,
    log: Option<Log>,
}

/// The latest `ERROR` or `UNKNOWN` line since an answer. It is no offence, but may explain one.
type Complaint = Mutex<Option<String>>;

#[derive(Clone)]
struct Log {
    file: Arc<File>,
    opened: Instant,
}

impl Log {
    fn write(&self, arrow: char, line: &str) {
        let line = format!("{:9.3} {arrow} {line}\n", self.opened.elapsed().as_secs_f64());
        // A full disk shows in the journal, where it matters.
        let _ = self.file.as_ref().write_all(line.as_bytes());
    }
}

impl Process {
    pub fn spawn(player: &Player, log: Option<File>) -> io::Result<Process> {
        let stderr =
            log.as_ref().map(File::try_clone).transpose()?.map_or_else(Stdio::null, Stdio::from);
        let mut command = Command::new(&player.program);
        command
            .args(&player.args)
            .current_dir(&player.directory)
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(stderr);
        let mut group = ProcessGroup::spawn(&mut command)?;

        let log = log.map(|file| Log { file: Arc::new(file), opened: Instant::now() });
        let (sender, replies) = sync_channel(QUEUE_LENGTH);
        let stdout = group.child.stdout.take().expect("stdout is piped");
        let complaint = Arc::new(Complaint::default());
        let process = Process {
            complaint: Arc::clone(&complaint),
            stdin: group.child.stdin.take(),
            group,
            replies,
            log: log.clone(),
        };
        std::thread::Builder::new()
            .spawn(move || drain(stdout, &sender, &complaint, log.as_ref()))?;
        Ok(process)
    }

    /// A failed write shows later, as a crash or a silence.
    pub fn send(&mut self, lines: &str) {
        if let Some(log) = &self.log {
            lines.lines().for_each(|line| log.write('>', line));
        }
        self.stdin.take_if(|stdin| stdin.write_all(lines.as_bytes()).is_err());
    }

    /// `Disconnected` once the process has ended or closed its output.
    pub fn receive(&mut self, wait: Duration) -> Result<Reply, RecvTimeoutError> {
        match self.replies.recv_timeout(wait) {
            // Its last words may still be on their way through the pipe.
            Err(RecvTimeoutError::Timeout) if self.group.has_ended() => self
                .replies
                .recv_timeout(Duration::from_millis(50))
                .map_err(|_| RecvTimeoutError::Disconnected),
            other => other,
        }
    }

    pub fn complaint(&self) -> Option<String> {
        self.complaint.lock().ok()?.clone()
    }

    pub fn if_alive(mut self) -> Option<Process> {
        (!self.group.has_ended()).then_some(self)
    }

    pub fn peak_memory(&self) -> u64 {
        self.group.peak_memory()
    }

    /// Says `END`, and gives the engine a moment to leave by itself.
    pub fn dismiss(mut self) {
        self.send("END\n");
        self.stdin = None;
        let deadline = Instant::now() + EXIT_GRACE;
        while let Some(wait) = deadline.checked_duration_since(Instant::now()) {
            if self.replies.recv_timeout(wait).is_err() {
                break;
            }
        }
    }
}

fn drain(
    stdout: ChildStdout,
    replies: &SyncSender<Reply>,
    complaint: &Complaint,
    log: Option<&Log>,
) {
    let mut input = BufReader::new(stdout);
    let mut eval = None;
    let complain = |line: Option<String>| *complaint.lock().expect("cloning does not panic") = line;
    while let Ok(Some(line)) = read_line(&mut input, MAX_LINE_BYTES) {
        if let Some(log) = log {
            log.write('<', &line.text);
        }
        match parse_answer(&line.text).filter(|_| !line.too_long) {
            Some(answer) => {
                complain(None);
                if replies
                    .send(Reply { answer, arrived: Instant::now(), eval: eval.take() })
                    .is_err()
                {
                    return;
                }
            }
            None if ["ERROR", "UNKNOWN"].iter().any(|word| line.text.starts_with(word)) => {
                complain(Some(excerpt(&line.text)))
            }
            None => eval = parse_eval(&line.text).or(eval),
        }
    }
}

/// Anything else is chatter, which the Gomocup Judge skips too.
fn parse_answer(line: &str) -> Option<Answer> {
    for (word, answer) in [("OK", Answer::Ok), ("SWAP", Answer::Swap)] {
        if line.eq_ignore_ascii_case(word) {
            return Some(answer);
        }
    }
    let numbers: Vec<i64> = line
        .split([',', ' ', '\t'])
        .filter(|field| !field.is_empty())
        .map(|field| field.parse().ok())
        .collect::<Option<_>>()?;
    let (points, rest) = numbers.as_chunks();
    let is_moves =
        !points.is_empty() && rest.is_empty() && line.matches(',').count() == points.len();
    is_moves.then(|| Answer::Moves(points.iter().map(|&[x, y]| (x, y)).collect()))
}

/// The number or mate score after a word such as `eval`, however the engine punctuates its line.
fn parse_eval(line: &str) -> Option<String> {
    let mut words = line.split([' ', '\t', '|', ':', '=', ',']).filter(|word| !word.is_empty());
    words.find(|word| {
        ["eval", "ev", "evaluation", "score", "val", "value"]
            .iter()
            .any(|key| word.eq_ignore_ascii_case(key))
    })?;
    let value = words.next()?;
    let number = value.trim_start_matches(['+', '-']).trim_start_matches(['M', 'm']);
    (value.len() <= 12 && number.parse::<f64>().is_ok_and(f64::is_finite))
        .then(|| value.to_ascii_uppercase())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_answers_are_answers() {
        assert_eq!(parse_answer("ok"), Some(Answer::Ok));
        assert_eq!(parse_answer("7 , -1"), Some(Answer::Moves(vec![(7, -1)])));
        assert_eq!(parse_answer("7,7 8,7"), Some(Answer::Moves(vec![(7, 7), (8, 7)])));
        for chatter in [
            "",
            ",",
            "12 345",
            "7,7,1",
            "1,2,3,4",
            "MESSAGE 7,7",
            "OK then",
            "7,7 is best",
            "\u{fffd}",
        ] {
            assert_eq!(parse_answer(chatter), None, "{chatter}");
        }
    }

    #[test]
    fn evaluations_are_found_in_any_engines_style() {
        for (line, eval) in [
            ("MESSAGE depth 14 eval +M7 nodes 812345", Some("+M7")),
            ("MESSAGE Depth 9-14 | Eval -35 | Time 12ms", Some("-35")),
            ("DEBUG score=0.25", Some("0.25")),
            ("MESSAGE eval <b>", None),
        ] {
            assert_eq!(parse_eval(line).as_deref(), eval);
        }
    }
}
