//! Joins the comments that several games have on one move.

use std::collections::{BTreeMap, HashSet};

use crate::record::tree::{NodeId, Record};

/// Nobody reads a longer comment, and a position database has room for one of this length.
pub const MAX_JOINED_BYTES: usize = 32_000;
const BETWEEN_PARAGRAPHS: &str = "\n\n";

/// The comments that are still growing. They are stored in the tree only once, at the end.
#[derive(Default)]
pub struct JoinedComments {
    growing: BTreeMap<NodeId, Joined>,
    left_out: usize,
}

#[derive(Default)]
struct Joined {
    text: String,
    paragraphs: HashSet<Box<str>>,
}

impl Joined {
    fn push(&mut self, comment: &str) {
        if !self.text.is_empty() {
            self.text += BETWEEN_PARAGRAPHS;
        }
        self.text += comment;
        self.paragraphs.extend(comment.split(BETWEEN_PARAGRAPHS).map(Box::from));
    }
}

impl JoinedComments {
    /// The first comment of a node is always kept whole. A later one is added unless all its
    /// paragraphs are there already.
    pub fn add(&mut self, tree: &mut Record, node: NodeId, comment: &str) {
        let first = tree.comment(node);
        if comment.is_empty() || first == comment {
            return;
        } else if first.is_empty() {
            return tree.set_comment(node, comment);
        }
        let joined = self.growing.entry(node).or_default();
        if joined.text.is_empty() {
            joined.push(first);
        }
        if comment.split(BETWEEN_PARAGRAPHS).all(|paragraph| joined.paragraphs.contains(paragraph))
        {
            return;
        }
        if joined.text.len() + BETWEEN_PARAGRAPHS.len() + comment.len() <= MAX_JOINED_BYTES {
            joined.push(comment);
        } else {
            self.left_out += 1;
        }
    }

    /// Stores the comments, and returns how many had no room.
    pub fn finish(self, tree: &mut Record) -> usize {
        self.growing.into_iter().for_each(|(node, joined)| tree.set_comment(node, &joined.text));
        self.left_out
    }
}
