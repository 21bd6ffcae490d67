//! The reader thread, and what it tells a running search without waiting in the queue behind it.

use std::io::{BufRead, stdin};
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::sync::mpsc::{SyncSender, sync_channel};
use std::sync::{Arc, OnceLock};
use std::time::Duration;

use super::command::{Command, Commands};
use super::settings::DEFAULT_TURN;

/// A longer backlog stays in the pipe, which keeps memory flat.
const QUEUE_LENGTH: usize = 1 << 14;
/// After `END`, the moves that have been asked for share this much time.
const TIME_AFTER_END: Duration = Duration::from_millis(100);

pub struct QueuedCommand {
    pub command: Command,
    /// By the brain's clock.
    pub arrived: Duration,
    /// How many commands that start a search have come, this one included.
    pub request: u64,
}

pub struct Signals {
    /// The time since any fixed moment. The brain reads no other clock.
    pub clock: fn() -> Duration,
    /// The numbers of commands, and of requests for a search, that have been read.
    commands: AtomicU64,
    requests: AtomicU64,
    /// Every request up to this one has been followed by an order to move at once.
    stopped_up_to: AtomicU64,
    end_arrived: OnceLock<Duration>,
    is_input_closed: AtomicBool,
    /// Without a reader thread, a command may be waiting at any time.
    has_no_reader: AtomicBool,
}

impl Signals {
    pub fn new(clock: fn() -> Duration) -> Signals {
        Signals {
            clock,
            commands: AtomicU64::new(0),
            requests: AtomicU64::new(0),
            stopped_up_to: AtomicU64::new(0),
            end_arrived: OnceLock::new(),
            is_input_closed: AtomicBool::new(false),
            has_no_reader: AtomicBool::new(false),
        }
    }

    /// Whether anything may have come since the first `handled` commands.
    pub fn has_input_after(&self, handled: u64) -> bool {
        self.commands.load(Relaxed) > handled
            || self.is_input_closed.load(Relaxed)
            || self.has_no_reader.load(Relaxed)
    }

    /// The most time that any search can still get, once `END` has come.
    pub fn time_after_end(&self) -> Option<Duration> {
        self.end_arrived.get().map(|_| TIME_AFTER_END)
    }

    /// Whether the search for `request`, begun at `started`, should stop now.
    pub fn should_stop(&self, request: u64, started: Duration) -> bool {
        if self.stopped_up_to.load(Relaxed) >= request {
            return true;
        }
        if let Some(&end) = self.end_arrived.get() {
            let unanswered = (self.requests.load(Relaxed).saturating_sub(request) + 1) as u32;
            let from = started.max(end);
            return (self.clock)()
                >= from + (end + TIME_AFTER_END).saturating_sub(from) / unanswered;
        }
        self.is_input_closed.load(Relaxed) && (self.clock)() >= started + DEFAULT_TURN
    }

    fn end(&self) {
        self.end_arrived.get_or_init(self.clock);
        self.is_input_closed.store(true, Relaxed);
    }
}

/// The commands of `input` up to `END`, each of which raises its signals as it is read.
pub fn read(input: impl BufRead, signals: Arc<Signals>) -> impl Iterator<Item = QueuedCommand> {
    let (mut commands, mut request) = (Commands::new(input), 0);
    let (mut for_yixin, mut is_opening) = (false, false);
    std::iter::from_fn(move || {
        let Some(command) = commands.next() else {
            signals.is_input_closed.store(true, Relaxed);
            return None;
        };
        if command == Command::End {
            signals.end();
            return None;
        }
        for_yixin |= command.is_from_yixin();
        if command.stops_searches(for_yixin && !is_opening) {
            signals.stopped_up_to.store(request, Relaxed);
        }
        if command.starts_search() {
            (request, is_opening) = (request + 1, command.is_opening_step());
        }
        signals.requests.store(request, Relaxed);
        signals.commands.fetch_add(1, Relaxed);
        Some(QueuedCommand { command, arrived: (signals.clock)(), request })
    })
}

/// Lets another thread end the brain, just as `END` would.
pub struct EndOrder {
    signals: Arc<Signals>,
    /// `None` marks the end of the queue.
    queue: SyncSender<Option<QueuedCommand>>,
}

impl EndOrder {
    pub fn give(&self) {
        self.signals.end();
        // The brain may have ended already.
        let _ = self.queue.send(None);
    }
}

/// Starts reading stdin. If the system grants no thread for that, input is read between searches, and
/// nothing else can end the brain.
pub fn open(signals: &Arc<Signals>) -> (Box<dyn Iterator<Item = QueuedCommand>>, Option<EndOrder>) {
    let (queue, receiver) = sync_channel(QUEUE_LENGTH);
    let (shared, sender) = (Arc::clone(signals), queue.clone());
    let reader = move || {
        let mut items = read(stdin().lock(), shared).map(Some).chain([None]);
        items.try_for_each(|item| sender.send(item)).is_ok()
    };
    match std::thread::Builder::new().spawn(reader) {
        Ok(_) => {
            let end_order = EndOrder { signals: Arc::clone(signals), queue };
            (Box::new(receiver.into_iter().map_while(|item| item)), Some(end_order))
        }
        Err(error) => {
            log::warn!("input cannot be read during a search: {error}");
            signals.has_no_reader.store(true, Relaxed);
            (Box::new(read(stdin().lock(), Arc::clone(signals))), None)
        }
    }
}
