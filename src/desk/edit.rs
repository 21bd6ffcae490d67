//! Everything that changes a page's games. A refused edit changes nothing.

use anyhow::{Result, ensure};
use serde::Deserialize;

use super::files::Source;
use super::{Papers, Place, seated};
use crate::database::Key;
use crate::game::{Choice, Step};
use crate::{Cell, Colour, Game, Mark, Move, NodeId, Outcome, Position, Record, Rule, SeatedGame};

#[derive(Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Edit {
    Begin(Source),
    /// Moves of analysis, which no opening rule binds.
    Moves(Vec<Cell>),
    Pass,
    /// In play: a person points at a cell, or a seat makes choices. `seats` are the two names.
    Point {
        cell: Cell,
        seats: [String; 2],
    },
    Choose {
        choices: Vec<String>,
        seats: [String; 2],
    },
    /// Back to the last turn that was not the engine's.
    TakeBack {
        engine_seat: Option<usize>,
    },
    /// The seat to act has run out of time.
    Flag,
    Comment(String),
    Label {
        cell: Cell,
        text: String,
    },
    Promote,
    Remove,
    Rule(Rule),
    /// As one more game, so that the others stay.
    SetUp {
        black: Vec<Cell>,
        white: Vec<Cell>,
        to_move: Colour,
    },
}

impl Papers {
    pub(super) fn edit(&mut self, place: &Place, edit: Edit) -> Result<Place> {
        let (index, node, rule) = (place.game, self.node(place)?, self.rule);
        let record = &mut self.collection.records[index];
        let next = match edit {
            Edit::Moves(cells) => {
                let mut game = record.game_at(node, rule)?;
                let before = game.len();
                for cell in cells {
                    game.ensure_open()?;
                    game.ensure_allowed(cell)?;
                    game.play(cell)?;
                }
                extend(record, node, &game, before)?
            }
            Edit::Pass => {
                let game = record.game_at(node, rule)?;
                game.ensure_open()?;
                record.play(node, Move::Pass(game.position().to_move))?
            }
            Edit::Point { cell, seats } => {
                let choice = seated(record, &record.game_at(node, rule)?).choice_at(cell);
                self.choose(index, node, &[choice], &seats)?
            }
            Edit::Choose { choices, seats } => {
                let choices: Result<Vec<_>, _> =
                    choices.iter().map(|words| words.parse()).collect();
                self.choose(index, node, &choices?, &seats)?
            }
            Edit::TakeBack { engine_seat } => self.take_back(index, node, engine_seat)?,
            Edit::Flag => {
                let loser = seated(record, &record.game_at(node, rule)?).acting_colour();
                self.flagged.insert((index, node), loser);
                self.write_result(index)?;
                node
            }
            Edit::Comment(text) => {
                let game = record.game_at(node, rule).ok();
                let game = game.filter(|game| Key::of(game.position()).is_ok());
                match self.database.as_mut().zip(game) {
                    Some((database, game)) => database.set_comment(game.position(), text.trim())?,
                    None => record.set_comment(node, &text),
                }
                return Ok(place.clone());
            }
            Edit::Rule(rule) => {
                record.set_rule(Some(rule));
                return Ok(place.clone());
            }
            Edit::Label { cell, text } => {
                return label(record, node, cell, text.trim()).map(|()| place.clone());
            }
            Edit::Begin(_) => unreachable!("the desk takes that"),
            Edit::Promote => {
                record.promote(node);
                node
            }
            Edit::Remove => {
                record.remove(node);
                record.parent(node).unwrap_or(node)
            }
            Edit::SetUp { black, white, to_move } => {
                let rule = record.rule().unwrap_or(rule);
                let position = Position::set_up(rule, record.size(), [&black, &white], to_move)?;
                let mut set_up = Record::of_game(&Game::set_up(position));
                set_up.set_rows(record.rows());
                self.collection.records.push(set_up);
                return Ok(Place { game: self.collection.records.len() - 1, ..Place::default() });
            }
        };
        Ok(self.place_of(index, next))
    }

