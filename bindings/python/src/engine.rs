//! `Engine`, its lines, and the analysis of many positions at once.

use std::hash::{BuildHasher, RandomState};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Mutex, TryLockError};
use std::time::{Duration, Instant};

use fivefold::{Error, Level, Limits, RootMoves, Rule, SearchInfo};
use pyo3::prelude::*;
use rayon::prelude::*;

use crate::convert::{self, count_or, refuse};
use crate::interruptible::{in_pool, interruptible};
use crate::position::Position;

const USUAL_TIME: Duration = Duration::from_secs(1);
const USUAL_BATCH_NODES: u64 = 10_000;

/// A `fivefold.Line`.
pub fn line<'py>(py: Python<'py>, line: &SearchInfo, rule: Rule) -> PyResult<Bound<'py, PyAny>> {
    let SearchInfo { score, depth, nodes, time, pv, .. } = line;
    let pv = convert::names(py, pv.iter().copied());
    let fields = (
        pv,
        score.win_chance(rule),
        score.points(),
        score.plies_to_end(),
        depth,
        nodes,
        time.as_secs_f64(),
    );
    convert::result_class(py, "Line")?.call1(fields)
}

type Lines<'py> = Vec<Bound<'py, PyAny>>;

fn lines_of<'py>(
    py: Python<'py>,
    lines: &[SearchInfo],
    position: &Position,
) -> PyResult<Lines<'py>> {
    lines.iter().map(|one| line(py, one, position.game.position().rule())).collect()
}

/// The search, with what it remembers from move to move. One engine serves every rule and size.
///
/// `level` runs from 1 to 10 in steps of 0.25. Below 10, play varies unless a `seed` is given.
/// `memory` is in megabytes. Calls from several threads take turns, so give each thread its own.
#[pyclass(module = "fivefold", frozen)]
pub struct Engine {
    /// With the process that made it.
    running: Mutex<Option<(u32, fivefold::Engine)>>,
    threads: usize,
    level: Level,
    memory: Option<u64>,
    seed: Option<u64>,
}

impl Engine {
    fn fresh(&self) -> (u32, fivefold::Engine) {
        let mut engine = fivefold::Engine::new();
        engine.set_threads(self.threads);
        engine.set_level(self.level);
        self.memory.into_iter().for_each(|bytes| engine.set_memory(bytes));
        (std::process::id(), engine)
    }

    fn with_engine<T: Send>(
        &self,
        py: Python<'_>,
        work: impl FnOnce(&mut fivefold::Engine, &AtomicBool) -> Result<T, Error> + Send,
    ) -> PyResult<T> {
        let outcome = interruptible(py, |stop| {
            let mut running = loop {
                match self.running.try_lock() {
                    Ok(running) => break running,
                    Err(TryLockError::Poisoned(poisoned)) => break poisoned.into_inner(),
                    Err(TryLockError::WouldBlock) if stop.load(Relaxed) => {
                        return Err(Error::Stopped);
                    }
                    Err(TryLockError::WouldBlock) => std::thread::sleep(Duration::from_millis(1)),
                }
            };
            // A fork copies no thread, so the old engine would wait for its helpers for ever.
            std::mem::forget(running.take_if(|(process, _)| *process != std::process::id()));
            work(&mut running.get_or_insert_with(|| self.fresh()).1, stop)
        });
        outcome?.map_err(refuse)
    }

    fn search(
        &self,
        py: Python<'_>,
        position: &Position,
        limits: Limits,
        moves: RootMoves,
    ) -> PyResult<Vec<SearchInfo>> {
        self.with_engine(py, |engine, mut stop| {
            // Forked processes must not draw the same.
            let drawn = || RandomState::new().hash_one((std::process::id(), Instant::now()));
            engine.set_seed(self.seed.unwrap_or_else(drawn));
            engine.analyze(position.game.position(), limits, &moves, &mut stop)
        })
    }
}

#[pymethods]
impl Engine {
    #[new]
    #[pyo3(signature = (*, threads=None, level=None, memory=None, seed=None), text_signature = "(*, threads=1, level=10, memory=350, seed=None)")]
    fn new(
        threads: Option<&Bound<PyAny>>,
        level: Option<&Bound<PyAny>>,
        memory: Option<&Bound<PyAny>>,
        seed: Option<&Bound<PyAny>>,
    ) -> PyResult<Engine> {
        let (threads, level) =
            (count_or("threads", threads, 1)?, level.map_or(Ok(Level::FULL), convert::parsed)?);
        let memory = memory
            .map(|memory| convert::count("memory", memory))
            .transpose()?
            .map(|megabytes| megabytes.saturating_mul(1 << 20));
        let seed = seed.map(|seed| {
            seed.extract().map_err(|_| {
                refuse(format!("seed must be a whole number of 0 or more, not {seed:?}"))
            })
        });
        Ok(Engine { running: Mutex::default(), threads, level, memory, seed: seed.transpose()? })
    }

