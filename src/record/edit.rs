//! Changing a record. A node or a text that is removed stays in its array, where nothing refers to it.

use std::num::NonZeroU32;

use super::tree::{Mark, Markup, Move, Node, NodeId, Outcome, Record, Rows, Span};
use crate::error::Result;
use crate::game::{Cell, Colour, Ending, Game, Rule};

/// A comment up to this length is searched for a paragraph before that is added.
const MAX_SEARCHED_BYTES: usize = 4096;

impl Record {
    /// The rule, set-up stones, moves and result of `game`.
    pub fn of_game(game: &Game) -> Record {
        let (mut start, mut moves) = (game.clone(), Vec::new());
        while let Some(cell) = start.undo() {
            moves.push(Move::Stone(start.position().to_move, cell));
        }
        let start = start.position();
        let mut record = Record { rule: Some(start.rule), ..Record::new(start.size()) };
        record.result = game.ending().map(|ending| Outcome::of(ending.winner()));
        if !start.stones().is_empty() || start.to_move != Colour::Black {
            let markup = record.markup_mut(NodeId::ROOT);
            markup.to_move = Some(start.to_move);
            markup
                .set_up
                .extend(start.stones().iter().map(|&(cell, _)| (cell, start.colour_at(cell))));
        }
        moves.reverse();
        if game.ending() == Some(Ending::Passes) {
            let first = game.position().to_move;
            moves.extend([first, !first].map(Move::Pass));
        }
        moves.into_iter().fold(NodeId::ROOT, |node, played| record.push(node, Some(played)));
        record
    }

    /// States the rule, or with `None` states none.
    pub fn set_rule(&mut self, rule: Option<Rule>) {
        self.is_rule_assumed = false;
        if std::mem::replace(&mut self.rule, rule) != rule {
            self.swap_stones = self.stones_before_swap();
            self.rule_words.clear();
        }
    }

    /// Names the player of `colour`.
    pub fn set_player(&mut self, colour: Colour, name: &str) {
        self.text_origin.admit(name);
        self.players[colour.index()] = name.trim().to_owned();
    }

    /// States the result, or with `None` states none.
    pub fn set_result(&mut self, result: Option<Outcome>) {
        if std::mem::replace(&mut self.result, result) != result {
            self.result_words.clear();
        }
    }

    #[cfg(feature = "session")]
    pub(crate) fn set_win_on_time(&mut self, winner: Colour) {
        self.result = Some(Outcome::Win(winner));
        self.result_words = ["B+T", "W+T"][winner.index()].to_owned();
    }

    /// The child of `node` that makes this move, which is added as the last variation if there is
    /// none. It fails only for a cell off the board.
    pub fn play(&mut self, node: NodeId, played: Move) -> Result<NodeId> {
        played.cell().map_or(Ok(()), |cell| self.size.ensure_contains(cell))?;
        Ok(self.find_or_push(node, played))
    }

    /// Makes the line that leads to `node` the main line.
    pub fn promote(&mut self, node: NodeId) {
        for node in self.path_to(node) {
            let Some(parent) = self.parent(node) else { continue };
            self.remove(node);
            let Node { first_child, last_child, .. } = self.node_mut(parent);
            last_child.get_or_insert(node);
            self.node_mut(node).next_sibling = first_child.replace(node);
        }
    }

    /// Cuts off `node` and all that follows it. The root stays.
    pub fn remove(&mut self, node: NodeId) {
        let Some(parent) = self.parent(node) else { return };
        let kept = Vec::from_iter(self.children(parent).filter(|&child| child != node));
        self.set_children(parent, &kept);
    }

    /// None of `children` may be another node's child at the same time.
    pub(crate) fn set_children(&mut self, parent: NodeId, children: &[NodeId]) {
        let Node { first_child, last_child, .. } = self.node_mut(parent);
        (*first_child, *last_child) = (children.first().copied(), children.last().copied());
        for (index, &child) in children.iter().enumerate() {
            let node = self.node_mut(child);
            (node.parent, node.next_sibling) = (Some(parent), children.get(index + 1).copied());
        }
    }

    /// Replaces the comment. Its ends are trimmed, and its lines end in `\n`.
    pub fn set_comment(&mut self, node: NodeId, comment: &str) {
        self.node_mut(node).comment = self.store_lines(comment.trim());
    }

    /// Replaces the label.
    pub fn set_label(&mut self, node: NodeId, label: &str) {
        self.node_mut(node).label = self.store_lines(label);
    }

    /// Picks the move out, or not.
    pub fn set_highlighted(&mut self, node: NodeId, is_highlighted: bool) {
        self.node_mut(node).is_highlighted = is_highlighted;
    }

    /// Replaces the marks. It fails for a cell off the board.
    pub fn set_marks(&mut self, node: NodeId, marks: Vec<(Cell, Mark)>) -> Result<()> {
        marks.iter().try_for_each(|&(cell, _)| self.size.ensure_contains(cell))?;
        // Marks that were there already are not new text.
        for (cell, mark) in &marks {
            if let Mark::Text(text) = mark
                && !text.is_ascii()
                && !self.marks(node).contains(&(*cell, mark.clone()))
            {
                self.text_origin.admit(text);
            }
        }
        self.markup_mut(node).marks = marks;
        Ok(())
    }

