//! The game, the players, and what each action does to them.

use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result, ensure};

use super::action::{Action, HELP};
use super::state::{Stage, State};
use super::thinker::{News, Task, Thinker};
use crate::engine::{Level, SearchInfo};
use crate::game::{Cell, Colour, Game, Rule, Size, format_cells};
use crate::record::{Export, Record};
use crate::terminal::appraisal;
use crate::terminal::board::Drawing;

const HINT_TIME: Duration = Duration::from_secs(1);

pub struct Options {
    pub rule: Rule,
    pub size: Size,
    pub level: Level,
    pub time: Duration,
    /// 0 moves first. `None` for two people.
    pub engine_seat: Option<usize>,
    pub swap2: bool,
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
}

impl Options {
    fn first_state(&self) -> State {
        let stage = if self.swap2 { Stage::Opening } else { Stage::Playing };
        State { game: Game::new(self.rule, self.size), stage, black_seat: 0 }
    }
}

impl Session {
    pub fn new(options: Options) -> Result<Session> {
        let mut session = Session {
            state: options.first_state(),
            options,
            earlier: Vec::new(),
            thinker: Thinker::start()?,
            is_thinking: false,
            opinion: None,
            hint: None,
            messages: Vec::new(),
            replaceable: None,
        };
        session.begin_turn();
        Ok(session)
    }

    fn is_engines(&self, state: &State) -> bool {
        self.options.engine_seat == Some(state.seat()) && state.game.ending().is_none()
    }

