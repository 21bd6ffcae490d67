//! The reader thread, and the news from it that cannot wait in the queue behind a search.

use std::io::stdin;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::mpsc::{Receiver, sync_channel};
use std::sync::{Arc, OnceLock};
use std::time::{Duration, Instant};

use super::command::{Command, Commands};
use super::settings::DEFAULT_TURN;

/// A longer backlog stays in the pipe, which keeps memory flat.
const QUEUE_LENGTH: usize = 1 << 14;
/// After `END`, the moves that are owed share this much time.
const END_GRACE: Duration = Duration::from_millis(100);

pub struct QueuedCommand {
    pub command: Command,
    pub arrived: Instant,
    /// How many commands that ask for thought have come, this one included.
    pub request: u64,
}

#[derive(Default)]
pub struct Signals {
    commands: AtomicU64,
    requests: AtomicU64,
    /// Every request up to this one was followed by an order to move at once.
    hurried: AtomicU64,
    end_arrived: OnceLock<Instant>,
    input_closed: OnceLock<()>,
}

impl Signals {
    /// Whether anything has come since the first `handled` commands.
    pub fn has_news(&self, handled: u64) -> bool {
        self.commands.load(Relaxed) > handled || self.input_closed.get().is_some()
    }

    /// The most time that any search can still get, once `END` has come.
    pub fn last_grace(&self) -> Option<Duration> {
        self.end_arrived.get().map(|_| END_GRACE)
    }

    /// Whether the search for `request`, begun at `started`, should stop now.
    pub fn cut_short(&self, request: u64, started: Instant) -> bool {
        if self.hurried.load(Relaxed) >= request {
            return true;
        }
        if let Some(&end) = self.end_arrived.get() {
            let owed = (self.requests.load(Relaxed).saturating_sub(request) + 1) as u32;
            let from = started.max(end);
            return from.elapsed() >= (end + END_GRACE).saturating_duration_since(from) / owed;
        }
        self.input_closed.get().is_some() && started.elapsed() >= DEFAULT_TURN
    }
}

/// Starts reading stdin. The queue closes after `END` or at the end of input.
pub fn open() -> (Receiver<QueuedCommand>, Arc<Signals>) {
    let (sender, receiver) = sync_channel(QUEUE_LENGTH);
    let signals = Arc::new(Signals::default());
    let shared = Arc::clone(&signals);
    std::thread::spawn(move || {
        let mut request = 0;
        for command in Commands::new(stdin().lock()) {
            request += u64::from(command.asks_for_thought());
            shared.requests.store(request, Relaxed);
            if command == Command::End {
                shared.end_arrived.get_or_init(Instant::now);
                break;
            }
            if command.hurries() {
                shared.hurried.store(request, Relaxed);
            }
            shared.commands.fetch_add(1, Relaxed);
            if sender.send(QueuedCommand { command, arrived: Instant::now(), request }).is_err() {
                break;
            }
        }
        shared.input_closed.get_or_init(|| ());
    });
    (receiver, signals)
}
