//! For random games and each pair of formats, all that goes in comes back or is named in a note.

use std::collections::BTreeSet;

use rand::prelude::*;

use super::*;
use crate::game::{Choice, OpeningRule, SeatedGame};

const WRITTEN: [Format; 5] =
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

fn stones(record: &Record, node: NodeId) -> BTreeSet<(Cell, usize)> {
    let own = |node| {
        let set_up =
            record.set_up(node).iter().map(|&(cell, colour)| (cell, colour.unwrap().index()));
        set_up.chain(record.move_at(node).and_then(|it| Some((it.cell()?, it.colour().index()))))
    };
    record.path_to(node).into_iter().flat_map(own).collect()
}

/// Something that a record says. `kind` is `None` for a position of its main line.
#[derive(Debug)]
struct Fact {
    kind: Option<Content>,
    words: String,
    is_in_variation: bool,
    /// The sides have not simply taken turns up to here.
    follows_pass: bool,
}

/// A position is named by its stones, so that it is the same after any change of a tree's shape.
/// `view` turns a cell into the orientation in which two records are compared.
fn facts(record: &Record, view: &dyn Fn(Cell) -> Cell) -> Vec<Fact> {
    let mut facts = Vec::new();
    let position = |node| {
        let stones =
            stones(record, node).into_iter().map(|(cell, colour)| (view(cell).to_string(), colour));
        format!("{:?}", BTreeSet::from_iter(stones))
    };
    let main_line = Vec::from_iter(record.main_line());
    for node in record.all_nodes() {
        let is_in_variation = node != NodeId::ROOT && !main_line.contains(&node);
        let is_out_of_turn = |&node: &NodeId| {
            let all = stones(record, node);
            let black = all.iter().filter(|stone| stone.1 == 0).count();
            let is_last_turn = |played: Move| {
                played.cell().is_some() && played.colour() != Colour::after(all.len())
            };
            black != all.len().div_ceil(2) || !record.move_at(node).is_none_or(is_last_turn)
        };
        let follows_pass = record.path_to(node).iter().any(is_out_of_turn);
        let mut add = |kind, words| facts.push(Fact { kind, words, is_in_variation, follows_pass });
        let here = position(node);
        add(None, here.clone());
        for paragraph in record.comment(node).split("\n\n").filter(|text| !text.is_empty()) {
            add(Some(Content::Comments), format!("{here} comment {paragraph}"));
        }
        let played = record.move_at(node);
        if let Some(cell) = played.and_then(Move::cell).filter(|_| !record.label(node).is_empty()) {
            let before = position(record.parent(node).unwrap());
            add(
                Some(Content::Labels),
                format!("{before} {} {:?}", view(cell), Mark::Text(record.label(node).into())),
            );
        }
        for (cell, mark) in record.marks(node) {
            let kind = if matches!(mark, Mark::Text(_)) { Content::Labels } else { Content::Marks };
            add(Some(kind), format!("{here} {} {mark:?}", view(*cell)));
        }
        let millis = record.node(node).millis;
        let event = record.property(node, "EV");
        for (kind, is_there, words) in [
            (Content::Highlights, record.is_highlighted(node), String::new()),
            (Content::SetUps, !record.set_up(node).is_empty(), String::new()),
            (
                Content::SideToMove,
                record.stated_turn(node).is_some(),
                format!("{:?}", record.stated_turn(node)),
            ),
            (Content::Passes, matches!(played, Some(Move::Pass(_))), format!("{played:?}")),
            (Content::Times, millis > 0, millis.to_string()),
            (Content::Properties, event.is_some(), format!("{event:?}")),
        ] {
            if is_there {
                let place = if kind == Content::Properties { "" } else { &here };
                add(Some(kind), format!("{place} {kind:?} {words}"));
            }
        }
    }
    let swaps = record.opening.as_ref().map(|(rule, choices)| (rule, choices.len()));
    for (kind, words) in [
        (
            Content::Players,
            record
                .players
                .iter()
                .any(|name| !name.is_empty())
                .then(|| format!("{:?}", record.players)),
        ),
        (Content::Rule, record.rule().map(|rule| rule.to_string())),
        (Content::Result, record.result().map(|result| format!("{result:?}"))),
        (Content::Opening, swaps.map(|swaps| format!("{swaps:?}"))),
        (
            Content::Opening,
            (record.swap_stones > 0).then(|| format!("{} before a swap", record.swap_stones)),
        ),
        (Content::Size, Some(record.size().to_string())),
    ] {
        facts.extend(words.map(|words| Fact {
            kind: Some(kind),
            words,
            is_in_variation: false,
            follows_pass: false,
        }));
    }
    facts
}

