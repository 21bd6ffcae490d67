//! Follows the brackets of an SGF file. Damage costs only the variation or the game that it is in.

use anyhow::{Error, Result, anyhow, ensure};

use super::properties::{Builder, Place};
use super::syntax::{Scanner, first_tree, next_tree, starts_game};
use crate::io::text::counted;
use crate::record::reading::{PastLimit, Reading, line_at, on_line};
use crate::record::tree::Record;

const MAX_NESTING: usize = 100_000;
const MAX_VALUES_IN_A_NODE: usize = 100_000;

pub fn read(text: &str, reading: &mut Reading) -> Result<()> {
    let mut start = first_tree(text);
    let mut end = start.unwrap_or(0);
    // Some files repeat a root's properties in their variations. So a root ends the game before it only
    // once a game has turned out to lack its closing bracket.
    let mut stops_at_roots = false;
    let mut stray_texts = Vec::new();
    while let Some(at) = start {
        let mut tree = Tree::read(Scanner { text, at }, stops_at_roots, reading)?;
        if tree.is_open && !std::mem::replace(&mut stops_at_roots, true) {
            tree = Tree::read(Scanner { text, at }, stops_at_roots, reading)?;
        }
        let Tree { record, first_damage, bad_variations, end: stop, .. } = tree;
        match (record, first_damage) {
            (Some(record), None) => reading.add(record)?,
            (Some(record), Some((error, at))) => {
                reading.skip_variations(bad_variations, error, || on_line(line_at(text, at)))?;
                reading.add(record)?;
            }
            (None, damage) => {
                let (error, at) = damage.expect("a game is lost only by damage");
                reading.add_or_skip(Err(error), || on_line(line_at(text, at)))?;
            }
        }
        (start, end) = (next_tree(text, stop), stop);
        if start.is_some_and(|start| text[end..start].contains('[')) {
            stray_texts.push(end);
        }
    }
    if let Some(&first) = stray_texts.first() {
        reading.note_loss(format!(
            "text between two games is not read in {}, from line {} on; a stray ) may have cut a game short",
            counted(stray_texts.len(), "place"),
            line_at(text, first)
        ));
    }
    if text[end..].contains('[') {
        let line = line_at(text, end);
        reading.note_loss(format!("the text after the last game, from line {line}, is not read"));
    }
    Ok(())
}

/// One game as it was read.
#[derive(Default)]
struct Tree {
    /// `None` if the damage came before any variation, or if no line was whole.
    record: Option<Record>,
    /// The error, and its byte.
    first_damage: Option<(Error, usize)>,
    bad_variations: usize,
    /// Its closing bracket is missing.
    is_open: bool,
    /// The byte after it.
    end: usize,
}

impl Tree {
    /// It fails only for a file that is past a limit.
    fn read(mut scanner: Scanner, stops_at_roots: bool, reading: &mut Reading) -> Result<Tree> {
        let (mut tree, mut builder, mut values) =
            (Tree::default(), Builder::new(reading), Vec::new());
        // The places that the open brackets branch from. `None` is the place before the root.
        let (mut forks, mut current) = (Vec::<Option<Place>>::new(), None);
        // How many brackets were open at the damage whose variation is being skipped.
        let mut skipped_depth = None;
        let (mut has_whole_line, mut is_lost) = (false, false);
        loop {
            if skipped_depth.is_some() {
                scanner.skip_to_bracket();
            }
            if let (None, Some(place)) = (skipped_depth, &mut current) {
                builder.add_bare_moves(place, &mut scanner)?;
            }
            let next = scanner.peek();
            let is_next_game =
                stops_at_roots && !forks.is_empty() && starts_game(&scanner.text[scanner.at..]);
            let Some(next) = next.filter(|_| !is_next_game) else {
                tree.is_open = true;
                if skipped_depth.is_none() {
                    tree.add_damage(anyhow!("it is cut short: a closing ) is missing"), scanner.at);
                }
                break;
            };
            scanner.at += usize::from(matches!(next, '(' | ')' | ';'));
            match next {
                '(' => {
                    forks.push(current);
                    ensure!(
                        forks.len() <= MAX_NESTING,
                        PastLimit(MAX_NESTING, "nested variations")
                    );
                }
                ')' => {
                    has_whole_line = true;
                    skipped_depth = skipped_depth.filter(|&depth| depth < forks.len());
                    current = forks.pop().flatten().or(Some(Place::ROOT));
                    if forks.is_empty() {
                        break;
                    }
                }
                _ => {
                    let is_in_trunk = forks.len() == 1;
                    let read = scanner.values(&mut values, MAX_VALUES_IN_A_NODE);
                    let read = read.map_err(|error| (error, scanner.at));
                    match read.and_then(|()| builder.add_node(current, &values, is_in_trunk)) {
                        Ok(place) => current = Some(place),
                        Err((error, _)) if error.is::<PastLimit>() => return Err(error),
                        Err((error, at)) => {
                            tree.add_damage(error, at);
                            is_lost |= is_in_trunk && !has_whole_line;
                            skipped_depth = Some(forks.len());
                        }
                    }
                }
            }
        }
        let record = (has_whole_line && !is_lost).then(|| builder.finish());
        Ok(Tree { record, end: scanner.at, ..tree })
    }

    fn add_damage(&mut self, error: Error, at: usize) {
        self.first_damage.get_or_insert((error, at));
        self.bad_variations += 1;
    }
}
