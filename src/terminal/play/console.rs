//! Turns a player's words into a session's edits, and its view into sentences.

use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Result, bail, ensure};

use super::action::{Action, HELP};
use super::files::{self, Permission};
use crate::error::worded;
use crate::game::{Cell, Choice, Game};
use crate::session::{Background, Edit, EditStep, Found, Job, Report, Session, Task, View};
use crate::terminal::board::Drawing;
use crate::terminal::open::flag;
use crate::terminal::percent;

pub struct Console {
    /// Undo goes back from the start of one game to the game before, so that a stray `new` loses nothing.
    sessions: Vec<Session>,
    current: usize,
    pub view: View,
    game: Game,
    pub flipped: bool,
    engine: Background,
    /// The job that is running, and the number of the latest.
    job: Option<Job>,
    jobs: u64,
    pub opinion: Option<String>,
    hint: Option<Cell>,
    messages: Vec<String>,
    permission: Permission,
}

impl Console {
    pub fn new(mut session: Session, flipped: bool) -> Result<Console> {
        let view = session.view(flag)?;
        let mut console = Console {
            flipped: flipped || view.board.flipped,
            messages: view.notes.clone(),
            view,
            game: session.game()?,
            sessions: vec![session],
            current: 0,
            engine: Background::start(rand::random())?,
            job: None,
            jobs: 0,
            opinion: None,
            hint: None,
            permission: Permission::default(),
        };
        console.refresh()?;
        Ok(console)
    }

    pub fn session(&mut self) -> &mut Session {
        &mut self.sessions[self.current]
    }

    pub fn is_thinking(&self) -> bool {
        self.job.is_some()
    }

