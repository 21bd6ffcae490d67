//! `.live.json`: the games under way. A thread of its own writes it, so no clock ever waits for it.

use std::collections::BTreeMap;
use std::io::Write;
use std::path::Path;
use std::sync::mpsc::{Receiver, RecvTimeoutError};
use std::sync::{Mutex, MutexGuard};
use std::time::{Duration, Instant};

use anyhow::Result;
use serde_json::{Value, json};

use super::entry::Terms;
use super::referee::Match;
use crate::game::Moves;
use crate::io::draft::Draft;

pub const FILE_NAME: &str = ".live.json";
const INTERVAL: Duration = Duration::from_millis(200);
/// A file that is older was left by a runner that was killed.
pub const STALE_AFTER: Duration = Duration::from_secs(5);

#[derive(Default)]
pub struct Live {
    games: Mutex<BTreeMap<u64, Snapshot>>,
}

/// Each pair is Black's, then White's.
#[derive(Clone)]
struct Snapshot {
    players: [usize; 2],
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

    /// `players` are by seat.
    pub fn show(&self, game: u64, players: [usize; 2], played: &Match) {
        let (seats, moves) = ([played.black_seat, played.black_seat ^ 1], played.game.moves());
        let last_eval =
            |colour: usize| played.evals.iter().rev().nth((moves.len() + 1 + colour) % 2)?.clone();
        let snapshot = Snapshot {
            players: seats.map(|seat| players[seat]),
            evals: [0, 1].map(last_eval),
            used: seats.map(|seat| played.seats[seat].used),
            left: seats.map(|seat| played.seats[seat].clock()),
            moves: Moves(moves),
            taken: Instant::now(),
        };
        self.games().insert(game, snapshot);
    }

    pub fn hide(&self, game: u64) {
        self.games().remove(&game);
    }

    /// Until the sender of `ended` is dropped. A failure costs only the viewer.
    pub fn publish(&self, folder: &Path, terms: &Terms, ended: &Receiver<()>) {
        let path = folder.join(FILE_NAME);
        while ended.recv_timeout(INTERVAL) == Err(RecvTimeoutError::Timeout) {
            let _ = self.write(&path, terms);
        }
        let _ = std::fs::remove_file(path);
    }

    fn write(&self, path: &Path, terms: &Terms) -> Result<()> {
        let game = |(number, Snapshot { players, moves, evals, mut used, mut left, taken })| {
            let (mover, thought) = (moves.0.len() % 2, taken.elapsed());
            used[mover] += thought;
            left[mover] = left[mover].map(|left| left - thought.as_millis() as i64);
            json!({
                "number": number,
                "names": players.map(|player| &terms.engines[player]),
                "width": terms.size.width(),
                "height": terms.size.height(),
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