    /// The best lines, best first, after so many nodes or seconds; with neither, after one second.
    /// On one thread, a limit of nodes gives the same result on every machine.
    #[pyo3(signature = (position, *, nodes=None, time=None, lines=None, exclude=None), text_signature = "($self, position, *, nodes=None, time=None, lines=1, exclude=())")]
    fn analyze<'py>(
        &self,
        py: Python<'py>,
        position: Position,
        nodes: Option<&Bound<PyAny>>,
        time: Option<f64>,
        lines: Option<&Bound<PyAny>>,
        exclude: Option<&Bound<PyAny>>,
    ) -> PyResult<Lines<'py>> {
        let excluded = convert::cells(exclude, position.game.position().size())?;
        let moves =
            RootMoves::best(count_or("lines", lines, 1)?).shortening_wins().excluding(excluded);
        let limits = convert::limits(nodes, time, Limits::time(USUAL_TIME))?;
        lines_of(py, &self.search(py, &position, limits, moves)?, &position)
    }

    /// The move that it would play at its level. The position stays as it is.
    #[pyo3(signature = (position, *, nodes=None, time=None))]
    fn choose(
        &self,
        py: Python<'_>,
        position: Position,
        nodes: Option<&Bound<PyAny>>,
        time: Option<f64>,
    ) -> PyResult<String> {
        let limits = convert::limits(nodes, time, Limits::time(USUAL_TIME))?;
        Ok(self.search(py, &position, limits, RootMoves::best(1))?[0].pv[0].to_string())
    }

    /// Forgets all earlier searches.
    fn new_game(&self, py: Python<'_>) -> PyResult<()> {
        self.with_engine(py, |engine, _| {
            engine.new_game();
            Ok(())
        })
    }
}

/// The best lines of each position, on every core unless `threads` says otherwise. Each is searched
/// afresh, by default for 10,000 nodes, so the order and the number of cores change nothing.
#[pyfunction]
#[pyo3(signature = (positions, *, nodes=None, time=None, lines=None, threads=None), text_signature = "(positions, *, nodes=None, time=None, lines=1, threads=None)")]
pub fn analyze_many<'py>(
    py: Python<'py>,
    positions: &Bound<PyAny>,
    nodes: Option<&Bound<PyAny>>,
    time: Option<f64>,
    lines: Option<&Bound<PyAny>>,
    threads: Option<&Bound<PyAny>>,
) -> PyResult<Vec<Lines<'py>>> {
    let positions: Vec<Position> =
        positions.try_iter()?.map(|position| Ok(position?.extract()?)).collect::<PyResult<_>>()?;
    let ending = |(index, position): (usize, &Position)| Some((index, position.game.ending()?));
    if let Some((index, ending)) = positions.iter().enumerate().find_map(ending) {
        return Err(refuse(format!("position {index}: {}", Error::GameOver(ending))));
    }
    let limits = convert::limits(nodes, time, Limits::nodes(USUAL_BATCH_NODES))?;
    let (moves, threads) = (
        RootMoves::best(count_or("lines", lines, 1)?).shortening_wins(),
        count_or("threads", threads, 0)?,
    );
    let found = interruptible(py, |stop| {
        let search = |engine: &mut fivefold::Engine, (index, position): (usize, &Position)| {
            let position = position.game.position();
            engine.new_game();
            let lines = engine.analyze(position, limits, &moves, &mut { stop });
            let lines = lines
                .and_then(|lines| if stop.load(Relaxed) { Err(Error::Stopped) } else { Ok(lines) });
            lines.map_err(|error| refuse(format!("position {index}: {error}")))
        };
        in_pool(threads, || {
            positions
                .par_iter()
                .enumerate()
                .map_init(fivefold::Engine::new, search)
                .collect::<PyResult<Vec<_>>>()
        })?
    });
    found??.iter().zip(&positions).map(|(lines, position)| lines_of(py, lines, position)).collect()
}