    /// Adds a paragraph, unless the comment has it already. Many paragraphs that are added to one
    /// node in a row take linear time.
    pub(crate) fn add_comment(&mut self, node: NodeId, more: &str) {
        let (old, more) = (self.comment(node), more.trim());
        if old.is_empty() {
            return self.set_comment(node, more);
        }
        let has_it = old.len() <= MAX_SEARCHED_BYTES
            && format!("\n\n{old}\n\n").contains(&format!("\n\n{more}\n\n"));
        if more.is_empty() || has_it {
            return;
        }
        let Span { mut start, len } = self.node(node).comment;
        if (start + len) as usize != self.text.len() {
            let old = start as usize..(start + len) as usize;
            start = self.store("").start;
            self.text.extend_from_within(old);
        }
        let added = self.store_lines(&format!("\n\n{more}"));
        self.node_mut(node).comment = Span { start, len: len + added.len };
    }

    /// The cells keep their names.
    pub(crate) fn set_rows(&mut self, rows: Rows) {
        self.rows = rows;
    }

    pub(crate) fn set_millis(&mut self, node: NodeId, millis: u64) {
        self.node_mut(node).millis = millis.try_into().unwrap_or(u32::MAX);
    }

    /// Puts stones on the board at the root. Without `to_move`, their numbers tell whose turn it is.
    pub(crate) fn set_up_root(&mut self, stones: [&[Cell]; 2], to_move: Option<Colour>) {
        let markup = self.markup_mut(NodeId::ROOT);
        markup.to_move = to_move;
        for (colour, cells) in Colour::BOTH.into_iter().zip(stones) {
            markup.set_up.extend(cells.iter().map(|&cell| (cell, Some(colour))));
        }
    }

    /// Makes the main line stop at `node`. What followed it stays, as variations.
    #[cfg(feature = "session")]
    pub(crate) fn end_main_line_at(&mut self, node: NodeId) {
        let goes_on = self.line_after(node).any(|later| self.move_at(later).is_some());
        let last = if goes_on { self.push(node, None) } else { node };
        self.promote(last);
    }

    pub(super) fn find_or_push(&mut self, node: NodeId, played: Move) -> NodeId {
        let known = self.children(node).find(|&child| self.move_at(child) == Some(played));
        known.unwrap_or_else(|| self.push(node, Some(played)))
    }

    /// Adds a last child, even if another makes the same move.
    pub(super) fn push(&mut self, parent: NodeId, played: Option<Move>) -> NodeId {
        self.nodes.push(Node { parent: Some(parent), played, ..Node::default() });
        let number = u32::try_from(self.nodes.len()).ok().and_then(NonZeroU32::new);
        let child = NodeId(number.expect("fewer than 2^32 nodes"));
        match self.node_mut(parent).last_child.replace(child) {
            Some(elder) => self.node_mut(elder).next_sibling = Some(child),
            None => self.node_mut(parent).first_child = Some(child),
        }
        child
    }

    /// Undoes the `push` of `node`, in constant time. `elder` was its parent's last child before that.
    pub(super) fn remove_newest(&mut self, node: NodeId, elder: Option<NodeId>) {
        let Some(parent) = self.parent(node) else { return };
        self.node_mut(parent).last_child = elder;
        match elder {
            Some(elder) => self.node_mut(elder).next_sibling = None,
            None => self.node_mut(parent).first_child = None,
        }
    }

    /// For the formats in which the sides simply take turns. `None` is a pass.
    pub(super) fn push_in_turn(&mut self, parent: NodeId, cell: Option<Cell>) -> NodeId {
        let colour = self.move_at(parent).map_or(Colour::Black, |before| !before.colour());
        self.push(parent, Some(Move::new(colour, cell)))
    }

    /// Adds a whole line of such moves to the root.
    pub(super) fn push_line(
        &mut self,
        cells: impl IntoIterator<Item = Option<Cell>>,
    ) -> Result<()> {
        let mut node = NodeId::ROOT;
        for (number, cell) in (1..).zip(cells) {
            let fits = cell.map_or(Ok(()), |cell| self.size.ensure_contains(cell));
            fits.map_err(|error| error.at_move(number))?;
            node = self.push_in_turn(node, cell);
        }
        Ok(())
    }

    /// A file may hold a million records, so each gives back the room that it grew into.
    pub(super) fn shrink_to_fit(&mut self) {
        self.nodes.shrink_to_fit();
        self.text.shrink_to_fit();
    }

    pub(super) fn node_mut(&mut self, node: NodeId) -> &mut Node {
        &mut self.nodes[node.index()]
    }

    pub(super) fn markup_mut(&mut self, node: NodeId) -> &mut Markup {
        self.markup.entry(node).or_default()
    }

    pub(super) fn store(&mut self, text: &str) -> Span {
        let start = self.text.len();
        self.text_origin.admit(text);
        self.text.push_str(text);
        let end = u32::try_from(self.text.len()).expect("less than 4 GB of text");
        Span { start: start as u32, len: end - start as u32 }
    }

    pub(super) fn store_lines(&mut self, text: &str) -> Span {
        match text.contains('\r') {
            true => self.store(&text.replace("\r\n", "\n").replace('\r', "\n")),
            false => self.store(text),
        }
    }
}
