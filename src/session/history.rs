//! Undo and redo, and what is unsaved.

use anyhow::{Context, Result};

use super::document::Node;
use super::state::{Change, ChangeKind, Session};

impl Session {
    /// The revision of the last change that is in force.
    pub(super) fn content_revision(&self) -> usize {
        self.history.last().map_or(0, |change| change.revision)
    }

    /// Whether there is work that no file holds.
    pub fn is_unsaved(&self) -> bool {
        self.content_revision() != self.saved || self.set_up.is_some()
    }

    /// Puts what the edit under way has changed into the history. `live` was the live node before it.
    pub(super) fn commit(&mut self, words: String, kind: ChangeKind, shown: [Node; 2], live: Node) {
        let mut patches = std::mem::take(&mut self.document.reverts);
        if patches.is_empty() && kind != ChangeKind::TakeBack {
            return;
        }
        let revision = if patches.is_empty() { self.content_revision() } else { self.revision };
        let is_same_run = |last: &mut Change| {
            matches!(kind, ChangeKind::Typing(_)) && last.kind == kind && last.shown == shown
        };
        if let Some(earlier) = self.history.pop_if(is_same_run) {
            patches.splice(..0, earlier.patches);
        }
        let live = [live, self.play.live];
        self.history.push(Change { patches, words, kind, revision, shown, live });
        self.undone.clear();
    }

    pub(super) fn undo(&mut self) -> Result<()> {
        let mut change = self.history.pop().context("there is nothing to undo")?;
        change.patches = self.document.revert(change.patches);
        self.arrive(format!("undid {}", change.name()), change.shown[0], change.live[0]);
        self.undone.push(change);
        Ok(())
    }

    /// If nothing has been undone, it puts back the moves that were last taken back in play.
    pub(super) fn redo(&mut self) -> Result<()> {
        if let Some(mut change) = self.undone.pop() {
            change.patches = self.document.revert(change.patches);
            self.arrive(format!("redid {}", change.name()), change.shown[1], change.live[1]);
            self.history.push(change);
            return Ok(());
        }
        let taken_back = self.history.pop_if(|change| change.kind == ChangeKind::TakeBack);
        let change = taken_back.context("there is nothing to redo")?;
        self.document.revert(change.patches);
        self.arrive(format!("put back {}", change.words), change.shown[0], change.shown[0]);
        Ok(())
    }

    /// What `redo` would do.
    pub(super) fn next_redo(&self) -> Option<String> {
        let taken_back = self.history.last().filter(|change| change.kind == ChangeKind::TakeBack);
        self.undone.last().map(Change::name).or(taken_back.map(|change| change.words.clone()))
    }

    fn arrive(&mut self, message: String, shown: Node, live: Node) {
        self.messages.push(message);
        self.typists.clear();
        self.play_from(live);
        self.show(shown);
    }
}
