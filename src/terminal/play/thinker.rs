//! The engine on a thread of its own, so that the screen stays alive.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::mpsc::{Receiver, Sender, channel};
use std::time::Duration;

use anyhow::{Context, Result};

use crate::engine::{Engine, Level, Limits, STACK_BYTES, SearchInfo, SearchListener, cores};
use crate::game::{Choice, SeatedGame};

const APPRAISAL_NODES: u64 = 2000;

pub struct Task {
    pub seated: SeatedGame,
    pub level: Level,
    pub time: Duration,
}

pub enum News {
    Progress(SearchInfo),
    Done(Vec<Choice>),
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
        std::thread::Builder::new()
            .stack_size(STACK_BYTES)
            .spawn(move || {
                let mut engine = Engine::new();
                engine.set_threads(cores());
                for (task, Task { seated, level, time }) in queue {
                    engine.set_level(level);
                    engine.set_seed(rand::random());
                    let mut reporter = Reporter { task, news: &sender, hurried: &hurried };
                    if !level.searches() {
                        // Only for the evaluation on the screen.
                        Engine::new().search(
                            seated.game().position(),
                            Limits::nodes(APPRAISAL_NODES),
                            &mut reporter,
                        );
                    }
                    let choices =
                        engine.choose(&seated, Limits::time(time), rand::random(), &mut reporter);
                    reporter
                        .send(News::Done(choices.expect("no task is set in a game that is over")));
                }
            })
            .context("the system refuses a thread for the engine")?;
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
