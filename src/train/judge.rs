//! The deep search that scores the quiet suite's moves, and the file that keeps its scores.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

use anyhow::{Context, Result, ensure};

use crate::engine::{Engine, Limits, Score};
use crate::eval::Evaluator;
use crate::game::{Cell, Position};
use crate::io::binary::{Format, sealed, take};
use crate::io::draft;
use crate::io::text;
use crate::self_play::SelfPlaySettings;

const FORMAT: Format = Format { magic: *b"5FJUDGED", name: "file of judged moves", newest: 1 };
const MAX_FILE_BYTES: u64 = 1 << 30;

/// A move in a position of a numbered game.
pub struct Question<'a> {
    pub game: u64,
    pub position: &'a Position,
    pub cell: Cell,
}

/// The game's number, the count of stones, and the cell.
type Key = [u8; 12];

pub struct Judge {
    path: PathBuf,
    evaluator: Arc<Evaluator>,
    nodes: u64,
    /// Of the games and of this search. Scores of two searches would not compare.
    signature: u32,
    scores: Mutex<BTreeMap<Key, i16>>,
    idle: Mutex<Vec<Engine>>,
}

impl Judge {
    /// Takes up the scores that are kept beside `games` for so many nodes.
    pub fn beside(
        games: &Path,
        settings: SelfPlaySettings,
        evaluator: &Arc<Evaluator>,
        nodes: u64,
    ) -> Result<Judge> {
        let mut path = games.as_os_str().to_owned();
        path.push(format!(".judged-{nodes}"));
        let mut start = Position::new(settings.rule, settings.size);
        start.play(Cell { x: 2, y: 2 })?;
        let report = Engine::with_evaluator(evaluator).best_line(&start, Limits::nodes(nodes))?;
        let mut signature = crc32fast::Hasher::new();
        signature.update(&settings.to_bytes());
        signature.update(&report.score.0.to_le_bytes());
        report.pv.iter().for_each(|cell| signature.update(&[cell.x, cell.y]));
        let mut judge = Judge {
            path: path.into(),
            evaluator: Arc::clone(evaluator),
            nodes,
            signature: signature.finalize(),
            scores: Mutex::default(),
            idle: Mutex::default(),
        };
        if judge.path.exists() {
            let scores = judge.read().with_context(|| {
                format!("cannot use {}; delete it to start afresh", judge.path.display())
            })?;
            judge.scores = Mutex::new(scores);
        }
        Ok(judge)
    }

    fn read(&self) -> Result<BTreeMap<Key, i16>> {
        let bytes = text::read_bytes(&self.path, MAX_FILE_BYTES)?;
        let (_, mut body) = FORMAT.open_sealed(&bytes)?;
        ensure!(
            u32::from_le_bytes(take(&mut body)?) == self.signature,
            "it was made from other games, or by another search"
        );
        let mut scores = BTreeMap::new();
        while !body.is_empty() {
            scores.insert(take(&mut body)?, i16::from_le_bytes(take(&mut body)?));
        }
        Ok(scores)
    }

    pub fn save(&self) -> Result<()> {
        let mut bytes = FORMAT.header(FORMAT.newest);
        bytes.extend(self.signature.to_le_bytes());
        for (key, score) in &*self.scores.lock().expect("no search holds it") {
            bytes.extend(key.iter().chain(&score.to_le_bytes()));
        }
        draft::replace(&self.path, &sealed(bytes))
    }

    /// The mover's chance of winning after the move.
    pub fn chance(&self, Question { game, position, cell }: Question) -> f64 {
        let mut key = [0; _];
        key[..8].copy_from_slice(&game.to_le_bytes());
        key[8..10].copy_from_slice(&(position.stones().len() as u16).to_le_bytes());
        key[10..].copy_from_slice(&[cell.x, cell.y]);
        let known = self.scores.lock().expect("no search holds it").get(&key).copied();
        let score = known.unwrap_or_else(|| {
            let score = self.search(position, cell);
            self.scores.lock().expect("no search holds it").insert(key, score);
            score
        });
        Score(score.into()).win_chance(position.rule)
    }

    fn search(&self, position: &Position, cell: Cell) -> i16 {
        let idle = self.idle.lock().expect("no search holds it").pop();
        let mut engine = idle.unwrap_or_else(|| Engine::with_evaluator(&self.evaluator));
        let mut after = position.clone();
        after.play(cell).expect("the engine plays on empty cells");
        engine.new_game();
        let reply = engine.search(&after, Limits::nodes(self.nodes), &mut ());
        self.idle.lock().expect("no search holds it").push(engine);
        reply.map_or(0, |reply| -reply.score.0 as i16)
    }
}
