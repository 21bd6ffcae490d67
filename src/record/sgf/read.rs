//! Builds a record from each tree of an SGF file.

use anyhow::{Context, Result, bail, ensure};

use super::syntax::{Scanner, Value, first_tree, next_tree, unescape};
use super::{MARKS, rule_called};
use crate::game::{Cell, Colour, Size};
use crate::io::text::excerpt;
use crate::record::reading::{PastLimit, Reading, line_at};
use crate::record::renlib::AFTER_TITLE;
use crate::record::tree::Span;
use crate::record::words::{Word, words};
use crate::record::{Mark, Move, NodeId, Outcome, Record, Rows};

const MAX_NESTING: usize = 100_000;
const MAX_VALUES_IN_A_NODE: usize = 100_000;
/// On larger boards it is a cell.
const OLD_PASS: &str = "tt";
const LARGEST_WITH_OLD_PASS: usize = 19;

pub fn read(text: &str, reading: &mut Reading) -> Result<()> {
    let mut start = first_tree(text);
    let mut end = start.unwrap_or(0);
    while let Some(at) = start {
        let record = Record { rows: reading.options.sgf_rows, ..Record::new(reading.options.size) };
        let mut tree = Tree::new(record, reading, Scanner { text, at });
        let outcome = tree.read();
        let (has_whole_line, stop) = (tree.has_whole_line, tree.scanner.at);
        let record = tree.finish();
        if has_whole_line {
            reading.add(record)?;
        }
        outcome.with_context(|| format!("line {}", line_at(text, stop)))?;
        (start, end) = (next_tree(text, stop), stop);
        if start.is_some_and(|start| text[end..start].contains('[')) {
            reading.note_loss("some text between two games is not read");
        }
    }
    if text[end..].contains('[') {
        reading.note_loss(format!(
            "the text after the last game, from line {}, is not read",
            line_at(text, end)
        ));
    }
    Ok(())
}

struct Tree<'a, 'b, 'c> {
    record: Record,
    reading: &'a mut Reading<'b>,
    scanner: Scanner<'c>,
    /// `None` before the root.
    current: Option<NodeId>,
    /// The nodes that the open variations branch from.
    forks: Vec<Option<NodeId>>,
    has_moves: bool,
    /// A closing bracket has been reached, so what is there is worth keeping.
    has_whole_line: bool,
    /// The current node's properties that we do not use, and the name of the last.
    unused: (String, String),
    /// Each `LB`, until the moves that it may belong to are known.
    labels: Vec<(NodeId, Cell, Span)>,
}

impl<'a, 'b, 'c> Tree<'a, 'b, 'c> {
    fn new(record: Record, reading: &'a mut Reading<'b>, scanner: Scanner<'c>) -> Self {
        let (forks, unused, labels) = Default::default();
        Tree {
            record,
            reading,
            scanner,
            current: None,
            forks,
            has_moves: false,
            has_whole_line: false,
            unused,
            labels,
        }
    }

    fn read(&mut self) -> Result<()> {
        let mut values = Vec::new();
        loop {
            let next = self.scanner.peek().context("it is cut short: a closing ) is missing")?;
            self.scanner.at += usize::from(matches!(next, '(' | ')' | ';'));
            match next {
                '(' => {
                    self.forks.push(self.current);
                    ensure!(
                        self.forks.len() <= MAX_NESTING,
                        PastLimit(MAX_NESTING, "nested variations")
                    );
                }
                ')' => {
                    self.has_whole_line = true;
                    self.current = self.forks.pop().flatten().or(Some(NodeId::ROOT));
                    if self.forks.is_empty() {
                        return Ok(());
                    }
                }
                _ => {
                    self.scanner.values(&mut values, MAX_VALUES_IN_A_NODE)?;
                    self.add_node(&values)?;
                }
            }
        }
    }

    fn add_node(&mut self, values: &[Value]) -> Result<()> {
        self.reading.count(1)?;
        let mut node = self.current.map_or(NodeId::ROOT, |parent| self.record.push(parent, None));
        // These two give the other properties their meaning, wherever they stand in the node.
        let is_frame = |value: &&Value| matches!(&*value.name, "SZ" | "RW");
        for value in
            values.iter().filter(is_frame).chain(values.iter().filter(|value| !is_frame(value)))
        {
            if let Err(error) = self.apply(&mut node, value) {
                self.scanner.at = value.at;
                return Err(error);
            }
        }
        self.keep_unused(node);
        self.current = Some(node);
        Ok(())
    }

