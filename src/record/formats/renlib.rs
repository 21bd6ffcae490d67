//! RenLib's libraries: a header, then a tree on 15x15 in pre-order, two bytes a move.

use anyhow::{Context, Result, bail, ensure};

use crate::game::{Cell, Size};
use crate::record::reading::Reading;
use crate::record::tree::{Mark, Move, NodeId, Record, Rows, Visit};

const MAGIC: &[u8] = b"\xffRenLib\xff";
const HEADER_BYTES: usize = 20;
/// The version with no root and no passes, and the newest.
const PLAIN_VERSION: [u8; 2] = [3, 0];
const NEWEST_VERSION: [u8; 2] = [3, 4];
const CENTRE: u8 = 0x78;

const HAS_SIBLING: u8 = 0x80;
const IS_LEAF: u8 = 0x40;
const HAS_OLD_COMMENT: u8 = 0x20;
const IS_MARKED: u8 = 0x10;
const HAS_COMMENT: u8 = 0x08;
/// The node only carries a label for a cell of its parent's position.
const IS_NO_MOVE: u8 = 0x02;
const HAS_EXTENSION: u8 = 0x01;
/// In the second byte of an extension.
const HAS_LABEL: u8 = 0x01;
/// Separates a comment's one-line title from its body.
pub const AFTER_TITLE: char = '\x08';

pub fn recognises(bytes: &[u8], is_named_so: bool) -> bool {
    bytes.starts_with(MAGIC) || is_named_so && bytes.first() == Some(&CENTRE)
}

pub fn read(bytes: &[u8], reading: &mut Reading) -> Result<()> {
    let mut rest = bytes;
    if bytes.starts_with(MAGIC) {
        let header;
        (header, rest) = bytes.split_at_checked(HEADER_BYTES).context("its header is cut short")?;
        let version @ [major, minor] = [header[MAGIC.len()], header[MAGIC.len() + 1]];
        ensure!(
            version <= NEWEST_VERSION,
            "it has version {major}.{minor}, and RenLib's newest is 3.4"
        );
    }
    let record = Record { rows: Rows::Bottom, ..Record::new(Size::DEFAULT) };
    let (comments, bad_cells) = Default::default();
    let mut library = Library { record, at: bytes.len() - rest.len(), comments, bad_cells };
    let outcome = library.read_nodes(rest, reading);
    let Library { mut record, at, mut comments, bad_cells } = library;
    comments.sort_by_key(|&(node, _)| node);
    comments.into_iter().for_each(|(node, comment)| record.add_comment(node, &comment));
    let is_lost = record.nodes.len() == 1 && (outcome.is_err() || bad_cells.is_some());
    if let Some((count, error)) = bad_cells {
        reading.skip_variations(count, error, || None)?;
    }
    if !is_lost {
        reading.add(record)?;
    }
    outcome.with_context(|| format!("byte {at}"))
}

/// One node of the file.
struct Entry {
    code: u8,
    flags: u8,
    comment: String,
    label: String,
}

impl Entry {
    fn take(bytes: &mut &[u8], reading: &mut Reading) -> Result<Entry> {
        let [code, flags] = take_pair(bytes)?;
        let extension = if flags & HAS_EXTENSION != 0 { take_pair(bytes)?[1] } else { 0 };
        let comment = match flags {
            _ if flags & HAS_OLD_COMMENT != 0 => take_old_comment(bytes)?,
            _ if flags & HAS_COMMENT != 0 => {
                reading.decode(take_text(bytes)?)?.replace(AFTER_TITLE, "\n")
            }
            _ => String::new(),
        };
        let label = if extension & HAS_LABEL != 0 { take_text(bytes)? } else { &[] };
        Ok(Entry { code, flags, comment, label: reading.decode(label)?.into_owned() })
    }
}

/// Where the next entry of the file goes.
#[derive(Clone, Copy)]
enum Place {
    Below(NodeId),
    /// It follows a bad cell, and is left out.
    Nowhere,
}

