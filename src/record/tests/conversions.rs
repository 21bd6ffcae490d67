//! For random games and each pair of formats, all that goes in comes back or is named in a note.
//! The pairs with a position database are in `database/tests/conversions.rs`.

use std::collections::BTreeSet;

use rand::prelude::*;

use super::random::{WRITTEN, random_files, read_named, stones};
use super::*;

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