    pub fn drawing(&self, coloured: bool) -> Drawing<'_> {
        Drawing {
            hint: self.hint,
            ..Drawing::new(&self.state.game, self.options.flipped, coloured)
        }
    }

    fn name(&self, seat: usize) -> String {
        match self.options.engine_seat {
            Some(engine) if engine == seat => format!("fivefold, level {}", self.options.level),
            Some(_) => "You".to_owned(),
            None => format!("Player {}", seat + 1),
        }
    }

    /// Black's, then White's; in Swap2 nobody has a colour at first.
    pub fn names(&self) -> [String; 2] {
        let playing = self.state.stage == Stage::Playing;
        [0, 1].map(|colour| {
            if playing {
                self.name(self.state.black_seat ^ colour)
            } else {
                "not chosen yet".to_owned()
            }
        })
    }

    /// What happens next, or how the game ended.
    pub fn status(&self) -> String {
        let (name, colour) = (self.name(self.state.seat()), self.state.game.position().to_move);
        match (self.state.game.ending(), self.state.stage) {
            (Some(ending), _) => format!("{ending}."),
            _ if self.is_engines(&self.state) => "fivefold is thinking.".to_owned(),
            (_, Stage::Playing) => format!("{name}: {colour} to move."),
            (_, Stage::Opening) => format!("{name}: place three stones; next is {colour}'s."),
            (_, Stage::Adding) => format!("{name}: add two stones; next is {colour}'s."),
            (_, Stage::FirstChoice) => {
                format!("{name}: type black or white to take it, or two to add two stones.")
            }
            (_, Stage::SecondChoice) => format!("{name}: type black or white to take it."),
        }
    }

    pub fn opinion(&self) -> Option<String> {
        let (colour, SearchInfo { depth, score, .. }) =
            self.opinion.as_ref().filter(|_| self.state.game.ending().is_none())?;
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
            matches!(action, Action::Play(_) | Action::Choose(_) | Action::AddTwo | Action::Hint);
        ensure!(
            !is_turn || !self.is_engines(&self.state),
            "it is fivefold's turn; go makes it move now"
        );
        match action {
            Action::Play(cell) => self.advance(|state| state.play(cell))?,
            Action::Choose(colour) => self.advance(|state| state.choose(Some(colour)))?,
            Action::AddTwo => self.advance(|state| state.choose(None))?,
            Action::Undo => {
                let last = self.earlier.iter().rposition(|state| !self.is_engines(state));
                let last = last.context("there is nothing to undo")?;
                self.state = self.earlier.split_off(last).swap_remove(0);
                self.opinion = None;
                self.begin_turn();
            }
            Action::Hint => {
                ensure!(self.state.game.ending().is_none(), "the game is over");
                self.think(Level::FULL, HINT_TIME);
            }
            Action::MoveNow => {
                ensure!(self.is_thinking, "fivefold is not thinking; swap gives it your side");
                self.thinker.hurry();
            }
            Action::New => {
                self.messages.push("A new game; undo brings the last one back.".to_owned());
                self.restart(Vec::new(), self.options.first_state());
            }
            Action::SwapSides => {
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
            Action::Load(path) => self.load(&path)?,
            Action::Flip => self.options.flipped ^= true,
            Action::Help | Action::Quit => self.messages.push(HELP.to_owned()),
        }
        Ok(())
    }

    fn advance(&mut self, step: impl FnOnce(&mut State) -> Result<()>) -> Result<()> {
        let mut next = self.state.clone();
        step(&mut next)?;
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
        let position = self.state.game.position();
        (self.options.rule, self.options.size) = (position.rule, position.size());
        self.thinker.abandon();
        (self.is_thinking, self.hint) = (false, None);
        if self.is_engines(&self.state) {
            self.think(self.options.level, self.options.time);
        }
    }

    fn think(&mut self, level: Level, time: Duration) {
        let position = self.state.game.position().clone();
        let opens = self.is_engines(&self.state)
            && position.stones().is_empty()
            && self.state.stage == Stage::Opening;
        self.thinker.begin(Task { position, level, time, opens });
        self.is_thinking = true;
    }

    /// Takes in what the engine has to say within `wait`, and returns whether there was anything.
    pub fn listen(&mut self, wait: Duration) -> Result<bool> {
        let colour = self.state.game.position().to_move;
        match self.thinker.news(wait) {
            None => return Ok(false),
            Some(News::Progress(report)) => self.opinion = Some((colour, report)),
            Some(News::Opening(cells)) => {
                self.messages.push(format!("fivefold opens with {}.", format_cells(&cells, " ")));
                self.advance(|state| cells.iter().try_for_each(|&cell| state.play(cell)))?;
            }
            Some(News::Done(report)) => {
                let (cell, preferred) =
                    (report.pv[0], if report.score.0 < 0 { !colour } else { colour });
                self.is_thinking = false;
                if report.depth > 0 {
                    self.opinion = Some((colour, report));
                }
                match (self.is_engines(&self.state), self.state.is_choosing()) {
                    (true, true) => {
                        self.messages.push(format!("fivefold takes {preferred}."));
                        self.advance(|state| state.choose(Some(preferred)))?;
                    }
                    (true, false) => {
                        self.messages.push(format!("fivefold plays {cell}."));
                        self.advance(|state| state.play(cell))?;
                    }
                    (false, true) => self.messages.push(format!("Hint: take {preferred}.")),
                    (false, false) => {
                        self.messages.push(format!("Hint: {cell}."));
                        self.hint = Some(cell);
                    }
                }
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
        let (game, names) = (&self.state.game, self.names());
        let record = Export {
            number: 1,
            rule: self.options.rule,
            size: self.options.size,
            names: [&names[0], &names[1]],
            moves: &game.moves(),
            times: &[],
            winner: game.ending().and_then(|ending| ending.winner()),
            reason: game.ending().map(|ending| ending.name()),
        };
        let is_psq =
            path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("psq"));
        std::fs::write(&path, if is_psq { record.psq() } else { record.sgf() })
            .with_context(|| format!("cannot write {}", path.display()))?;
        self.messages.push(format!("Saved {}.", path.display()));
        Ok(())
    }

    /// The engine takes the side that is not to move, so nothing is played unasked.
    fn load(&mut self, path: &Path) -> Result<()> {
        let is_short = path.extension().is_none() && !path.exists();
        let path = if is_short { &path.with_extension("sgf") } else { path };
        let replay = Record::read(path)?.judge(self.options.rule, self.options.size, None)?;
        ensure!(replay.is_from_empty_board(), "only a game from the empty board can be loaded");
        let (rule, size) = (replay.start.rule, replay.start.size());
        let state = |count| {
            let game = Game::from_moves(rule, size, &replay.moves[..count])?;
            Ok(State { game, stage: Stage::Playing, black_seat: 0 })
        };
        let earlier = (0..replay.moves.len()).map(state).collect::<Result<_>>()?;
        let last = state(replay.moves.len())?;
        self.options.engine_seat = self.options.engine_seat.map(|_| last.seat() ^ 1);
        self.messages.push(format!("Loaded {}.", path.display()));
        self.messages.extend(
            replay
                .notes
                .iter()
                .chain(replay.ruling.iter().map(|(_, why)| why))
                .map(|note| format!("{note}.")),
        );
        self.restart(earlier, last);
        Ok(())
    }
}
