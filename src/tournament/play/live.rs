//! `.live.json`, which has the games under way. A thread of its own writes it, so no clock ever waits for it.

use std::collections::BTreeMap;
use std::io::Write;
use std::path::Path;
use std::sync::mpsc::{RecvTimeoutError, channel};
use std::sync::{Mutex, MutexGuard};
use std::time::{Duration, Instant};

use anyhow::Result;
use serde_json::{Value, json};

use super::referee::Match;
use crate::game::{Moves, Size};
use crate::io::draft::Draft;

pub const FILE_NAME: &str = ".live.json";
const INTERVAL: Duration = Duration::from_millis(200);
/// A file that is older than this was left by a runner that was killed.
pub const STALE_AFTER: Duration = Duration::from_secs(5);

#[derive(Default)]
pub struct Live {
    games: Mutex<BTreeMap<u64, Snapshot>>,
}

/// Each pair of values is Black's, then White's.
#[derive(Clone)]
struct Snapshot {
    names: [String; 2],
    moves: Moves,
    evals: [Option<String>; 2],
    used: [Duration; 2],
    left: [Option<i64>; 2],
    taken: Instant,
}

impl Live {
    fn games(&self) -> MutexGuard<'_, BTreeMap<u64, Snapshot>> {
        self.games.lock().expect("a map does not panic")
    }

    pub(super) fn show(&self, game: u64, played: &Match) {
        let seats = [played.black_seat, played.black_seat ^ 1].map(|seat| &played.seats[seat]);
        let moves = played.game.moves();
        let last_eval =
            |colour: usize| played.evals.iter().rev().nth((moves.len() + 1 + colour) % 2)?.clone();
        let snapshot = Snapshot {
            names: seats.map(|seat| seat.entrant.name.clone()),
            evals: [0, 1].map(last_eval),
            used: seats.map(|seat| seat.used),
            left: seats.map(|seat| seat.clock()),
            moves: Moves(moves),
            taken: Instant::now(),
        };
        self.games().insert(game, snapshot);
    }

    pub(super) fn hide(&self, game: u64) {
        self.games().remove(&game);
    }

    /// Keeps the file up to date while `work` runs. If that fails, only the viewer misses it.
    pub fn publish_during<T>(&self, folder: &Path, size: Size, work: impl FnOnce() -> T) -> T {
        let (path, (running, ended)) = (folder.join(FILE_NAME), channel::<()>());
        std::thread::scope(|scope| {
            scope.spawn(move || {
                let _ = self.write(&path, size);
                while ended.recv_timeout(INTERVAL) == Err(RecvTimeoutError::Timeout) {
                    let _ = self.write(&path, size);
                }
                let _ = std::fs::remove_file(path);
            });
            let _running = running;
            work()
        })
    }

    fn write(&self, path: &Path, size: Size) -> Result<()> {
        let game = |(number, Snapshot { names, moves, evals, mut used, mut left, taken })| {
            let (mover, thought) = (moves.0.len() % 2, taken.elapsed());
            used[mover] += thought;
            left[mover] = left[mover].map(|left| left - thought.as_millis() as i64);
            json!({
                "number": number,
                "names": names,
                "width": size.width(),
                "height": size.height(),
                "moves": moves,
                "evals": evals,
                "used": used.map(|used| used.as_millis() as u64),
                "left": left,
            })
        };
        let games = self.games().clone();
        let mut draft = Draft::begin(path)?;
        draft.write_all(games.into_iter().map(game).collect::<Value>().to_string().as_bytes())?;
        draft.finish()
    }
}