struct Library {
    record: Record,
    /// The byte of the file that the current entry begins at.
    at: usize,
    /// The comments of entries that are not moves, which belong to the position before them.
    comments: Vec<(NodeId, String)>,
    /// How many variations begin with a bad cell, and the error of the first.
    bad_cells: Option<(usize, anyhow::Error)>,
}

impl Library {
    fn read_nodes(&mut self, bytes: &[u8], reading: &mut Reading) -> Result<()> {
        let end = self.at + bytes.len();
        let (mut rest, mut current, mut forks) =
            (bytes, Some(Place::Below(NodeId::ROOT)), Vec::new());
        let mut awaits_sibling = false;
        while rest.len() >= 2 {
            let is_first = rest.len() == bytes.len();
            self.at = end - rest.len();
            let place = current.context("the tree has ended, and the file goes on")?;
            let entry = Entry::take(&mut rest, reading)?;
            reading.count(1)?;
            if entry.flags & HAS_SIBLING != 0 {
                forks.push(place);
            }
            awaits_sibling = entry.flags & IS_LEAF != 0;
            let below = match place {
                Place::Below(parent) => self.add(parent, entry, is_first),
                Place::Nowhere => Place::Nowhere,
            };
            current = if awaits_sibling { forks.pop() } else { Some(below) };
        }
        // A saved position also ends with its line open, so only a fork that is left open is a sign of damage.
        if current.is_some() && (awaits_sibling || !forks.is_empty()) {
            reading.note_oddity(format!(
                "a variation is missing where the file ends, near byte {end}: it may be cut short"
            ));
        } else if !rest.is_empty() {
            reading.note_oddity("its last byte is no whole move, and is left out");
        }
        Ok(())
    }

    /// Returns where the entry's children go.
    fn add(&mut self, parent: NodeId, entry: Entry, is_first: bool) -> Place {
        let (Entry { code, flags, comment, label }, record) = (entry, &mut self.record);
        let cell = match (code != 0).then(|| cell_of(code)).transpose() {
            Ok(cell) => cell,
            Err(error) => {
                let first = || (0, error.context(format!("byte {}", self.at)));
                self.bad_cells.get_or_insert_with(first).0 += 1;
                return Place::Nowhere;
            }
        };
        let is_root = code == 0 && is_first;
        if flags & IS_NO_MOVE != 0 && !is_root {
            let mark = match label.is_empty() {
                false => Some(Mark::Text(label)),
                true => (flags & IS_MARKED != 0).then_some(Mark::Circle),
            };
            if let Some(mark) = cell.zip(mark) {
                record.markup_mut(parent).marks.push(mark);
            }
            self.comments.extend((!comment.is_empty()).then_some((parent, comment)));
            return Place::Below(parent);
        }
        let node = if is_root { parent } else { record.push_in_turn(parent, cell) };
        record.set_comment(node, &comment);
        record.set_label(node, &label);
        record.set_highlighted(node, flags & IS_MARKED != 0);
        Place::Below(node)
    }
}

fn cell_of(code: u8) -> Result<Cell> {
    let pictured = Size::DEFAULT.cell(i64::from(code % 16) - 1, (code / 16).into());
    pictured
        .map(|cell| Size::DEFAULT.mirrored(cell))
        .with_context(|| format!("{code:#04x} is no cell"))
}

fn take_pair(bytes: &mut &[u8]) -> Result<[u8; 2]> {
    crate::io::binary::take(bytes)
}

/// The pairs of bytes up to and including the first in which one `is_last`, and that one's place.
fn take_pairs<'a>(
    bytes: &mut &'a [u8],
    is_last: impl Fn(&u8) -> bool,
) -> Result<(&'a [u8], usize)> {
    let last = bytes.iter().position(is_last);
    let Some((last, (taken, rest))) =
        last.and_then(|last| Some((last, bytes.split_at_checked((last | 1) + 1)?)))
    else {
        bail!("it is cut short inside a text");
    };
    *bytes = rest;
    Ok((taken, last))
}

