//! Writes a record as one SGF tree. Points are those of its picture, as every other program reads them.

use std::collections::HashSet;

use super::syntax::{DECODINGS, MARKS, push_escaped, push_property};
use crate::game::{Cell, Colour};
use crate::record::encoding::TextOrigin;
use crate::record::tree::{Mark, Move, NodeId, Outcome, Record, Rows, Visit};

const COLOURS: [&str; 2] = ["B", "W"];

pub fn write(record: &Record) -> String {
    write_with(record, TextOrigin::OWN)
}

/// As `write`, but it also says where the record's text came from.
pub fn write_snapshot(record: &Record) -> String {
    write_with(record, record.text_origin)
}

fn write_with(record: &Record, origin: TextOrigin) -> String {
    let mut writer = Writer {
        record,
        origin,
        sgf: String::new(),
        open_property: "",
        labelled: HashSet::new(),
        unplaced: HashSet::new(),
    };
    let is_variation = |node: NodeId| {
        record
            .parent(node)
            .map(|parent| record.node(parent))
            .is_none_or(|parent| parent.first_child != parent.last_child)
    };
    for visit in record.walk() {
        match visit {
            Visit::Enter(node) => {
                writer.sgf.push_str(if is_variation(node) { "(;" } else { ";" });
                writer.node(node);
            }
            Visit::Leave(node) if is_variation(node) => writer.sgf.push_str(")\n"),
            Visit::Leave(_) => {}
        }
    }
    writer.sgf
}

struct Writer<'a> {
    record: &'a Record,
    origin: TextOrigin,
    sgf: String,
    /// The property that was written last. Another point of the same property needs no name.
    open_property: &'static str,
    /// The cells of the current node's following moves.
    labelled: HashSet<Cell>,
    /// Moves whose label `LB` cannot hold: passes, and those that repeat a sibling.
    unplaced: HashSet<NodeId>,
}

impl Writer<'_> {
    fn node(&mut self, id: NodeId) {
        let (record, node) = (self.record, self.record.node(id));
        self.open_property = "";
        match node.played {
            _ if id == NodeId::ROOT => self.header(),
            Some(Move::Stone(colour, cell)) => self.point(COLOURS[colour.index()], cell, None),
            Some(Move::Pass(colour)) => self.property(COLOURS[colour.index()], ""),
            None => {}
        }
        for (name, wanted) in
            [("AE", None), ("AB", Some(Colour::Black)), ("AW", Some(Colour::White))]
        {
            let stones = record.set_up(id).iter().filter(|stone| stone.1 == wanted);
            stones.for_each(|&(cell, _)| self.point(name, cell, None));
        }
        if let Some(colour) = record.markup.get(&id).and_then(|markup| markup.to_move) {
            self.property("PL", COLOURS[colour.index()]);
        }
        self.labels_and_marks(id);
        let has_own_label = node.label.len > 0 && (id == NodeId::ROOT || self.unplaced.remove(&id));
        self.optional("ML", if has_own_label { record.label(id) } else { "" });
        self.optional("HO", if node.is_highlighted { "1" } else { "" });
        if node.millis > 0 {
            self.property("MS", &node.millis.to_string());
        }
        self.sgf.push_str(record.text_of(node.properties));
        self.optional("C", record.comment(id));
        if id == NodeId::ROOT {
            self.sgf.push('\n');
        }
    }

    fn header(&mut self) {
        let record = self.record;
        let (width, height) = (record.size.width(), record.size.height());
        self.sgf.push_str("FF[4]GM[4]CA[UTF-8]");
        match (record.rule, record.rule_words.as_str()) {
            (Some(rule), "") => self.property("RU", &rule.number().to_string()),
            (_, words) => self.optional("RU", words),
        }
        self.property(
            "SZ",
            &if width == height { width.to_string() } else { format!("{width}:{height}") },
        );
        self.optional("RW", if record.rows == Rows::Bottom { "bottom" } else { "" });
        self.optional("ON", &record.opening_in_words().unwrap_or_default());
        if record.swap_stones > 0 {
            self.property("OS", &record.swap_stones.to_string());
        }
        if self.origin != TextOrigin::OWN {
            let (word, _) = DECODINGS[self.origin.decoding as usize];
            self.property("TX", &format!("{}:{word}", self.origin.encoding.name()));
        }
        self.optional("PB", record.player(Colour::Black));
        self.optional("PW", record.player(Colour::White));
        self.optional(
            "RE",
            match (record.result, record.result_words.as_str()) {
                (Some(Outcome::Win(winner)), "") => ["B+1", "W+1"][winner.index()],
                (Some(Outcome::Draw), "") => "0",
                (_, words) => words,
            },
        );
    }

    fn labels_and_marks(&mut self, node: NodeId) {
        let record = self.record;
        if record.children(node).any(|child| record.node(child).label.len > 0) {
            self.labelled.clear();
            for child in record.children(node) {
                let cell = record.move_at(child).and_then(Move::cell);
                match (cell.filter(|&cell| self.labelled.insert(cell)), record.label(child)) {
                    (_, "") => {}
                    (Some(cell), label) => self.point("LB", cell, Some(label)),
                    (None, _) => drop(self.unplaced.insert(child)),
                }
            }
        }
        for (cell, mark) in record.marks(node) {
            if let Mark::Text(text) = mark {
                self.point("LB", *cell, Some(text));
            }
        }
        for (name, wanted) in &MARKS {
            let marks = record.marks(node).iter().filter(|(_, mark)| mark == wanted);
            marks.for_each(|&(cell, _)| self.point(name, cell, None));
        }
    }

    fn point(&mut self, name: &'static str, cell: Cell, label: Option<&str>) {
        if std::mem::replace(&mut self.open_property, name) != name {
            self.sgf.push_str(name);
        }
        let Cell { x, y } = self.record.pictured(cell);
        self.sgf.extend([b'[', b'a' + x, b'a' + y].map(char::from));
        if let Some(label) = label {
            self.sgf.push(':');
            push_escaped(&mut self.sgf, label);
        }
        self.sgf.push(']');
    }

    fn property(&mut self, name: &str, value: &str) {
        push_property(&mut self.sgf, name, value);
    }

    fn optional(&mut self, name: &str, value: &str) {
        if !value.is_empty() {
            self.property(name, value);
        }
    }
}
