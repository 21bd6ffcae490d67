//! Between a database and each other format, all that goes in comes back or is named in a note.

use std::collections::BTreeSet;

use encoding_rs::{GBK, UTF_8};

use super::note::Field;
use super::*;
use crate::game::{Colour, Position};
use crate::record::tests::random::{WRITTEN, random_files, read_named};
use crate::record::{self, Collection, Content, Format, Mark, Move, NodeId, Record, Visit};

/// The position at `node` by the referee, if the sides have taken turns all the way there.
fn position_in_turn(record: &Record, node: NodeId) -> Option<Position> {
    let in_turn = |node| {
        let position = record.game_at(node, Rule::Renju).ok()?.position().clone();
        let is_pass = matches!(record.move_at(node), Some(Move::Pass(_)));
        let is_due = position.to_move == Colour::after(position.stones().len());
        (!is_pass && is_due && Key::of(&position).is_ok()).then_some(position)
    };
    let positions: Option<Vec<_>> = record.path_to(node).into_iter().map(in_turn).collect();
    positions?.pop()
}

/// Checks each node of `record`, and returns how many came back and how many a note has to count.
fn compare_nodes(record: &Record, database: &Database, notes: &[Note]) -> [usize; 2] {
    let texts_disagree = notes.iter().any(|note| matches!(note, Note::BoardTextsDisagree(_)));
    let mut counts = [0, 0];
    for visit in record.walk() {
        let Visit::Enter(node) = visit else { continue };
        let Some(position) = position_in_turn(record, node) else {
            counts[1] += 1;
            continue;
        };
        let context = || format!("{node:?} of {} with {notes:?}", record.snapshot());
        let is_there = database.contains(&Key::of(&position).unwrap());
        assert!(is_there || position.stones().is_empty(), "{}", context());
        let comment = format!("\n\n{}\n\n", database.comment(&position));
        let mut paragraphs = record.comment(node).split("\n\n").filter(|text| !text.is_empty());
        assert!(
            paragraphs.all(|text| comment.contains(&format!("\n\n{text}\n\n"))),
            "{}",
            context()
        );

        let labels = record
            .children(node)
            .filter_map(|child| Some((record.move_at(child)?.cell()?, record.label(child))));
        let marks = record.marks(node).iter().filter_map(|(cell, mark)| match mark {
            Mark::Text(text) => Some((*cell, text.as_str())),
            _ => None,
        });
        let children = database.children(&position).unwrap();
        for (cell, text) in labels.chain(marks).filter(|(_, text)| !text.is_empty()) {
            let is_kept =
                children.iter().any(|child| child.cell == cell && child.board_text == text);
            assert!(is_kept || texts_disagree, "{}", context());
        }
        counts[0] += 1;
    }
    counts
}

/// The kinds of thing that `compare_nodes` does not look for, since no database holds them.
fn assert_the_rest_is_named(games: &Collection, notes: &[Note]) {
    use Content::{Comments, Labels, Passes, Rule, SetUps, SideToMove, Size, Variations};
    let mut rest = Content::held_by(&games.records);
    rest.retain(|kind| {
        ![Variations, Comments, Labels, SetUps, SideToMove, Passes, Rule, Size].contains(kind)
    });
    assert!(rest.is_empty() || notes.contains(&Note::NotInDatabase(rest)), "{notes:?}");
}

#[test]
fn all_that_goes_into_a_database_is_there_or_is_named_in_a_note() {
    let mut rng = StdRng::seed_from_u64(33);
    let (mut formats, mut kept, mut counted, mut refusals) = (BTreeSet::new(), 0, 0, 0);
    for _ in 0..60 {
        for (bytes, encoding) in random_files(&mut rng) {
            let truth = read_named(&bytes, None, Some(encoding)).unwrap();
            // The user may or may not name the encoding. The truth must come back either way.
            for source in [Ok(truth.clone()), read_named(&bytes, None, None)].into_iter().flatten()
            {
                let (mut database, labels) = (Database::new(), Labels::usual_for(source.format));
                let outcome = database.absorb_trees(&source.records, Rule::Renju, labels);
                let Ok(notes) = outcome else {
                    assert!(!source.is_whole && needs_encoding(outcome));
                    refusals += 1;
                    continue;
                };
                let saved = read(&file_of(&mut database)).unwrap();
                let counts = truth.records.iter().map(|game| compare_nodes(game, &saved, &notes));
                let [nodes, positions] = counts.fold([0, 0], |a, b| [a[0] + b[0], a[1] + b[1]]);
                assert!(
                    positions == 0 || notes.contains(&Note::OutOfTurn { positions }),
                    "{positions} {notes:?} {:?}",
                    Vec::from_iter(truth.records.iter().map(Record::snapshot))
                );
                assert_the_rest_is_named(&truth, &notes);
                (kept, counted) = (kept + nodes, counted + positions);
                formats.insert(source.format.to_string());
            }
        }
    }
    assert_eq!(formats.len(), 11);
    assert!(kept > 5000 && counted > 300 && refusals > 30, "{kept} {counted} {refusals}");
}

