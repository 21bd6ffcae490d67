//! The game, the players, and what each action does to them.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result, ensure};

use super::action::{Action, HELP};
use super::files::{self, Scoresheet};
use super::state::State;
use super::thinker::{News, Task, Thinker};
use crate::engine::{Level, SearchInfo};
use crate::game::{Cell, Choice, Colour, Game, OpeningRule, Rule, SeatedGame, Size};
use crate::record::Rows;
use crate::terminal::appraisal;
use crate::terminal::board::Drawing;
use crate::terminal::open::Choices;

const HINT_TIME: Duration = Duration::from_secs(1);

pub struct Options {
    pub rule: Rule,
    pub size: Size,
    pub level: Level,
    pub time: Duration,
    /// 0 moves first. `None` for two people.
    pub engine_seat: Option<usize>,
    pub opening_rule: Option<OpeningRule>,
    pub flipped: bool,
}

pub struct Session {
    pub options: Options,
    pub state: State,
    /// Every state before this one.
    earlier: Vec<State>,
    thinker: Thinker,
    pub is_thinking: bool,
    /// The engine's latest line, and the side that its score is for.
    opinion: Option<(Colour, SearchInfo)>,
    hint: Option<Cell>,
    pub messages: Vec<String>,
    /// A file that may be replaced: one that this game was saved to, or was just warned of.
    replaceable: Option<PathBuf>,
    /// The game as it was last saved or loaded.
    saved: Option<SeatedGame>,
}

impl Options {
    fn first_state(&self) -> Result<State> {
        let seated = match self.opening_rule {
            Some(opening_rule) => SeatedGame::new(opening_rule, self.rule, self.size)?,
            None => Game::new(self.rule, self.size).into(),
        };
        Ok(State { seated, source: None })
    }
}

impl Session {
    pub fn new(options: Options) -> Result<Session> {
        let mut session = Session {
            state: options.first_state()?,
            options,
            earlier: Vec::new(),
            thinker: Thinker::start()?,
            is_thinking: false,
            opinion: None,
            hint: None,
            messages: Vec::new(),
            replaceable: None,
            saved: None,
        };
        session.begin_turn();
        Ok(session)
    }

    fn is_engines(&self, state: &State) -> bool {
        self.options.engine_seat == Some(state.seated.seat()) && state.game().ending().is_none()
    }

