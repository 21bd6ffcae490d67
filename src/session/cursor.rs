//! Moves the cursor. It names its line by moves, so it stays valid whatever is edited.

use anyhow::Result;

use super::document::Node;
use super::request::{Cursor, Look, Mode};
use super::state::Session;

/// A view lists at most so many nodes beyond the one that is shown, so that it does not grow with the tree.
const AHEAD: usize = 500;

impl Session {
    /// The cursor's line from its root. It is continued along first children, to at least `ahead` nodes
    /// past the one that is shown.
    pub(super) fn line(&mut self, ahead: usize) -> Vec<Node> {
        let end = self.document.nearest(&self.cursor.end).0;
        let mut line = self.document.path_to(end);
        let missing = self.cursor.depth.saturating_add(ahead).saturating_sub(line.len() - 1);
        line.extend(self.document.line_after(end).take(missing));
        line
    }

    /// The cursor's line as a view lists it, and the index in it of the node that is shown.
    pub(super) fn listed_line(&mut self) -> Result<(Vec<Node>, usize)> {
        let shown = self.shown();
        self.document.list_database_moves(shown)?;
        self.cursor.depth = self.document.path_to(shown).len() - 1;
        Ok((self.line(AHEAD), self.cursor.depth))
    }

    pub(super) fn shown(&mut self) -> Node {
        let end = self.document.nearest(&self.cursor.end).0;
        let path = self.document.path_to(end);
        path.get(self.cursor.depth).copied().unwrap_or(end)
    }

    /// Stepping forward again retraces the line that was shown, if `node` is on it.
    pub(super) fn show(&mut self, node: Node) {
        let end = self.document.nearest(&self.cursor.end).0;
        let is_on_line = self.document.path_to(end).contains(&node);
        self.cursor.end = self.document.place_of(if is_on_line { end } else { node });
        self.cursor.depth = self.document.path_to(node).len() - 1;
    }

    /// The cursor, with `is_live` brought up to date.
    pub(super) fn bookmark(&mut self) -> Cursor {
        let is_live = self.cursor.mode == Mode::Play && self.shown() == self.play.live;
        Cursor { is_live, ..self.cursor.clone() }
    }

    /// Goes back to a bookmark, whatever has been edited since.
    pub(super) fn resume(&mut self, bookmark: Cursor) {
        self.cursor = bookmark;
        if self.cursor.is_live {
            self.show(self.play.live);
        }
    }

    /// The game at the node that is shown, for a front end that draws it by itself.
    #[cfg(feature = "tools")]
    pub fn game(&mut self) -> Result<crate::game::Game> {
        let shown = self.shown();
        Ok(self.document.turn(shown)?.replay.game)
    }

    pub fn clear_messages(&mut self) {
        self.messages.clear();
    }

    pub(super) fn look(&mut self, look: Look) -> Result<()> {
        self.clear_messages();
        let shown = self.shown();
        let target = match look {
            Look::At(cursor) => {
                self.cursor = cursor;
                None
            }
            Look::Mode(mode) => {
                self.cursor.mode = mode;
                None
            }
            Look::By(count) if count < 0 => {
                let path = self.document.path_to(shown);
                path.get((path.len() - 1).saturating_sub(count.unsigned_abs() as usize)).copied()
            }
            Look::By(count) => {
                let depth = self.document.path_to(shown).len() - 1;
                let mut line = self.line(count as usize);
                line.truncate((depth + 1).saturating_add(count as usize));
                let mut node = *line.last().expect("a line has its root");
                // A database's moves are found one position at a time.
                for _ in line.len() - 1 - depth..count as usize {
                    self.document.list_database_moves(node)?;
                    let Some(next) = self.document.children(node).next() else { break };
                    node = next;
                }
                Some(node)
            }
            Look::Aside(by) => self.document.parent(shown).and_then(|parent| {
                let siblings = Vec::from_iter(self.document.children(parent));
                let index = siblings.iter().position(|&other| other == shown)? as i64;
                Some(siblings[(index + i64::from(by)).rem_euclid(siblings.len() as i64) as usize])
            }),
            Look::Branch { depth, name } => {
                let parent = self.line(AHEAD).get(depth).copied();
                parent.and_then(|parent| self.document.child_called(parent, &name))
            }
            Look::Game(number) => {
                Some(self.document.root(self.document.collection.index_of(number)?))
            }
        };
        if let Some(node) = target {
            self.show(node);
        }
        Ok(())
    }
}
