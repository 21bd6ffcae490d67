//! Gives the properties of SGF's nodes their meaning, and builds a record of them.

use anyhow::{Context, Result, bail, ensure};

use super::syntax::{DECODINGS, MARKS, Scanner, Value, unescape};
use crate::error::start_of;
use crate::game::{Cell, Colour, Size};
use crate::io::text::excerpt;
use crate::record::encoding::{TextOrigin, encoding_called};
use crate::record::formats::move_list::{Word, words};
use crate::record::formats::renlib::AFTER_TITLE;
use crate::record::note::Note;
use crate::record::reading::Reading;
use crate::record::rule_names::rule_called;
use crate::record::tree::{Mark, Move, NodeId, Outcome, Record, Rows, Span};

/// Old files write a pass so. On larger boards it is a cell.
const OLD_PASS: &str = "tt";
const LARGEST_WITH_OLD_PASS: usize = 19;
/// Room for a game of ordinary length, which saves growing its array several times.
const USUAL_NODES: usize = 100;

/// A node of the record, and the number of moves up to it.
#[derive(Clone, Copy)]
pub struct Place {
    pub node: NodeId,
    pub moves: usize,
}

impl Place {
    pub const ROOT: Place = Place { node: NodeId::ROOT, moves: 0 };
}

pub struct Builder<'a, 'b> {
    record: Record,
    reading: &'a mut Reading<'b>,
    has_moves: bool,
    /// The number of moves up to the node that is being built.
    moves: usize,
    /// That node is in no variation, so it may describe the game.
    is_in_trunk: bool,
    /// Its properties that we do not use, and the name of the last.
    unused: (String, String),
    /// Each `LB`, until the moves that it may belong to are known.
    labels: Vec<(NodeId, Cell, Span)>,
    origin: TextOrigin,
}

impl<'a, 'b> Builder<'a, 'b> {
    pub fn new(reading: &'a mut Reading<'b>) -> Self {
        let size = reading.options.size_or_default();
        let mut record = Record { rows: reading.options.sgf_rows, ..Record::new(size) };
        record.nodes.reserve(USUAL_NODES);
        let (unused, labels, origin) = (Default::default(), Vec::new(), TextOrigin::OWN);
        Builder {
            record,
            reading,
            has_moves: false,
            moves: 0,
            is_in_trunk: true,
            unused,
            labels,
            origin,
        }
    }

    /// Adds a node below `parent`, or the root. An error comes with the byte of the bad value, and
    /// leaves no part of the node in the record.
    pub fn add_node(
        &mut self,
        parent: Option<Place>,
        values: &[Value],
        is_in_trunk: bool,
    ) -> Result<Place, (anyhow::Error, usize)> {
        (self.moves, self.is_in_trunk) = (parent.map_or(0, |parent| parent.moves), is_in_trunk);
        let elder = parent.and_then(|parent| self.record.node(parent.node).last_child);
        let first = parent.map_or(NodeId::ROOT, |parent| self.record.push(parent.node, None));
        let (mut node, labels) = (first, self.labels.len());
        // `SZ` and `RW` decide which cell a point means, so they are applied first wherever they stand.
        let is_frame = |value: &&Value| matches!(&*value.name, "SZ" | "RW");
        let mut in_order =
            values.iter().filter(is_frame).chain(values.iter().filter(|value| !is_frame(value)));
        let outcome = self.reading.count(1).map_err(|error| (error, 0)).and_then(|()| {
            in_order.try_for_each(|value| {
                self.apply(&mut node, value).map_err(|error| (error, value.at))
            })
        });
        self.keep_unused(node);
        if outcome.is_err() {
            self.labels.truncate(labels);
            self.record.remove_newest(first, elder);
        }
        outcome.map(|()| Place { node, moves: self.moves })
    }

