//! RenLib's libraries: a header, then a tree on 15x15 in pre-order, two bytes a move.

use anyhow::{Context, Result, bail, ensure};

use super::reading::Reading;
use super::{Move, NodeId, Record, Rows};
use crate::game::{Cell, Size};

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
const HAS_EXTENSION: u8 = 0x01;
/// In the second byte of an extension.
const HAS_LABEL: u8 = 0x01;
/// Parts a comment's one-line title from its body.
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
    let mut record = Record { rows: Rows::Bottom, ..Record::new(Size::DEFAULT) };
    let mut at = 0;
    let outcome = read_nodes(rest, &mut at, &mut record, reading);
    if outcome.is_ok() || record.nodes.len() > 1 {
        reading.add(record)?;
    }
    outcome.with_context(|| format!("byte {}", bytes.len() - rest.len() + at))
}

/// Leaves `at` on the node that it could not read.
fn read_nodes(
    bytes: &[u8],
    at: &mut usize,
    record: &mut Record,
    reading: &mut Reading,
) -> Result<()> {
    let (mut rest, mut current, mut forks) = (bytes, Some(NodeId::ROOT), Vec::new());
    while let Some((&[code, flags], after)) = rest.split_first_chunk() {
        (*at, rest) = (bytes.len() - rest.len(), after);
        let parent = current.context("the tree has ended, and the file goes on")?;
        let cell = (code != 0).then(|| cell_of(code)).transpose()?;
        let extension = if flags & HAS_EXTENSION != 0 { take_pair(&mut rest)?[1] } else { 0 };
        let comment = match flags {
            _ if flags & HAS_OLD_COMMENT != 0 => take_old_comment(&mut rest)?,
            _ if flags & HAS_COMMENT != 0 => {
                reading.decode(take_text(&mut rest)?).replace(AFTER_TITLE, "\n")
            }
            _ => String::new(),
        };
        let label = if extension & HAS_LABEL != 0 { take_text(&mut rest)? } else { &[] };

        reading.count(1)?;
        let node = if code == 0 && *at == 0 { parent } else { record.push_in_turn(parent, cell) };
        record.set_comment(node, &comment);
        record.set_label(node, &reading.decode(label));
        record.set_highlighted(node, flags & IS_MARKED != 0);
        if flags & HAS_SIBLING != 0 {
            forks.push(parent);
        }
        current = if flags & IS_LEAF != 0 { forks.pop() } else { Some(node) };
    }
    // A saved position also ends with its line open, so only a fork that is left open tells.
    let end = bytes.len() + HEADER_BYTES;
    if current.is_some_and(|node| !forks.is_empty() || record.children(node).next().is_some()) {
        reading.note(format!(
            "a variation is missing where the file ends, near byte {end}: it may be cut short"
        ));
    } else if !rest.is_empty() {
        reading.note("its last byte is no whole move, and is left out");
    }
    Ok(())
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
    let code = |node| {
        let cell = library.move_at(node).and_then(Move::cell).map(|cell| library.pictured(cell));
        cell.map_or(0, |cell| 16 * cell.y + cell.x + 1)
    };
    let root = NodeId::ROOT;
    let is_plain = library.children(root).map(code).eq([CENTRE])
        && library.all_nodes().skip(1).all(|node| code(node) != 0)
        && [library.comment(root), library.label(root)] == ["", ""]
        && !library.is_highlighted(root);
    let mut bytes = [MAGIC, if is_plain { &PLAIN_VERSION } else { &NEWEST_VERSION }].concat();
    bytes.resize(HEADER_BYTES, 0xff);
    for id in library.all_nodes().skip(is_plain.into()) {
        let (node, comment, label) = (library.node(id), library.comment(id), library.label(id));
        let flags = [
            (HAS_SIBLING, node.next_sibling.is_some()),
            (IS_LEAF, node.first_child.is_none()),
            (IS_MARKED, node.is_highlighted),
            (HAS_COMMENT, !comment.is_empty()),
            (HAS_EXTENSION, !label.is_empty()),
        ];
        bytes.extend([code(id), flags.iter().map(|&(flag, is_set)| flag * u8::from(is_set)).sum()]);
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
    }
    bytes
}

fn push_text(bytes: &mut Vec<u8>, text: Vec<u8>) {
    bytes.extend(text.into_iter().filter(|&byte| byte != 0));
    bytes.resize((bytes.len() + 1).next_multiple_of(2), 0);
}
