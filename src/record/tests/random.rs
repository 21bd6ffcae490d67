//! Random games as files of every format, for the property tests of conversions.

use std::collections::BTreeSet;

use rand::prelude::*;

use super::*;
use crate::game::{Choice, OpeningRule, SeatedGame};

pub const WRITTEN: [Format; 5] =
    [Format::Sgf, Format::RenLib, Format::Pos, Format::Psq, Format::MoveList];

fn random_text(rng: &mut StdRng) -> String {
    let parts =
        ["a", "win", "]", "\\", ":", "(", ";", " b", "花月", "甲", "\nx", "\n\ny", "{", "#"];
    format!(
        "t{}",
        String::from_iter((0..rng.random_range(0..4)).map(|_| *parts.choose(rng).unwrap()))
    )
}

fn random_name(rng: &mut StdRng) -> String {
    ["Ann", "Bob Li", "王五"].choose(rng).unwrap().to_string()
}

/// Few cells, so that games often share their first moves. They lie so that no two positions are
/// mirror images, and hold no five.
fn free_cell(record: &Record, node: NodeId, rng: &mut StdRng) -> Option<Cell> {
    let taken = stones(record, node);
    let cells = (0..12).map(|index| Cell { x: 4 + index % 3, y: 10 + index / 3 });
    let free = cells.filter(|cell| !taken.iter().any(|(stone, _)| stone == cell));
    free.take(if taken.len() < 2 { 2 } else { 12 }).choose(rng)
}

fn random_record(rng: &mut StdRng) -> Record {
    let mut record = Record::new(Size::DEFAULT);
    record.rows = *[Rows::Bottom, Rows::Top].choose(rng).unwrap();
    record.set_rule(*[None, Some(Rule::Renju), Some(Rule::Standard)].choose(rng).unwrap());
    record.set_result(*[None, BLACK_WON, Some(Outcome::Draw)].choose(rng).unwrap());
    if rng.random_bool(0.3) {
        Colour::BOTH.into_iter().for_each(|colour| record.set_player(colour, &random_name(rng)));
        record.add_property(NodeId::ROOT, "EV", &random_text(rng));
    }
    let (mut tips, mut turn) = (vec![NodeId::ROOT], Colour::Black);
    if rng.random_bool(0.2) {
        let white = Vec::from_iter(rng.random_bool(0.7).then_some(Cell { x: 9, y: 2 }));
        turn = *Colour::BOTH.choose(rng).unwrap();
        record.set_up_root([&[Cell { x: 12, y: 4 }], &white], Some(turn));
    } else if rng.random_bool(0.3) {
        let mut seated =
            SeatedGame::new(OpeningRule::Swap2, Rule::Standard, Size::DEFAULT).unwrap();
        for _ in 0..3 {
            let cell = free_cell(&record, tips[0], rng).unwrap();
            seated.choose(Choice::Place(cell)).unwrap();
            tips[0] = record.push_in_turn(tips[0], Some(cell));
        }
        record.set_opening(&seated.after([Choice::Swap]).unwrap());
    }
    for _ in 0..rng.random_range(1..9) {
        let parent =
            if rng.random_bool(0.8) { tips[tips.len() - 1] } else { *tips.choose(rng).unwrap() };
        let colour = record.move_at(parent).map_or(turn, |before| !before.colour());
        let cell = free_cell(&record, parent, rng).filter(|_| rng.random_bool(0.93));
        tips.push(record.play(parent, Move::new(colour, cell)).unwrap());
    }
    // Many records have only one kind of thing, so that its note cannot hide behind another's.
    let chances = [(); 6].map(|()| if rng.random_bool(0.4) { 0.3 } else { 0.0 });
    for node in Vec::from_iter(record.all_nodes()) {
        let (is_stone, corner) =
            (record.move_at(node).and_then(Move::cell).is_some(), Cell { x: 0, y: 1 });
        let [comment, label, text, mark, highlight, time] =
            chances.map(|chance| rng.random_bool(chance));
        let short_text = |rng: &mut StdRng| random_name(rng).chars().take(2).collect::<String>();
        record.set_comment(node, &if comment { random_text(rng) } else { String::new() });
        record.set_label(node, &if label && is_stone { short_text(rng) } else { String::new() });
        let marks = [text.then(|| Mark::Text(short_text(rng))), mark.then_some(Mark::Square)];
        record
            .set_marks(node, marks.into_iter().flatten().map(|mark| (corner, mark)).collect())
            .unwrap();
        record.set_highlighted(node, highlight);
        record.set_millis(node, if time && is_stone { rng.random_range(1..9) } else { 0 });
    }
    record
}

