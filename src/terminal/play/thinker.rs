//! The engine on a thread of its own, so that the screen stays alive.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::mpsc::{Receiver, Sender, channel};
use std::time::Duration;

use anyhow::Result;

use crate::engine::{
    Engine, Level, Limits, RootMoves, STACK_BYTES, SearchInfo, SearchListener, cores,
};
use crate::game::{Cell, Position};

const APPRAISAL_NODES: u64 = 2000;

pub struct Task {
    pub position: Position,
    pub level: Level,
    pub time: Duration,
    /// Find three balanced stones for Swap2, in place of a move.
    pub opens: bool,
}

pub enum News {
    Progress(SearchInfo),
    Done(SearchInfo),
    Opening(Vec<Cell>),
}

/// Tasks are numbered, so that news of an abandoned one is never taken for the latest's.
pub struct Thinker {
    tasks: Sender<(u64, Task)>,
    news: Receiver<(u64, News)>,
    latest: u64,
    /// Every task up to this one should end now.
    hurried: Arc<AtomicU64>,
}

struct Reporter<'a> {
    task: u64,
    news: &'a Sender<(u64, News)>,
    hurried: &'a AtomicU64,
}

impl Reporter<'_> {
    fn send(&self, news: News) {
        // Nobody listens once the program is ending.
        let _ = self.news.send((self.task, news));
    }
}

impl SearchListener for Reporter<'_> {
    fn progress(&mut self, lines: &[SearchInfo]) {
        self.send(News::Progress(lines[0].clone()));
    }

    fn should_stop(&mut self) -> bool {
        self.hurried.load(Relaxed) >= self.task
    }
}

impl Thinker {
    pub fn start() -> Result<Thinker> {
        let ((tasks, queue), (sender, news)) = (channel(), channel());
        let thinker = Thinker { tasks, news, latest: 0, hurried: Arc::default() };
        let hurried = Arc::clone(&thinker.hurried);
        std::thread::Builder::new().stack_size(STACK_BYTES).spawn(move || {
            let mut engine = Engine::new();
            engine.set_threads(cores());
            for (task, Task { position, level, time, opens }) in queue {
                engine.set_level(level);
                let mut reporter = Reporter { task, news: &sender, hurried: &hurried };
                let limits = Limits::time(time);
                if !level.searches() && !opens {
                    // Only for the evaluation on the screen.
                    Engine::new().search(&position, Limits::nodes(APPRAISAL_NODES), &mut reporter);
                }
                let news = if opens {
                    Some(News::Opening(engine.balanced_opening(
                        position.rule,
                        position.size(),
                        rand::random(),
                        limits,
                        &mut reporter,
                    )))
                } else {
                    engine
                        .search_or_fall_back(
                            &position,
                            limits,
                            &RootMoves::BEST_MOVE,
                            &mut reporter,
                        )
                        .map(News::Done)
                };
                news.into_iter().for_each(|news| reporter.send(news));
            }
        })?;
        Ok(thinker)
    }

    pub fn begin(&mut self, task: Task) {
        self.abandon();
        self.tasks.send((self.latest, task)).expect("the engine's thread outlives its queue");
    }

    pub fn hurry(&self) {
        self.hurried.store(self.latest, Relaxed);
    }

    pub fn abandon(&mut self) {
        self.hurry();
        self.latest += 1;
    }

    pub fn news(&self, wait: Duration) -> Option<News> {
        let mut all = std::iter::from_fn(|| self.news.recv_timeout(wait).ok());
        all.find(|&(task, _)| task == self.latest).map(|(_, news)| news)
    }
}