    /// Adds the nodes that come next for as long as each is only a move, such as `;B[hh]`, which is
    /// most of a large collection. It is a shortcut for `add_node`, and leaves all else to that.
    pub fn add_bare_moves(&mut self, place: &mut Place, scanner: &mut Scanner) -> Result<()> {
        let bytes = scanner.text.as_bytes();
        while let [
            b';',
            side @ (b'B' | b'W'),
            b'[',
            x @ b'a'..=b'z',
            y @ b'a'..=b'z',
            b']',
            b';' | b')' | b'(',
            ..,
        ] = bytes[scanner.at..]
            && let cell = (Cell { x: x - b'a', y: y - b'a' })
            && self.record.size.contains(cell)
        {
            self.reading.count(1)?;
            let colour = if side == b'B' { Colour::Black } else { Colour::White };
            let played = Move::Stone(colour, self.record.pictured(cell));
            *place =
                Place { node: self.record.push(place.node, Some(played)), moves: place.moves + 1 };
            self.has_moves = true;
            scanner.at += ";B[hh]".len();
        }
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
            // These are not kept, since a variation may become the main line, where they would count.
            "SZ" | "RW" if !self.is_in_trunk => {
                if !self.agrees_with_board(name, text.trim()) {
                    self.reading
                        .note_loss(format!("a variation has its own {name}, which is passed over"));
                }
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
                _ => self.is_in_trunk && self.describe_game(name, colour, text.trim())?,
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

    /// Whether a value of `SZ` or `RW` says what the record has already.
    fn agrees_with_board(&self, name: &str, text: &str) -> bool {
        match name {
            "SZ" => text.replace(':', "x").parse() == Ok(self.record.size),
            _ => text.eq_ignore_ascii_case("bottom") == (self.record.rows == Rows::Bottom),
        }
    }

    /// Whether the property is one that we use.
    fn describe_game(&mut self, name: &str, colour: Colour, text: &str) -> Result<bool> {
        let record = &mut self.record;
        match name {
            "FF" => {}
            "GM" if text == "4" => {}
            "GM" if text == "1" => self
                .reading
                .note_oddity("the file calls itself Go, by GM[1], and is read as five in a row"),
            "GM" => self.reading.note_oddity(format!(
                "the file calls itself game {} of SGF's list, and is read as five in a row",
                excerpt(text)
            )),
            "CA" => {
                let declared = encoding_rs::Encoding::for_label(text.as_bytes());
                if self.reading.options.encoding.is_none()
                    && declared != Some(self.reading.encoding)
                {
                    self.reading
                        .note(Note::OtherEncoding(start_of(text), self.reading.encoding.name()));
                }
            }
            "SZ" | "RW"
                if self.has_moves || !record.markup.is_empty() || !self.labels.is_empty() =>
            {
                let is_same = self.agrees_with_board(name, text);
                ensure!(is_same, "{name}[{}] comes after the first stone", text.escape_debug());
            }
            "SZ" => record.size = text.replace(':', "x").parse()?,
            "RW" if text.eq_ignore_ascii_case("bottom") => record.rows = Rows::Bottom,
            "RU" => {
                (record.rule, record.rule_words) = (rule_called(text), text.to_owned());
                if record.rule.is_none() && !text.is_empty() {
                    self.reading.note(Note::UnknownRule(start_of(text)));
                }
            }
            "ON" if record.opening.is_none() => return Ok(record.read_opening(text)),
            "OS" => return Ok(text.parse().map(|stones| record.swap_stones = stones).is_ok()),
            "TX" => return Ok(origin_called(text).map(|origin| self.origin = origin).is_some()),
            "PB" | "PW" => record.set_player(colour, text),
            "RE" => (record.result, record.result_words) = (result_called(text), text.to_owned()),
            _ => return Ok(false),
        }
        Ok(true)
    }

    /// Some writers put no semicolon between moves, so each one gets a node of its own.
    fn add_move(&mut self, node: &mut NodeId, colour: Colour, point: &str) -> Result<()> {
        if point.to_ascii_lowercase().starts_with("resign") {
            if self.is_in_trunk && self.record.result.is_none() {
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
        self.moves += 1;
        let cell = (!is_pass).then(|| self.cell(point)).transpose();
        let cell = cell.with_context(|| format!("move {}", self.moves))?;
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
            None => self.reading.note_oddity(format!(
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
    pub fn finish(self) -> Record {
        let Builder { mut record, labels, origin, .. } = self;
        record.text_origin = origin;
        let slot = |cell: Cell| usize::from(cell.y) * Size::MAX_SIDE + usize::from(cell.x);
        // The table is not cleared between nodes, so an entry counts only if it is a child of this node.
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

/// Such as `GBK:whole`.
fn origin_called(text: &str) -> Option<TextOrigin> {
    let (label, word) = text.split_once(':')?;
    let (_, decoding) = DECODINGS.into_iter().find(|&(name, _)| name == word)?;
    Some(TextOrigin { encoding: encoding_called(label).ok()?, decoding, unknown_file: 0 })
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