pub fn stones(record: &Record, node: NodeId) -> BTreeSet<(Cell, usize)> {
    let own = |node| {
        let set_up =
            record.set_up(node).iter().map(|&(cell, colour)| (cell, colour.unwrap().index()));
        set_up.chain(record.move_at(node).and_then(|it| Some((it.cell()?, it.colour().index()))))
    };
    record.path_to(node).into_iter().flat_map(own).collect()
}

/// The first game's stones in each format that we only read.
fn read_only_files(record: &Record) -> Vec<String> {
    let cells = Vec::from_iter(record.main_line().filter_map(|node| record.move_at(node)?.cell()));
    let each = |words: &dyn Fn(usize, u8, u8) -> String| {
        String::from_iter(
            cells.iter().enumerate().map(|(index, cell)| words(index, cell.x, cell.y)),
        )
    };
    let (names, count) = (format_cells(&cells, " "), cells.len());
    let contest = |index: usize, x: u8, y: u8| {
        format!(";{}({},{})", ["B", "W"][index % 2], char::from(b'A' + x), y + 1)
    };
    let files = vec![
        format!("15\n15\n{count}\n{}", each(&|_, x, y| format!("{} {x}\n", 14 - y))),
        format!(
            "Cup=[Ann,王五,+,{},,R,a note]",
            each(&|_, x, y| format!("{:X}{:X}", x + 1, y + 1))
        ),
        format!(
            "<database><game bresult=\"0\" alt=\"a1\"><move>{names}</move><info>花月</info></game></database>"
        ),
        format!("https://renju-note.com/#g:{},p:A2", format_cells(&cells, "")),
        format!("Ann\nBob\n{}", each(&|index, x, y| format!("{x},{y},{index}\n"))),
        format!("{{[C5][Ann][王五][先手胜][today][Cup]{}}}", each(&contest)),
        format!("[Black \"Ann\"]\n[White \"Bob\"]\n[GameType \"61,15\"]\n1. {names} 0-1"),
    ];
    if cells.is_empty() { Vec::new() } else { files }
}

/// Random games as a file of each format: its bytes, and the encoding of its text.
pub fn random_files(rng: &mut StdRng) -> Vec<(Vec<u8>, &'static str)> {
    let games =
        Collection::new(Vec::from_iter((0..rng.random_range(1..4)).map(|_| random_record(rng))));
    let mut files = Vec::from_iter(
        read_only_files(&games.records[0]).into_iter().map(|text| (text.into_bytes(), "utf-8")),
    );
    for format in WRITTEN {
        files.extend(games.write(format, None).map(|file| (file.bytes, "utf-8")));
    }
    for format in [Format::RenLib, Format::Psq] {
        files.extend(games.write(format, Some("gbk")).map(|file| (file.bytes, "gbk")));
    }
    let sgf = String::from_utf8(written(&games, Format::Sgf)).unwrap().replace("CA[UTF-8]", "");
    files.push((encoding_rs::GBK.encode(&sgf).0.into_owned(), "gbk"));
    files
}

pub fn read_named(
    bytes: &[u8],
    format: Option<Format>,
    encoding: Option<&str>,
) -> Result<Collection, Error> {
    let name = if format == Some(Format::Pos) { "a.pos" } else { "" };
    let options = ReadOptions::new().with_size(Size::DEFAULT).with_name(name.as_ref());
    Collection::read(bytes, &encoding.into_iter().try_fold(options, ReadOptions::with_encoding)?)
}