    fn keep_unused(&mut self, node: NodeId) {
        self.record.node_mut(node).properties = self.record.store(&self.unused.0);
        self.unused.0.clear();
        self.unused.1.clear();
    }

    fn apply(&mut self, node: &mut NodeId, value: &Value) -> Result<()> {
        let (name, text) = (&*value.name, unescape(value.raw));
        let colour = if name.ends_with('B') { Colour::Black } else { Colour::White };
        let is_used = match name {
            "B" | "W" => self.add_move(node, colour, text.trim()).map(|()| true)?,
            "C" => {
                // A comment that came from a library may still have its title.
                self.record.add_comment(*node, &text.replace(AFTER_TITLE, "\n"));
                true
            }
            "ML" => {
                self.record.set_label(*node, &text);
                true
            }
            "HO" => {
                self.record.set_highlighted(*node, true);
                true
            }
            "MS" => text.parse().map(|millis| self.record.set_millis(*node, millis)).is_ok(),
            "AB" | "AW" | "AE" => {
                let cells = self.cells(text.trim())?;
                self.reading.count(cells.len())?;
                let stones = cells.into_iter().map(|cell| (cell, (name != "AE").then_some(colour)));
                self.record.markup_mut(*node).set_up.extend(stones);
                true
            }
            "PL" => self.set_turn(*node, text.trim()),
            "LB" => {
                let label = text
                    .split_once(':')
                    .and_then(|(point, label)| Some((self.cell(point.trim()).ok()?, label)));
                self.reading.count(usize::from(self.labels.len() > 2 * self.record.nodes.len()))?;
                label
                    .map(|(cell, label)| {
                        self.labels.push((*node, cell, self.record.store_lines(label)))
                    })
                    .is_some()
            }
            _ => match MARKS
                .iter()
                .find(|mark| mark.0 == name)
                .map(|(_, mark)| (mark, self.cells(text.trim())))
            {
                Some((mark, Ok(cells))) => {
                    self.reading.count(cells.len())?;
                    self.record
                        .markup_mut(*node)
                        .marks
                        .extend(cells.into_iter().map(|cell| (cell, mark.clone())));
                    true
                }
                _ => self.forks.len() == 1 && self.describe_game(name, colour, text.trim())?,
            },
        };
        if !is_used {
            let (unused, last_name) = &mut self.unused;
            if last_name != name {
                name.clone_into(last_name);
                unused.push_str(name);
            }
            unused.extend(["[", value.raw, "]"]);
        }
        Ok(())
    }

    /// Whether the property is one that we use.
    fn describe_game(&mut self, name: &str, colour: Colour, text: &str) -> Result<bool> {
        let record = &mut self.record;
        match name {
            "FF" => {}
            "GM" if text == "4" => {}
            "GM" if text == "1" => self
                .reading
                .note("the file calls itself Go, by GM[1], and is read as five in a row"),
            "GM" => self.reading.note(format!(
                "the file calls itself game {} of SGF's list, and is read as five in a row",
                excerpt(text)
            )),
            "CA" => {
                let declared = encoding_rs::Encoding::for_label(text.as_bytes());
                if self.reading.options.encoding.is_none()
                    && declared != Some(self.reading.encoding)
                {
                    let (text, used) = (excerpt(text), self.reading.encoding.name());
                    self.reading.note(format!("it declares the encoding {text}, and is read as {used}; --encoding names another"));
                }
            }
            "SZ" | "RW"
                if self.has_moves || !record.markup.is_empty() || !self.labels.is_empty() =>
            {
                let is_same = text.replace(':', "x").parse() == Ok(record.size);
                ensure!(is_same, "{name}[{}] comes after the first stone", text.escape_debug());
            }
            "SZ" => record.size = text.replace(':', "x").parse()?,
            "RW" if text.eq_ignore_ascii_case("bottom") => record.rows = Rows::Bottom,
            "RU" => {
                (record.rule, record.rule_words) = (rule_called(text), text.to_owned());
                if record.rule.is_none() && !text.is_empty() {
                    self.reading
                        .note(format!("its rule {} is not known; --rule names one", excerpt(text)));
                }
            }
            "ON" if record.opening.is_none() => return Ok(record.read_opening(text)),
            "PB" | "PW" => record.set_player(colour, text),
            "RE" => (record.result, record.result_words) = (result_called(text), text.to_owned()),
            _ => return Ok(false),
        }
        Ok(true)
    }