fn take_text<'a>(bytes: &mut &'a [u8]) -> Result<&'a [u8]> {
    take_pairs(bytes, |&byte| byte == 0).map(|(taken, last)| &taken[..last])
}

/// Swedish seven-bit text, whose last byte has its top bit set.
fn take_old_comment(bytes: &mut &[u8]) -> Result<String> {
    let (taken, last) = take_pairs(bytes, |byte| !byte.is_ascii())?;
    let letter = |byte: &u8| match char::from(byte & 0x7f) {
        '}' => 'å',
        '{' => 'ä',
        '|' => 'ö',
        ']' => 'Å',
        '[' => 'Ä',
        '\\' => 'Ö',
        AFTER_TITLE => '\n',
        other => other,
    };
    Ok(taken[..=last].iter().map(letter).filter(|&letter| letter != '\0').collect())
}

/// `library` is as `merge::library` makes it.
pub fn write(library: &Record, encode: &mut dyn FnMut(&str) -> Vec<u8>) -> Vec<u8> {
    let code_of = |cell| {
        let Cell { x, y } = library.pictured(cell);
        16 * y + x + 1
    };
    let code = |node| library.move_at(node).and_then(Move::cell).map_or(0, code_of);
    // The labels on cells where no move is made. They follow the moves, so that the main line stays first.
    let loose_labels = |node| {
        library.marks(node).iter().filter_map(|(cell, mark)| match mark {
            Mark::Text(text) if !text.is_empty() => Some((*cell, text.as_str())),
            _ => None,
        })
    };
    let has_loose_labels = |node| loose_labels(node).next().is_some();
    let root = NodeId::ROOT;
    let is_plain = library.children(root).map(code).eq([CENTRE])
        && library.all_nodes().skip(1).all(|node| code(node) != 0)
        && [library.comment(root), library.label(root)] == ["", ""]
        && !library.is_highlighted(root)
        && !has_loose_labels(root);
    let mut bytes = [MAGIC, if is_plain { &PLAIN_VERSION } else { &NEWEST_VERSION }].concat();
    bytes.resize(HEADER_BYTES, 0xff);
    let flag = |flag: u8, is_set: bool| if is_set { flag } else { 0 };
    let mut push_entry = |code: u8, flags: u8, comment: &str, label: &str| {
        let texts = flag(HAS_COMMENT, !comment.is_empty()) | flag(HAS_EXTENSION, !label.is_empty());
        bytes.extend([code, flags | texts]);
        if !label.is_empty() {
            bytes.extend([0, HAS_LABEL]);
        }
        if !comment.is_empty() {
            let titled = comment.replacen('\n', &AFTER_TITLE.to_string(), 1);
            push_text(&mut bytes, encode(&titled.replace('\n', "\r\n")));
        }
        if !label.is_empty() {
            push_text(&mut bytes, encode(label));
        }
    };
    for visit in library.walk().skip(is_plain.into()) {
        match visit {
            Visit::Enter(id) => {
                let node = library.node(id);
                let has_sibling =
                    node.next_sibling.is_some() || node.parent.is_some_and(has_loose_labels);
                let flags = flag(HAS_SIBLING, has_sibling)
                    | flag(IS_LEAF, node.first_child.is_none() && !has_loose_labels(id))
                    | flag(IS_MARKED, node.is_highlighted);
                push_entry(code(id), flags, library.comment(id), library.label(id));
            }
            Visit::Leave(id) => {
                let mut labels = loose_labels(id).peekable();
                while let Some((cell, text)) = labels.next() {
                    let flags = IS_NO_MOVE | IS_LEAF | flag(HAS_SIBLING, labels.peek().is_some());
                    push_entry(code_of(cell), flags, "", text);
                }
            }
        }
    }
    bytes
}

fn push_text(bytes: &mut Vec<u8>, text: Vec<u8>) {
    bytes.extend(text.into_iter().filter(|&byte| byte != 0));
    bytes.resize((bytes.len() + 1).next_multiple_of(2), 0);
}