    pub fn drawing(&self, coloured: bool) -> Drawing<'_> {
        Drawing {
            hint: self.hint,
            offers: self.state.seated.open_offers(),
            ..Drawing::new(self.state.game(), self.options.flipped, coloured)
        }
    }

    fn name(&self, seat: usize) -> String {
        match self.options.engine_seat {
            Some(engine) if engine == seat => format!("fivefold, level {}", self.options.level),
            Some(_) => "You".to_owned(),
            None => format!("Player {}", seat + 1),
        }
    }

    /// Black's, then White's, as they stand.
    pub fn names(&self) -> [String; 2] {
        Colour::BOTH.map(|colour| self.name(self.state.seated.seat_of(colour)))
    }

    /// What happens next, or how the game ended.
    pub fn status(&self) -> String {
        match self.state.game().ending_in_words() {
            Some(ending) => format!("{ending}."),
            None if self.is_engines(&self.state) => "fivefold is thinking.".to_owned(),
            None => format!("{}: {}", self.name(self.state.seated.seat()), self.state.prompt()),
        }
    }

    pub fn opinion(&self) -> Option<String> {
        let (colour, SearchInfo { depth, score, .. }) =
            self.opinion.as_ref().filter(|_| self.state.game().ending().is_none())?;
        Some(format!("Eval for {colour}: {}, depth {depth}", appraisal(*score, self.options.rule)))
    }

    /// Does what a typed line asks, or leaves a message that says why not. False on `quit`.
    pub fn obey(&mut self, line: &str) -> bool {
        self.messages.clear();
        let done = match line.parse() {
            Ok(Action::Quit) => return false,
            action => action.and_then(|action| self.act(action)),
        };
        self.messages.extend(done.err().map(|error| format!("{error:#}.")));
        true
    }

    fn act(&mut self, action: Action) -> Result<()> {
        let is_turn =
            matches!(action, Action::Point(_) | Action::Take(_) | Action::Choose(_) | Action::Hint);
        ensure!(
            !is_turn || !self.is_engines(&self.state),
            "it is fivefold's turn; go makes it move now"
        );
        match action {
            Action::Point(cell) => self.advance(&[self.state.seated.choice_at(cell)])?,
            Action::Take(colour) => self.advance(&[self.state.taking(colour)])?,
            Action::Choose(choice) => self.advance(&[choice])?,
            Action::Swap if self.state.is_choosing() => self.act(Action::Choose(Choice::Swap))?,
            Action::Undo => {
                let last = self.earlier.iter().rposition(|state| !self.is_engines(state));
                let last = last.context("there is nothing to undo")?;
                self.state = self.earlier.split_off(last).swap_remove(0);
                self.opinion = None;
                self.begin_turn();
            }
            Action::Hint => {
                ensure!(self.state.game().ending().is_none(), "the game is over");
                self.think(Level::FULL, HINT_TIME);
            }
            Action::MoveNow => {
                ensure!(self.is_thinking, "fivefold is not thinking; swap gives it your side");
                self.thinker.hurry();
            }
            Action::New => {
                self.messages.push("A new game; undo brings the last one back.".to_owned());
                self.restart(Vec::new(), self.options.first_state()?);
            }
            Action::Swap | Action::SwapSides => {
                self.options.engine_seat =
                    Some(self.options.engine_seat.context("both sides are yours")? ^ 1);
                self.begin_turn();
            }
            Action::Level(level) => {
                self.options.level = level;
                self.messages.push(format!("The level is now {level}."));
                self.begin_turn();
            }
            Action::Save(path) => self.save(path)?,
            Action::Load(name, choices) => self.load(&name, &choices)?,
            Action::Flip => self.options.flipped ^= true,
            Action::Help | Action::Quit => self.messages.push(HELP.to_owned()),
        }
        Ok(())
    }

    fn advance(&mut self, choices: &[Choice]) -> Result<()> {
        let mut next = self.state.clone();
        choices.iter().try_for_each(|&choice| next.choose(choice))?;
        self.earlier.push(std::mem::replace(&mut self.state, next));
        self.begin_turn();
        Ok(())
    }

    /// The old game stays within reach of undo, so that a stray click loses nothing.
    fn restart(&mut self, earlier: Vec<State>, state: State) {
        self.earlier.push(std::mem::replace(&mut self.state, state));
        self.earlier.extend(earlier);
        (self.opinion, self.replaceable) = (None, None);
        self.begin_turn();
    }

    fn begin_turn(&mut self) {
        let position = self.state.game().position();
        (self.options.rule, self.options.size) = (position.rule, position.size());
        let is_unsaved =
            self.state.game().len() > 0 && self.saved.as_ref() != Some(&self.state.seated);
        files::set_unsaved(is_unsaved.then(|| self.scoresheet()));
        self.thinker.abandon();
        (self.is_thinking, self.hint) = (false, None);
        if self.is_engines(&self.state) {
            self.think(self.options.level, self.options.time);
        }
    }

    fn think(&mut self, level: Level, time: Duration) {
        self.thinker.begin(Task { seated: self.state.seated.clone(), level, time });
        self.is_thinking = true;
    }

    /// Takes in what the engine has to say within `wait`, and returns whether there was anything.
    pub fn listen(&mut self, wait: Duration) -> Result<bool> {
        let colour = self.state.game().position().to_move;
        match self.thinker.news(wait) {
            None => return Ok(false),
            Some(News::Progress(report)) => self.opinion = Some((colour, report)),
            Some(News::Done(choices)) if self.is_engines(&self.state) => {
                self.messages
                    .push(format!("fivefold {}.", self.state.seated.in_words(&choices, "s")));
                self.advance(&choices)?;
            }
            Some(News::Done(choices)) => {
                self.messages.push(format!(
                    "Hint: {}.",
                    self.state.seated.in_words(&choices, "").trim_start_matches("play ")
                ));
                (self.is_thinking, self.hint) = (false, choices.into_iter().find_map(Choice::cell));
            }
        }
        Ok(true)
    }

    fn save(&mut self, mut path: PathBuf) -> Result<()> {
        if path.extension().is_none() {
            path.set_extension("sgf");
        }
        let is_new = self.replaceable.replace(path.clone()).as_ref() != Some(&path);
        ensure!(!is_new || !path.exists(), "{} exists: save again to replace it", path.display());
        let notes = self.scoresheet().save(&path)?;
        self.messages.push(format!("Saved {}.", path.display()));
        self.messages.extend(notes.iter().map(|note| format!("Note: {note}.")));
        self.mark_saved();
        Ok(())
    }

    fn scoresheet(&self) -> Scoresheet {
        let State { seated, source } = self.state.clone();
        let seats = Colour::BOTH.map(|colour| seated.seat_of(colour));
        let players = seats.map(|seat| (self.name(seat), self.options.engine_seat != Some(seat)));
        Scoresheet { seated, source, players }
    }

    fn mark_saved(&mut self) {
        self.saved = Some(self.state.seated.clone());
        files::set_unsaved(None);
    }

    /// The engine takes the side that is not to move, so nothing is played unasked.
    fn load(&mut self, name: &str, choices: &Choices) -> Result<()> {
        let (mut game, source, notes) =
            files::load(name, choices, self.options.rule, self.options.size)?;
        self.options.flipped |= source.record().rows() == Rows::Bottom;
        let source = Arc::new(source);
        let state = |game: &Game| State {
            seated: source.record().seated(game).unwrap_or_else(|| game.clone().into()),
            source: Some(Arc::clone(&source)),
        };
        let last = state(&game);
        let mut earlier = Vec::from_iter(std::iter::from_fn(|| game.undo().map(|_| state(&game))));
        earlier.reverse();
        self.options.engine_seat = self.options.engine_seat.map(|_| last.seated.seat() ^ 1);
        self.messages.push(format!("Loaded {name}."));
        self.messages.extend(notes.iter().map(|note| format!("{note}.")));
        self.restart(earlier, last);
        self.mark_saved();
        Ok(())
    }
}
