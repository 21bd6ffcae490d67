//! The game at one node: its stones, who acts, and how it ended. Each line has its own opening choices.

use anyhow::{Result, bail};

use super::document::{Decision, Document, Node};
use crate::game::{Choice, Colour, Game, Rule, SeatedGame, Step};
use crate::record::{Move, Replay};

pub struct Turn {
    pub replay: Replay,
    /// It has no opening rule if the line has left that rule, or has a pass.
    pub seated: SeatedGame,
    /// As far as the line follows the opening rule.
    pub opening: Option<SeatedGame>,
    /// Why a move on the way here cannot be played.
    pub obstacle: Option<String>,
    pub decision: Option<Decision>,
}

impl Turn {
    pub fn game(&self) -> &Game {
        &self.replay.game
    }

    pub fn seat_of(&self, colour: Colour) -> usize {
        self.opening.as_ref().unwrap_or(&self.seated).seat_of(colour)
    }

    /// The seat that acts next.
    pub fn seat(&self) -> usize {
        self.seat_of(self.seated.acting_colour())
    }

    /// `None` while play can go on. Otherwise it is the winner, if there is one, and why.
    pub fn outcome(&self) -> Option<(Option<Colour>, String)> {
        let decided = self.decision.map(|decision| match decision {
            Decision::LostOnTime(loser) => {
                (Some(!loser), format!("{} won: {loser} ran out of time", !loser))
            }
            Decision::DrawAgreed => (None, "A draw, by agreement".to_owned()),
        });
        self.replay.outcome().or(decided)
    }

    pub fn is_open(&self) -> bool {
        self.outcome().is_none() && self.obstacle.is_none()
    }

    pub fn ensure_open(&self) -> Result<()> {
        match &self.obstacle {
            _ if self.outcome().is_some() => bail!("the game is over. Start a new one, or undo"),
            Some(obstacle) => bail!("{obstacle}"),
            None => Ok(()),
        }
    }
}

impl Document {
    pub fn turn(&self, node: Node) -> Result<Turn> {
        self.turn_after(node, &self.events(node).after)
    }

    /// As `turn`, if just these swaps and offers had been made since the stone of `node`.
    pub fn turn_after(&self, node: Node, choices: &[Choice]) -> Result<Turn> {
        let record = self.record(node.game);
        let (replay, obstacle) = match record.replay(node.id, Rule::default()) {
            Ok(replay) => (replay, None),
            Err(error) => {
                (record.play_through(node.id, Rule::default())?.0, Some(error.to_string()))
            }
        };
        let (game, opening) = (&replay.game, self.opening(node, choices));
        let seated = opening.clone().and_then(|opening| {
            let rest = game.moves().split_off(opening.game().len().min(game.moves().len()));
            (rest.is_empty() || opening.step() == Step::Play).then_some(())?;
            opening.after(rest.into_iter().map(Choice::Place)).ok()
        });
        let seated = seated.filter(|seated| seated.game() == game);
        let seated = seated.unwrap_or_else(|| game.clone().into());
        Ok(Turn { replay, seated, opening, obstacle, decision: self.events(node).decision })
    }

    /// The swaps and offers between the stone of `node` and the one before.
    pub fn choices_before(&self, node: Node) -> Vec<Choice> {
        let inherited = || Some(self.events(self.parent(node)?).after);
        self.events(node).before.or_else(inherited).unwrap_or_default()
    }

    fn opening(&self, node: Node, last_choices: &[Choice]) -> Option<SeatedGame> {
        let record = self.record(node.game);
        let rule = record.rule().unwrap_or_default();
        let mut seated = SeatedGame::new(record.opening()?.0, rule, record.size()).ok()?;
        for on in self.path_to(node) {
            let Some(played) = self.move_at(on) else { continue };
            let follows = seated.step() != Step::Play
                && self.choices_before(on).into_iter().all(|choice| seated.choose(choice).is_ok())
                && played.cell().is_some_and(|cell| seated.choose(seated.choice_at(cell)).is_ok());
            if !follows {
                return Some(seated);
            }
        }
        Some(seated.clone().after(last_choices.iter().copied()).unwrap_or(seated))
    }

    /// A record lists its opening's choices once. This hands each to the node that it was made at.
    pub fn spread_opening(&mut self, game: usize) {
        let Some((_, choices)) = self.record(game).opening().cloned() else { return };
        let (mut node, mut since) = (self.root(game), Vec::new());
        for choice in choices {
            let (Choice::Place(cell) | Choice::Keep(cell)) = choice else {
                since.push(choice);
                self.change_events(node, |events| events.after.push(choice));
                continue;
            };
            let is_on_cell = |&on: &Node| self.move_at(on).and_then(Move::cell) == Some(cell);
            // A comment may stand in a node of its own between two moves.
            let next_move = self.line_after(node).find(|&on| self.move_at(on).is_some());
            let Some(next) = next_move.into_iter().chain(self.children(node)).find(is_on_cell)
            else {
                break;
            };
            self.change_events(next, |events| events.before = Some(std::mem::take(&mut since)));
            node = next;
        }
        self.reverts.clear();
    }
}
