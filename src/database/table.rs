//! A database as a table for a spreadsheet, in CSV.

use anyhow::Result;

use super::appraisal::Appraisal;
use super::boards::BoardFilter;
use super::key::board_of;
use super::note::Note;
use super::positions::Database;
use crate::game::{Colour, format_cells};

const COLUMNS: [&str; 10] = [
    "rule",
    "size",
    "black",
    "white",
    "label",
    "value",
    "depth",
    "bound",
    "comment",
    "board_texts",
];

/// A spreadsheet must not take a text for a formula.
fn as_text(text: String) -> String {
    if text.starts_with(['=', '+', '-', '@']) { format!("'{text}") } else { text }
}

impl Database {
    /// A row for each position that `filter` takes. Cells are named with row 1 at the bottom.
    pub fn table(&self, filter: BoardFilter) -> Result<(Vec<u8>, Vec<Note>)> {
        let (mut table, mut records) = (csv::Writer::from_writer(Vec::new()), 0);
        table.write_record(COLUMNS)?;
        let is_taken = |key: &[u8]| {
            board_of(key).map_or(filter == BoardFilter::ALL, |board| filter.takes(board))
        };
        for (key, entry) in self.entries().filter(|(key, _)| is_taken(&key.0)) {
            let Some(position) = key.position() else {
                records += 1;
                continue;
            };
            let size = position.size();
            let [black, white] = Colour::BOTH.map(|colour| {
                let cells = position.cells_of(colour).into_iter().map(|cell| size.mirrored(cell));
                format_cells(&Vec::from_iter(cells), "")
            });
            let texts = entry.board_texts.iter().filter(|(cell, _)| size.contains(*cell));
            let texts =
                texts.map(|(cell, text)| format!("{}:{}", size.mirrored(*cell), self.decode(text)));
            let Appraisal { label, value, depth, bound } = entry.appraisal;
            table.write_record([
                position.rule.to_string(),
                size.to_string(),
                black,
                white,
                as_text(String::from_iter(label.letter())),
                value.0.to_string(),
                depth.to_string(),
                bound.name().to_owned(),
                as_text(self.decode(&entry.comment)),
                Vec::from_iter(texts).join("\n"),
            ])?;
        }
        let unplayable = (records > 0).then_some(Note::Unplayable { records });
        Ok((table.into_inner()?, self.undecoded_note().into_iter().chain(unplayable).collect()))
    }
}