fn is_named(fact: &Fact, game: usize, notes: &[Note]) -> bool {
    notes.iter().any(|note| match note {
        Note::OneGame { written, .. } => game + 1 != *written,
        Note::CannotHold(_, lost) | Note::OneTree(_, lost) => {
            fact.kind.is_some_and(|kind| lost.contains(&kind))
                || fact.is_in_variation && lost.contains(&Content::Variations)
                || fact.follows_pass && lost.contains(&Content::Passes)
        }
        Note::LabelsInComments(_) => fact.kind == Some(Content::Labels),
        _ => false,
    })
}

/// Returns how many facts came back, and how many were named in a note instead.
fn compare(before: &Collection, after: &Collection, notes: &[Note]) -> [usize; 2] {
    let mut counts = [0, 0];
    for (game, record) in before.records.iter().enumerate() {
        // The picture is kept if both have one, and otherwise the names are.
        let has_pictures = [record, &after.records[0]].iter().all(|it| it.rows != Rows::Unstated);
        let facts_of = |record: &Record| {
            facts(record, &|cell| if has_pictures { record.pictured(cell) } else { cell })
        };
        let kept =
            BTreeSet::from_iter(after.records.iter().flat_map(facts_of).map(|fact| fact.words));
        for fact in facts_of(record).into_iter().filter(|fact| fact.words != "{}") {
            let is_kept = kept.contains(&fact.words);
            assert!(
                is_kept || is_named(&fact, game, notes),
                "{:?} to {:?} loses {fact:?} with only the notes {notes:?}:\n{}",
                before.format,
                after.format,
                record.snapshot()
            );
            counts[usize::from(!is_kept)] += 1;
        }
    }
    counts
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
fn random_files(rng: &mut StdRng) -> Vec<(Vec<u8>, &'static str)> {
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

fn read_named(
    bytes: &[u8],
    format: Option<Format>,
    encoding: Option<&str>,
) -> Result<Collection, Error> {
    let name = if format == Some(Format::Pos) { "a.pos" } else { "" };
    let options = ReadOptions::new().with_size(Size::DEFAULT).with_name(name.as_ref());
    Collection::read(bytes, &encoding.into_iter().try_fold(options, ReadOptions::with_encoding)?)
}

#[test]
fn all_that_goes_in_comes_back_or_is_named_in_a_note() {
    let mut rng = StdRng::seed_from_u64(32);
    let (mut counts, mut pairs, mut refusals, mut kept_bytes) = ([0, 0], BTreeSet::new(), 0, 0);
    for _ in 0..150 {
        for (bytes, encoding) in random_files(&mut rng) {
            let truth = read_named(&bytes, None, Some(encoding)).unwrap();
            let mut count =
                |more: [usize; 2]| counts = [0, 1].map(|side| counts[side] + more[side]);
            let merged = truth.merge().unwrap();
            count(compare(&truth, &through_sgf(&merged), &merged.typed_notes));
            // The user may or may not name the encoding. The truth must come back either way.
            let unnamed =
                read_named(&bytes, None, None).map_err(|error| assert!(error.setting().is_some()));
            for (source, target) in [Ok(&truth), unnamed.as_ref()]
                .into_iter()
                .flatten()
                .flat_map(|source| WRITTEN.map(|target| (source, target)))
            {
                let file = match source.write(target, None) {
                    Ok(file) => file,
                    Err(error) => {
                        let is_undecoded =
                            !source.is_whole && error.setting() == Some(Setting::Encoding);
                        assert!(is_undecoded || target == Format::Psq, "{error}");
                        refusals += usize::from(is_undecoded);
                        continue;
                    }
                };
                if file.bytes.is_empty() {
                    assert!(file.notes.iter().any(|note| note.contains("without moves")));
                    continue;
                }
                let again = read_named(
                    &file.bytes,
                    Some(target),
                    Some(if target == Format::Sgf { "utf-8" } else { encoding }),
                )
                .unwrap();
                assert!(again.is_whole && again.format == target, "{:?}", again.notes);
                count(compare(&truth, &again, &file.typed_notes));
                kept_bytes += usize::from(!source.is_whole && target == Format::RenLib);
                pairs.insert(format!("{} {target}", source.format));
            }
        }
    }
    assert_eq!(pairs.len(), 11 * WRITTEN.len());
    assert!(counts.iter().all(|&count| count > 10_000) && refusals > 100 && kept_bytes > 100);
}
