//! Each reader on files as people have them, and the writers against the readers.

mod conversions;
mod damage;
mod formats;
mod merging;
mod pasted;
pub mod random;
mod released;
mod rules;
mod text;
mod trees;

use super::tree::Visit;
use super::*;
use crate::error::{Error, Setting};
use crate::game::{Cell, Colour, Rule, Size, format_cells};

const BLACK_WON: Option<Outcome> = Some(Outcome::Win(Colour::Black));
const WHITE_WON: Option<Outcome> = Some(Outcome::Win(Colour::White));

fn try_read(bytes: impl AsRef<[u8]>) -> Result<Collection, String> {
    Collection::read(bytes.as_ref(), &ReadOptions::new()).map_err(|error| error.to_string())
}

fn read(bytes: impl AsRef<[u8]>) -> Collection {
    try_read(bytes).unwrap()
}

fn read_as(bytes: impl AsRef<[u8]>, encoding: &str) -> Collection {
    Collection::read(bytes.as_ref(), &ReadOptions::new().with_encoding(encoding).unwrap()).unwrap()
}

fn written(collection: &Collection, format: Format) -> Vec<u8> {
    collection.write(format, None).unwrap().bytes
}

fn through_sgf(collection: &Collection) -> Collection {
    read(written(collection, Format::Sgf))
}

fn one(bytes: impl AsRef<[u8]>) -> Record {
    let [record] = read(bytes).records.try_into().unwrap();
    record
}

fn replay(record: &Record) -> Replay {
    record.replay(record.end_of_play().0, Rule::Freestyle).unwrap()
}

fn moves(record: &Record) -> String {
    format_cells(&replay(record).game.moves(), "")
}

fn games(collection: &Collection) -> Vec<String> {
    collection.records.iter().map(moves).collect()
}

fn has_note(collection: &Collection, part: &str) -> bool {
    collection.notes.iter().any(|note| note.contains(part))
}

fn library(nodes: &[u8]) -> Vec<u8> {
    [&b"\xffRenLib\xff\x03\x04"[..], &[0xff; 10], nodes].concat()
}

/// The whole tree, with each node's label and comment.
fn outline(record: &Record) -> String {
    let part = |visit| match visit {
        Visit::Enter(node) => {
            let played = record.move_at(node).map_or(String::new(), |played| played.to_string());
            let texts = [("'", record.label(node)), (":", record.comment(node))];
            let texts = texts.iter().filter(|(_, text)| !text.is_empty());
            let texts: String = texts.map(|(sign, text)| format!("{sign}{text}")).collect();
            format!("({played}{}{texts}", if record.is_highlighted(node) { "!" } else { "" })
        }
        Visit::Leave(_) => ")".to_owned(),
    };
    record.walk().map(part).collect()
}
