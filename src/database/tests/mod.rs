mod conversions;
mod editing;
mod files;
mod searching;
mod trees;

use anyhow::Result;
use rand::prelude::*;

use super::*;
use crate::engine::Score;
use crate::error::{Error, Setting};
use crate::game::samples::{cell, played};
use crate::game::{Game, Rule, Size, parse_cells};

/// 直接 in GBK.
const GBK_TEXT: &[u8] = b"\xd6\xb1\xbd\xd3";

fn key(moves: &str) -> Key {
    Key::of(&played(Rule::Renju, moves)).unwrap()
}

fn game(moves: &str) -> Game {
    Game::from_moves(Rule::Renju, Size::DEFAULT, &parse_cells(moves).unwrap()).unwrap()
}

fn file_of(database: &mut Database) -> Vec<u8> {
    let mut file = Vec::new();
    database.write(|write| Ok(write(&mut file)?)).unwrap();
    file
}

fn read(file: &[u8]) -> Result<Database> {
    Database::read(file, None, MAX_BYTES)
}

/// A plain file that declares no encoding, with this comment on h8.
fn legacy_file(comment: &[u8]) -> Vec<u8> {
    let length = [5 + comment.len() as u8, 0];
    [b"\x01\0\0\0\x05\0\x02\x0f\x0f\x07\x07", &length[..], b"\xff\0\0\0\0", comment].concat()
}

fn needs_encoding<T>(outcome: Result<T>) -> bool {
    let setting = outcome.err().and_then(|error| error.downcast_ref::<Error>()?.setting());
    setting == Some(Setting::Encoding)
}

fn has_bytes(file: &[u8], part: &[u8]) -> bool {
    file.windows(part.len()).any(|window| window == part)
}

fn comment(database: &mut Database, moves: &str, text: &str) {
    database.set_comment(&played(Rule::Renju, moves), text).unwrap();
}

fn appraise(database: &mut Database, moves: &str, appraisal: Appraisal) {
    database.update(key(moves), |entry| entry.appraisal = appraisal).unwrap();
}

fn valued(value: i16, depth: i16) -> Appraisal {
    Appraisal { value: Value(value), depth, bound: Bound::Exact, ..Appraisal::UNDECIDED }
}

fn labelled(label: Label) -> Appraisal {
    Appraisal { label, ..Appraisal::UNDECIDED }
}

fn comments(database: &Database) -> Vec<String> {
    database.entries().map(|(_, entry)| database.decode(&entry.comment)).collect()
}

fn board_texts(database: &Database, moves: &str) -> Vec<String> {
    let children = database.children(&played(Rule::Renju, moves)).unwrap();
    let with_text = children.iter().filter(|child| !child.board_text.is_empty());
    with_text.map(|child| format!("{} {}", child.cell, child.board_text)).collect()
}

fn worded(notes: &[Note]) -> Vec<String> {
    notes.iter().map(Note::to_string).collect()
}

fn sorted_entries(database: &Database) -> Vec<(Key, Entry)> {
    let mut entries = Vec::from_iter(database.entries());
    entries.iter_mut().for_each(|(_, entry)| entry.board_texts.sort());
    entries
}

/// Short games near the centre, so that many positions are mirror images or transpositions.
fn random_database(rng: &mut StdRng) -> Database {
    let mut database = Database::new();
    let cells = Vec::from_iter(Size::DEFAULT.cells().filter(|one| one.distance(cell("h8")) <= 1));
    for _ in 0..40 {
        let count = rng.random_range(0..6);
        let moves = Vec::from_iter(cells.sample(rng, count + 1).copied());
        let game = Game::from_moves(Rule::Renju, Size::DEFAULT, &moves[1..]).unwrap();
        if rng.random_bool(0.8) {
            database.learn_path(&game).unwrap();
        }
        let score = Score(*[-29_990, 29_991, 37, 0].choose(rng).unwrap());
        let found = Appraisal::searched(score, rng.random_range(0..9), Rule::Renju);
        let label = *[found.label, found.label, Label::Always, Label::Won].choose(rng).unwrap();
        let appraisal = *[Appraisal { label, ..found }, labelled(label)].choose(rng).unwrap();
        database
            .update(Key::of(game.position()).unwrap(), |entry| entry.appraisal = appraisal)
            .unwrap();
        let text = ["", "two\nlines", "花月]", "@BTXT@77"].choose(rng).unwrap();
        database.set_comment(game.position(), text).unwrap();
        let text = ["", "5A", "W9", "a", "c2", "BW*"].choose(rng).unwrap();
        database.set_board_text(game.position(), moves[0], text).unwrap();
    }
    database
}