/// Returns how many records came back whole.
fn compare_records(
    before: &Database,
    after: &Database,
    notes: &[Note],
    cannot_hold: &[Content],
) -> usize {
    let lacks = |content| cannot_hold.contains(&content);
    let lacks_field = |wanted| {
        let is_counted =
            |note: &Note| matches!(note, Note::NotInLabels { field, .. } if *field == wanted);
        lacks(Content::Labels) || notes.iter().any(is_counted)
    };
    let (mut whole, after) = (0, sorted_entries(after));
    for (key, old) in sorted_entries(before) {
        let found = after.iter().find(|(own, _)| *own == key).map(|(_, entry)| entry.clone());
        // Outside SGF, the empty board has a record only if it has something to say.
        let Some(new) = found.or_else(|| (key == super::key("")).then(Entry::default)) else {
            assert!(lacks(Content::Variations), "{key:?} {notes:?} {cannot_hold:?}");
            continue;
        };
        let (was, is) = (old.appraisal, new.appraisal);
        for (is_kept, is_named) in [
            (new.comment == old.comment, lacks(Content::Comments)),
            (new.board_texts == old.board_texts, lacks(Content::Labels)),
            (is.label == was.label, lacks_field(Field::Label)),
            (is.value == was.value, lacks_field(Field::Value)),
            (is.depth == was.depth, lacks_field(Field::Depth)),
        ] {
            assert!(is_kept || is_named, "{old:?} became {new:?} with {notes:?} {cannot_hold:?}");
        }
        whole += usize::from(new == old);
    }
    whole
}

#[test]
fn all_that_comes_out_of_a_database_goes_back_in_or_is_named_in_a_note() {
    let mut rng = StdRng::seed_from_u64(34);
    let (mut whole, mut refusals) = ([0; WRITTEN.len()], 0);
    for round in 0..45 {
        let truth = random_database(&mut rng);
        // The file is in UTF-8, or in a code page that the user names, or in one that nobody names.
        let (encoding, named) = [(UTF_8, None), (GBK, Some(GBK)), (GBK, None)][round % 3];
        let mut stored = Database::in_encoding(encoding);
        assert_eq!(stored.absorb(&truth).unwrap(), []);
        let source = Database::read(&file_of(&mut stored)[..], named, MAX_BYTES).unwrap();

        let mut copy = Database::new();
        assert!(!copy.absorb(&source).unwrap().iter().any(Note::is_loss));
        let mut again = Database::new();
        again
            .absorb(&Database::read(&file_of(&mut copy)[..], Some(encoding), MAX_BYTES).unwrap())
            .unwrap();
        assert_eq!(sorted_entries(&again), sorted_entries(&truth));

        for (index, format) in WRITTEN.into_iter().enumerate() {
            let (trees, notes) = source.trees(BoardFilter::ALL, format).unwrap();
            let written = trees.write(format, None).map_err(anyhow::Error::from);
            let Ok(file) = written else {
                assert!(source.undecoded_note().is_some() && needs_encoding(written));
                refusals += 1;
                continue;
            };
            let label = if format == Format::Sgf { "utf-8" } else { encoding.name() };
            let games = read_named(&file.bytes, Some(format), Some(label)).unwrap();
            let mut again = Database::new();
            again.absorb_trees(&games.records, Rule::Renju, Labels::usual_for(format)).unwrap();
            let cannot_hold = file.typed_notes.iter().find_map(|note| match note {
                record::Note::CannotHold(_, contents) => Some(&contents[..]),
                _ => None,
            });
            whole[index] +=
                compare_records(&truth, &again, &notes, cannot_hold.unwrap_or_default());
        }
    }
    assert!(
        whole[0] > 1000 && whole[1] > 1000 && !whole.contains(&0) && refusals > 10,
        "{whole:?} {refusals}"
    );
}
