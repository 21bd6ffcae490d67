//! Play: the seats' choices, passes and draws, taking moves back, and the clock.

use anyhow::{Context, Result, bail, ensure};

use super::document::{Decision, Node};
#[cfg(feature = "tools")]
use super::request::NewGame;
use super::state::Session;
use super::turn::Turn;
use crate::game::{Cell, Choice, SeatedGame, Step};

impl Session {
    /// The settings for another game like the one that is being played.
    #[cfg(feature = "tools")]
    pub fn rematch(&self) -> NewGame {
        let (play, record) = (&self.play, self.document.record(self.play.live.game));
        NewGame {
            rule: record.rule().unwrap_or_default(),
            size: record.size(),
            opening_rule: record.opening().map(|&(rule, _)| rule),
            engine_seat: play.seats.engine,
            level: play.seats.level,
            move_millis: play.move_millis,
            clock: play.clock.as_ref().map(|clock| clock.control),
        }
    }

    pub(super) fn is_engines(&self, turn: &Turn) -> bool {
        turn.is_open() && self.play.seats.engine == Some(turn.seat())
    }

    /// The turn at `node`, if a person may act there.
    pub(super) fn persons_turn(&self, node: Node) -> Result<Turn> {
        let turn = self.document.turn(node)?;
        turn.ensure_open()?;
        ensure!(!self.is_engines(&turn), "it is fivefold's turn");
        Ok(turn)
    }

    /// A person's clock does not run before the first stone, so that nobody loses while reading the page.
    pub(super) fn is_on_clock(&self, turn: &Turn) -> bool {
        self.play.clock.is_some()
            && turn.is_open()
            && (turn.replay.count > 0 || self.is_engines(turn))
    }

    /// What each seat had left when play reached `node`, or the last position before it that play did reach.
    pub(super) fn times_at(&self, node: Node) -> Option<[u64; 2]> {
        let at_start = [self.play.clock.as_ref()?.control.millis; 2];
        let mut earlier = std::iter::successors(Some(node), |&on| self.document.parent(on));
        Some(earlier.find_map(|on| self.play.times.get(&on).copied()).unwrap_or(at_start))
    }

    /// Play goes on from `node`, with the clocks as they were there.
    pub(super) fn play_from(&mut self, node: Node) {
        let times = self.times_at(node);
        if let Some((clock, times)) = self.play.clock.as_mut().zip(times)
            && (node != self.play.live || clock.left.contains(&0))
        {
            clock.left = times;
        }
        (self.play.live, self.play.is_draw_offered) = (node, false);
    }

    /// Makes the choices of the seat whose `turn` it is at `from`. No choice at all is a pass.
    pub(super) fn choose(&mut self, from: Node, turn: &Turn, choices: &[Choice]) -> Result<Node> {
        let (mut node, mut seated) = (from, turn.seated.clone());
        if choices.is_empty() {
            ensure!(seated.step() == Step::Play, "nobody may pass during the opening");
            node = self.play_move(node, &seated, None)?;
        }
        for &choice in choices {
            match (choice, seated.step()) {
                (Choice::Place(cell), Step::Play) => seated.game().ensure_allowed(cell)?,
                (Choice::Place(_), Step::MaySwap { .. }) => bail!("first take Black or White"),
                _ => {}
            }
            let before = seated.clone();
            seated.choose(choice)?;
            match choice {
                Choice::Place(cell) | Choice::Keep(cell) => {
                    node = self.play_move(node, &before, Some(cell))?;
                }
                _ => self.document.change_events(node, |events| events.after.push(choice)),
            }
        }

        self.play_from(from);
        let has_ended_turn = self.document.turn(node)?.seat() != turn.seat();
        let earns_increment = has_ended_turn && self.is_on_clock(turn);
        if let Some(clock) = &mut self.play.clock {
            if earns_increment {
                clock.end_turn(turn.seat());
            }
            self.play.times.insert(node, clock.left);
        }
        if node == self.document.main_line_end(0) {
            self.play.main_line_seats = Some(self.play.seats);
        }
        self.play.live = node;
        Ok(node)
    }

