//! What the browser board asks of Rust, as JSON. The server and the WebAssembly module both offer
//! just this: a [`Desk`] keeps a page's games and judges them, and a [`Thinker`] searches.
//!
//! A page stores the steps that it has made, and makes them again after a reload. So an `Edit`
//! that was released must always be understood.

mod edit;
mod files;
mod game_text;
#[cfg(test)]
mod tests;
mod thinker;
mod view;

use std::collections::{HashMap, HashSet};

use anyhow::{Context, Result};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use self::edit::Edit;
pub use self::thinker::Thinker;
use crate::database::Database;
use crate::{Collection, Colour, Game, NodeId, Record, Rule, SeatedGame};

/// A place in a tree, told by choices that stay the same when the tree is read again.
#[derive(Clone, Default, Deserialize, Serialize)]
struct Place {
    game: usize,
    /// Which child to take at each node. It may lead on beyond `depth`, and first children follow it.
    path: Vec<usize>,
    depth: usize,
}

#[derive(Deserialize)]
struct Step {
    at: Place,
    edit: Edit,
}

#[derive(Deserialize)]
#[serde(tag = "ask", rename_all = "lowercase")]
enum Request {
    /// Makes the steps, and shows `at`, or else where the last step led.
    View {
        steps: Vec<Step>,
        at: Option<Place>,
    },
    Save {
        at: Place,
        extension: String,
        encoding: Option<String>,
    },
}

/// What one page has open.
#[derive(Default)]
pub struct Desk {
    papers: Option<Papers>,
}

struct Papers {
    collection: Collection,
    database: Option<Database>,
    /// For a record that states none.
    rule: Rule,
    /// The first game was begun on the page, so its players and result are ours to write.
    is_own: bool,
    /// The moves that were made in play, by game. Taking one back removes it.
    played: HashSet<(usize, NodeId)>,
    /// Who ran out of time there.
    flagged: HashMap<(usize, NodeId), Colour>,
}

impl Desk {
    /// The reply has `error` for a refusal, and `lost` if the page must make all its steps again.
    pub fn answer(&mut self, request: &str) -> String {
        let request = serde_json::from_str(request).context("the request is not understood");
        reply(request.and_then(|request| self.obey(request)))
    }

    fn obey(&mut self, request: Request) -> Result<Value> {
        let (steps, at) = match (request, &mut self.papers) {
            (Request::View { steps, at }, _) => (steps, at),
            (Request::Save { at, extension, encoding }, Some(papers)) => {
                return papers.save(&at, &extension, encoding.as_deref());
            }
            (Request::Save { .. }, None) => (Vec::new(), None),
        };
        let mut last = Place::default();
        for Step { at, edit } in steps {
            last = match (edit, &mut self.papers) {
                (Edit::Begin(source), _) => self.papers.insert(source.open()?).first_place(),
                (edit, Some(papers)) => papers.edit(&at, edit)?,
                (_, None) => break,
            };
        }
        match &self.papers {
            Some(papers) => papers.view(&at.unwrap_or(last)),
            None => Ok(json!({ "lost": true })),
        }
    }
}

fn reply(outcome: Result<Value>) -> String {
    outcome.unwrap_or_else(|error| json!({ "error": format!("{error:#}") })).to_string()
}

impl Papers {
    fn record(&self, game: usize) -> Result<&Record> {
        self.collection.records.get(game).with_context(|| format!("there is no game {}", game + 1))
    }

    /// The nodes after the root along `place`, each with its place among its siblings.
    fn line(&self, place: &Place) -> Result<impl Iterator<Item = (usize, NodeId)>> {
        let (record, mut indices) = (self.record(place.game)?, place.path.iter().copied());
        let mut node = record.root();
        Ok(std::iter::from_fn(move || {
            let index = indices.next().unwrap_or(0);
            node = record.children(node).nth(index)?;
            Some((index, node))
        }))
    }

    fn node(&self, place: &Place) -> Result<NodeId> {
        let last = self.line(place)?.take(place.depth).last();
        Ok(last.map_or(self.record(place.game)?.root(), |(_, node)| node))
    }

    fn place_of(&self, game: usize, node: NodeId) -> Place {
        let record = &self.collection.records[game];
        let index = |pair: &[NodeId]| record.children(pair[0]).position(|child| child == pair[1]);
        let path = Vec::from_iter(record.path_to(node).windows(2).map_while(index));
        Place { game, depth: path.len(), path }
    }

    /// A single game is shown at its end, and a tree at its root.
    fn first_place(&self) -> Place {
        let record = &self.collection.records[0];
        let is_one_line = record.main_line().count() >= record.move_count();
        self.place_of(0, if is_one_line { record.end_of_play().0 } else { record.root() })
    }
}

/// With its seats, if the record's opening rule led to it.
fn seated(record: &Record, game: &Game) -> SeatedGame {
    record.seated(game).unwrap_or_else(|| game.clone().into())
}
