//! The reader thread, and the news from it that cannot wait in the queue behind a search.

use std::io::stdin;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::mpsc::sync_channel;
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
    /// There is no reader thread, so there may always be news.
    is_deaf: OnceLock<()>,
}

impl Signals {
    /// Whether anything has come since the first `handled` commands.
    pub fn has_news(&self, handled: u64) -> bool {
        self.commands.load(Relaxed) > handled
            || self.input_closed.get().or(self.is_deaf.get()).is_some()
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

/// The commands of stdin up to `END`, each of which raises its signals as it is read.
fn read(signals: Arc<Signals>) -> impl Iterator<Item = QueuedCommand> {
    let (mut commands, mut request, mut for_yixin) = (Commands::new(stdin().lock()), 0, false);
    let mut is_opening = false;
    std::iter::from_fn(move || {
        let command = commands.next();
        if command == Some(Command::End) {
            signals.end_arrived.get_or_init(Instant::now);
        }
        let Some(command) = command.filter(|command| *command != Command::End) else {
            signals.input_closed.get_or_init(|| ());
            return None;
        };
        for_yixin |= command.reveals_yixin();
        if command.hurries(for_yixin && !is_opening) {
            signals.hurried.store(request, Relaxed);
        }
        if command.asks_for_thought() {
            (request, is_opening) = (request + 1, command.is_opening_step());
        }
        signals.requests.store(request, Relaxed);
        signals.commands.fetch_add(1, Relaxed);
        Some(QueuedCommand { command, arrived: Instant::now(), request })
    })
}

/// Starts reading stdin. If the system grants no thread for that, input is read between searches.
pub fn open() -> (Box<dyn Iterator<Item = QueuedCommand>>, Arc<Signals>) {
    let (sender, receiver) = sync_channel(QUEUE_LENGTH);
    let signals = Arc::new(Signals::default());
    let shared = Arc::clone(&signals);
    let reader = move || read(shared).try_for_each(|command| sender.send(command)).is_ok();
    match std::thread::Builder::new().spawn(reader) {
        Ok(_) => (Box::new(receiver.into_iter()), signals),
        Err(error) => {
            log::warn!("input cannot be read during a search: {error}");
            signals.is_deaf.get_or_init(|| ());
            (Box::new(read(Arc::clone(&signals))), signals)
        }
    }
}