    fn play_move(&mut self, parent: Node, seated: &SeatedGame, cell: Option<Cell>) -> Result<Node> {
        let document = &mut self.document;
        let patches = document.reverts.len();
        let node = document.add_move(parent, seated.game(), cell)?;
        let (is_new, choices) = (document.reverts.len() > patches, document.events(parent).after);
        document.change_events(node, |events| {
            events.is_played |= is_new;
            if seated.opening_rule().is_some()
                && events.before.as_deref().unwrap_or(&choices) != choices
            {
                events.before = Some(choices);
            }
        });
        Ok(node)
    }

    pub(super) fn decide(&mut self, node: Node, decision: Decision) {
        self.document.change_events(node, |events| events.decision = Some(decision));
    }

    /// Charges the seat that is to act, and returns whether its time has run out.
    pub(super) fn tick(&mut self, from: u64, to: u64) -> Result<bool> {
        if self.play.on_clock.is_none() {
            let turn = self.document.turn(self.play.live)?;
            self.play.on_clock =
                self.is_on_clock(&turn).then(|| (turn.seat(), turn.seated.acting_colour()));
        }
        let Some(((seat, colour), clock)) = self.play.on_clock.zip(self.play.clock.as_mut()) else {
            return Ok(false);
        };
        clock.charge(seat, from, to);
        if clock.left[seat] > 0 {
            return Ok(false);
        }
        self.play.on_clock = None;
        self.decide(self.play.live, Decision::LostOnTime(colour));
        Ok(true)
    }

    /// The last turn before that at `from` which is not the engine's: its node, and the swaps and offers
    /// that had been made there.
    pub(super) fn earlier_turn(&self, from: Node) -> Option<(Node, Vec<Choice>)> {
        let document = &self.document;
        let (mut node, mut choices) = (from, document.events(from).after);
        let mut is_earlier = document.events(from).decision.is_some();
        while !is_earlier
            || Some(document.turn_after(node, &choices).ok()?.seat()) == self.play.seats.engine
        {
            if choices.pop().is_none() {
                let stone = document
                    .path_to(node)
                    .into_iter()
                    .rfind(|&on| document.move_at(on).is_some())?;
                (node, choices) = (document.parent(stone)?, document.choices_before(stone));
            }
            is_earlier = true;
        }
        Some((node, choices))
    }

    /// Moves that were made in play and have nothing attached are removed. All others stay in the tree,
    /// and so does a position of a database, since other lines may lead to it.
    pub(super) fn take_back(&mut self, from: Node) -> Result<(Node, String)> {
        let (node, choices) = self.earlier_turn(from).context("there is nothing to undo")?;
        let document = &mut self.document;
        let left = document.path_to(from).split_off(document.path_to(node).len());
        let stones = left.iter().filter(|&&on| document.move_at(on).is_some());
        let mut names = Vec::new();
        if let Some(&choice) = document.events(node).after.get(choices.len()) {
            let seated = document.turn_after(node, &choices)?.seated;
            names.push(format!("the choice to {}", seated.in_words(&[choice], "")));
        }
        names.extend(stones.map(|&on| document.describe(on)));
        if names.is_empty() {
            names.push("the end of the game".to_owned());
        }

        document.change_events(from, |events| events.decision = None);
        for &on in left.iter().rev() {
            let record = document.record(on.game);
            let is_bare = document.children(on).next().is_none()
                && document.comment(on).is_empty()
                && document.key(on).is_none()
                && record.label(on.id).is_empty()
                && record.marks(on.id).is_empty();
            if is_bare && document.events(on).is_played {
                document.cut(on)?;
            }
        }
        document.change_events(node, |events| events.after = choices);
        self.play_from(node);
        Ok((node, names.join(" and ")))
    }
}