    /// Some writers put no semicolon between moves, so each one gets a node of its own.
    fn add_move(&mut self, node: &mut NodeId, colour: Colour, point: &str) -> Result<()> {
        if point.to_ascii_lowercase().starts_with("resign") {
            if self.forks.len() == 1 && self.record.result.is_none() {
                self.record.result = Some(Outcome::Win(!colour));
                self.record.result_words = ["W+R", "B+R"][colour.index()].to_owned();
            }
            return Ok(());
        }
        let size = self.record.size;
        let is_pass = point.is_empty()
            || point.eq_ignore_ascii_case("pass")
            || point.eq_ignore_ascii_case(OLD_PASS)
                && size.width().max(size.height()) <= LARGEST_WITH_OLD_PASS;
        let cell = (!is_pass).then(|| self.cell(point)).transpose().with_context(|| {
            let before =
                self.record.path_to(*node).into_iter().filter_map(|node| self.record.move_at(node));
            format!("move {}", before.count() + 1)
        })?;
        if *node == NodeId::ROOT || self.record.move_at(*node).is_some() {
            self.reading.count(1)?;
            self.keep_unused(*node);
            *node = self.record.push(*node, None);
        }
        self.record.node_mut(*node).played = Some(Move::new(colour, cell));
        self.has_moves = true;
        Ok(())
    }

    fn set_turn(&mut self, node: NodeId, text: &str) -> bool {
        let colour = match text {
            "1" => Some(Colour::Black),
            "2" => Some(Colour::White),
            _ => text.parse().ok(),
        };
        match colour {
            Some(_) => self.record.markup_mut(node).to_move = colour,
            None => self.reading.note(format!(
                "PL names the side {}, which is neither B nor W, and is passed over",
                excerpt(text)
            )),
        }
        colour.is_some()
    }

    fn cell(&self, point: &str) -> Result<Cell> {
        let &[x, y] = point.as_bytes() else {
            bail!("expected a point such as hh, found {}", excerpt(point))
        };
        ensure!(
            x.is_ascii_alphabetic() && y.is_ascii_alphabetic(),
            "expected a point such as hh, found {}",
            excerpt(point)
        );
        let [x, y] = [x, y].map(|letter| letter.to_ascii_lowercase() - b'a');
        self.record.size.ensure_contains(Cell { x, y })?;
        Ok(self.record.pictured(Cell { x, y }))
    }

    /// A point, a rectangle such as `aa:cc`, or nothing.
    fn cells(&self, points: &str) -> Result<Vec<Cell>> {
        if points.is_empty() {
            return Ok(Vec::new());
        }
        let (from, to) = points.split_once(':').unwrap_or((points, points));
        let (from, to) = (self.cell(from)?, self.cell(to)?);
        let between = |a: u8, b: u8| a.min(b)..=a.max(b);
        Ok(between(from.y, to.y)
            .flat_map(|y| between(from.x, to.x).map(move |x| Cell { x, y }))
            .collect())
    }

    /// Hands each label to the first following move on its cell, or leaves it as a mark.
    fn finish(self) -> Record {
        let Tree { mut record, labels, .. } = self;
        let slot = |cell: Cell| usize::from(cell.y) * Size::MAX_SIDE + usize::from(cell.x);
        // A child that is left here from an earlier node is told by its parent.
        let mut children = [None; Size::MAX_AREA];
        for labels in labels.chunk_by(|a, b| a.0 == b.0) {
            let node = labels[0].0;
            let is_child = |record: &Record, child: &NodeId| record.parent(*child) == Some(node);
            for child in record.children(node) {
                if let Some(cell) = record.move_at(child).and_then(Move::cell) {
                    children[slot(cell)] = children[slot(cell)]
                        .filter(|known| is_child(&record, known))
                        .or(Some(child));
                }
            }
            for &(_, cell, label) in labels {
                match children[slot(cell)]
                    .filter(|child| is_child(&record, child) && record.label(*child).is_empty())
                {
                    Some(child) => record.node_mut(child).label = label,
                    None => {
                        let mark = Mark::Text(record.text_of(label).to_owned());
                        record.markup_mut(node).marks.push((cell, mark));
                    }
                }
            }
        }
        record
    }
}

fn result_called(text: &str) -> Option<Outcome> {
    match text.to_ascii_lowercase().as_str() {
        "0" | "d" | "draw" | "jigo" | "1/2-1/2" => Some(Outcome::Draw),
        text => match (text.split('+').next()?.parse(), words(text).next()) {
            (Ok(winner), _) => Some(Outcome::Win(winner)),
            (_, Some(Word::Score(Some(result)) | Word::Verdict(result))) => Some(result),
            _ => None,
        },
    }
}