    pub fn drawing(&self, coloured: bool) -> Drawing<'_> {
        let (offers, last) = (self.view.play.offers.clone(), self.view.board.last);
        Drawing {
            hint: self.hint,
            offers,
            last,
            ..Drawing::new(&self.game, self.flipped, coloured)
        }
    }

    /// What happens next, or how the game ended.
    pub fn status(&self) -> String {
        let play = &self.view.play;
        if let Some(ending) = &self.view.ending {
            let verdict = match ending.winner.zip(play.you) {
                Some((winner, you)) if winner == you => " You win.",
                Some(_) => " You lose.",
                None => "",
            };
            return format!("{}.{verdict}", ending.why);
        }
        let (name, words) = (&play.seats[play.acting.index()].name, &play.task_words);
        match (play.task, play.buttons.get(2)) {
            (None, _) => "fivefold is thinking.".to_owned(),
            (Some(Task::Move), _) => format!("{name}: {} to move.", play.acting),
            (Some(Task::Point), _) => format!("{name}: {words}."),
            (Some(Task::Declare), _) => format!("{name}: {words}. Type the number."),
            (_, Some((other, _))) => format!("{name}: {words}. Type black, white or {other}."),
            (_, None) => format!("{name}: {words}. Type black or white."),
        }
    }

    /// What the last line did, and what the engine has done since.
    pub fn messages(&self) -> Vec<String> {
        let capitalised = |message: &String| match message.split_at_checked(1) {
            Some((first, rest)) if !message.starts_with("fivefold") => first.to_uppercase() + rest,
            _ => message.clone(),
        };
        let messages =
            self.messages.iter().cloned().chain(self.view.messages.iter().map(capitalised));
        messages.map(|message| message + ".").collect()
    }

    /// Does what a typed line asks, or leaves a message that says why not. Returns false on `quit`.
    pub fn obey(&mut self, line: &str) -> Result<bool> {
        self.messages.clear();
        self.session().clear_messages();
        let warned_of = self.permission.warned_of.take();
        let done = match line.parse() {
            Ok(Action::Quit) => return Ok(false),
            action => action.and_then(|action| self.act(action, warned_of)),
        };
        if let Err(error) = done {
            self.messages.push(worded(&error, flag));
        }
        self.refresh().map(|()| true)
    }

    fn act(&mut self, action: Action, warned_of: Option<PathBuf>) -> Result<()> {
        let play = &self.view.play;
        match action {
            Action::Edit(Edit::TakeBack) if !play.can_take_back && self.current > 0 => {
                self.switch_to(self.current - 1, "This is the game before; redo leaves it again");
            }
            Action::Edit(Edit::Redo)
                if self.view.redo.is_none() && self.current + 1 < self.sessions.len() =>
            {
                self.switch_to(self.current + 1, "This is the game after");
            }
            Action::Edit(edit) => {
                self.edit(edit.clone())?;
                match edit {
                    Edit::Level(level) => self.messages.push(format!("The level is now {level}")),
                    Edit::TakeBack | Edit::Redo => self.opinion = None,
                    _ => {}
                }
            }
            Action::Swap if play.task == Some(Task::TakeColour) => {
                self.edit(Edit::Choose(Choice::Swap))?
            }
            Action::Swap => self.edit(Edit::ChangeSides)?,
            Action::Hint => {
                ensure!(self.view.ending.is_none(), "the game is over");
                ensure!(play.task.is_some(), "it is fivefold's turn; go makes it move now");
                self.think(Some(Job::Hint { game: self.view.link.clone() }));
            }
            Action::MoveNow => {
                ensure!(self.is_thinking(), "fivefold is not thinking; swap gives it your side");
                self.engine.stop(self.jobs);
            }
            Action::New => {
                let session = Session::new_game(&self.session().rematch())?;
                self.begin(session, "A new game; undo brings the last one back");
            }
            Action::Save(path) => {
                let session = &mut self.sessions[self.current];
                self.messages = files::save(session, path, warned_of, &mut self.permission)?;
            }
            Action::Load(name, choices) => {
                let (mut session, other_games) =
                    files::load(&name, &choices, &self.session().rematch())?;
                let view = session.view(flag)?;
                self.flipped |= view.board.flipped;
                self.begin(session, &format!("Loaded {name}"));
                self.messages.extend(other_games.into_iter().chain(view.notes));
            }
            Action::Flip => self.flipped ^= true,
            Action::Help | Action::Quit => self.messages.push(HELP.to_owned()),
        }
        Ok(())
    }

    fn edit(&mut self, edit: Edit) -> Result<()> {
        let at = self.view.at.clone();
        self.session().apply(EditStep { at, edit })
    }

    fn begin(&mut self, session: Session, message: &str) {
        self.sessions.insert(self.current + 1, session);
        self.switch_to(self.current + 1, message);
    }

    fn switch_to(&mut self, index: usize, message: &str) {
        (self.current, self.opinion, self.permission) = (index, None, Permission::default());
        self.session().clear_messages();
        self.messages.push(message.to_owned());
    }

    /// Takes a new view, and has the engine think about what that asks for.
    fn refresh(&mut self) -> Result<()> {
        let (view, game) = (self.session().view(flag)?, self.session().game()?);
        let is_elsewhere = view.link != self.view.link;
        let keeps_hint =
            !is_elsewhere && view.play.job.is_none() && matches!(self.job, Some(Job::Hint { .. }));
        if view.play.job != self.job && !keeps_hint {
            self.think(view.play.job.clone());
        }
        if is_elsewhere {
            self.hint = None;
        }
        if view.ending.is_some() {
            self.opinion = None;
        }
        (self.view, self.game) = (view, game);
        Ok(())
    }

    fn think(&mut self, job: Option<Job>) {
        self.engine.stop(self.jobs);
        self.jobs += 1;
        if let Some(job) = &job {
            self.engine.begin(self.jobs, job.clone());
        }
        self.job = job;
    }

    /// Takes in what the engine has to say within `wait`, and returns whether there was anything.
    pub fn listen(&mut self, wait: Duration) -> Result<bool> {
        if !self.is_thinking() {
            return Ok(false);
        }
        match self.engine.report(self.jobs, Duration::ZERO, wait) {
            Report::Progress(Some(Found::Lines { lines, depth, .. })) => {
                let (colour, chance) = (self.view.board.to_move, percent(lines[0].chance));
                self.opinion =
                    Some(format!("Eval for {colour}: {} ({chance}), depth {depth}", lines[0].eval));
            }
            Report::Done(Found::Edit { edit }) => {
                self.job = None;
                self.edit(edit)?;
                self.refresh()?;
            }
            Report::Done(Found::Hint { cells, words }) => {
                self.messages.push(format!("Hint: {words}"));
                (self.job, self.hint) = (None, cells.first().copied());
            }
            Report::Error(error) => bail!(error),
            _ => return Ok(false),
        }
        Ok(true)
    }
}