    fn choose(
        &mut self,
        index: usize,
        node: NodeId,
        choices: &[Choice],
        seats: &[String; 2],
    ) -> Result<NodeId> {
        ensure!(!self.flagged.contains_key(&(index, node)), "the game was lost on time");
        let record = &mut self.collection.records[index];
        let mut seated = seated(record, &record.game_at(node, self.rule)?);
        let (before, is_opening) = (seated.game().len(), seated.step() != Step::Play);
        for &choice in choices {
            seated.game().ensure_open()?;
            if let (Choice::Place(cell), Step::Play) = (choice, seated.step()) {
                seated.game().ensure_allowed(cell)?;
            }
            seated.choose(choice)?;
        }
        let known = record.children(node).count();
        let end = extend(record, node, seated.game(), before)?;
        if record.children(node).count() > known {
            let added = std::iter::successors(Some(end), |&added| record.parent(added));
            self.played
                .extend(added.take_while(|&added| added != node).map(|added| (index, added)));
        }
        if is_opening {
            record.set_opening(&seated);
        }
        if self.is_own && index == 0 && record.main_line().last() == Some(end) {
            for colour in Colour::BOTH {
                record.set_player(colour, &seats[seated.seat_of(colour)]);
            }
        }
        self.write_result(index)?;
        Ok(end)
    }

    fn take_back(
        &mut self,
        index: usize,
        from: NodeId,
        engine_seat: Option<usize>,
    ) -> Result<NodeId> {
        let record = &mut self.collection.records[index];
        let (mut node, mut state) = (from, seated(record, &record.game_at(from, self.rule)?));
        let mut left = Vec::new();
        while let Some(earlier) = earlier(&state)? {
            if earlier.game().len() < state.game().len() {
                let stone =
                    record.path_to(node).into_iter().rfind(|&on| record.move_at(on).is_some());
                left.extend(stone);
                node = stone.and_then(|stone| record.parent(stone)).unwrap_or(node);
            }
            state = earlier;
            if Some(state.seat()) != engine_seat {
                for stone in left {
                    let is_bare =
                        record.children(stone).next().is_none() && record.comment(stone).is_empty();
                    if is_bare && self.played.contains(&(index, stone)) {
                        record.remove(stone);
                    }
                }
                if state.step() != Step::Play {
                    record.set_opening(&state);
                }
                self.flagged.remove(&(index, from));
                return self.write_result(index).map(|()| node);
            }
        }
        anyhow::bail!("there is nothing to take back")
    }

    fn write_result(&mut self, index: usize) -> Result<()> {
        let record = &mut self.collection.records[index];
        if self.is_own && index == 0 {
            let end = record.main_line().last().unwrap_or(record.root());
            let ending = record.replay(end, self.rule)?.game.ending().map(|ending| ending.winner());
            record.set_result(ending.map(Outcome::of));
            self.flagged
                .get(&(index, end))
                .into_iter()
                .for_each(|&loser| record.set_win_on_time(!loser));
        }
        Ok(())
    }
}

/// Adds the stones of `game` beyond the first `known`.
fn extend(record: &mut Record, node: NodeId, game: &Game, known: usize) -> Result<NodeId> {
    let position = game.position();
    position.stones()[known..].iter().try_fold(node, |node, &(cell, _)| {
        Ok(record
            .play(node, Move::Stone(position.colour_at(cell).expect("it was played"), cell))?)
    })
}

/// Before the last move or choice.
fn earlier(seated: &SeatedGame) -> Result<Option<SeatedGame>> {
    let (mut game, position) = (seated.game().clone(), seated.game().position());
    let Some(opening_rule) = seated.opening_rule() else {
        return Ok(game.undo().map(|_| game.into()));
    };
    let start = SeatedGame::new(opening_rule, position.rule, position.size())?;
    let mut choices = seated.choices().to_vec();
    let opened = start.clone().after(choices.clone())?.game().len();
    choices.extend(game.moves().into_iter().skip(opened).map(Choice::Place));
    Ok(choices.pop().map(|_| start.after(choices)).transpose()?)
}

/// Of the move on that cell if there is one, and otherwise as a mark.
fn label(record: &mut Record, node: NodeId, cell: Cell, text: &str) -> Result<()> {
    let is_on_cell = |&child: &NodeId| record.move_at(child).and_then(Move::cell) == Some(cell);
    let (child, mut marks) = (record.children(node).find(is_on_cell), record.marks(node).to_vec());
    marks.retain(|(marked, _)| *marked != cell);
    marks.extend((child.is_none() && !text.is_empty()).then(|| (cell, Mark::Text(text.into()))));
    record.set_marks(node, marks)?;
    child.into_iter().for_each(|child| record.set_label(child, text));
    Ok(())
}
