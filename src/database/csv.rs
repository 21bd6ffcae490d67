//! A database as a table for a spreadsheet.

use super::{Appraisal, Database};
use crate::game::{Colour, Rule, Size, format_cells};

pub const CSV_HEADER: &str = "rule,size,black,white,label,value,depth,bound,comment\n";

/// A spreadsheet must not take a comment for a formula.
fn quoted(text: &str) -> String {
    let guard = if text.starts_with(['=', '+', '-', '@']) { "'" } else { "" };
    format!("\"{guard}{}\"", text.replace('"', "\"\""))
}

impl Database {
    /// A row for each position of one rule and board, or of all.
    pub fn csv(&self, board: Option<(Rule, Size)>) -> String {
        let rows = self.entries().filter_map(|(key, entry)| {
            let position = key.position()?;
            let (rule, size) = (position.rule, position.size());
            board.is_none_or(|board| board == (rule, size)).then_some(())?;
            let [black, white] = Colour::BOTH.map(|colour| {
                let cells = position.cells_of(colour).into_iter().map(|cell| size.mirrored(cell));
                format_cells(&Vec::from_iter(cells), "")
            });
            let Appraisal { label, value, depth, bound } = entry.appraisal;
            let [label, comment] = [String::from_iter(label.letter()), self.decode(&entry.comment)]
                .map(|text| quoted(&text));
            Some(format!(
                "{rule},{size},{black},{white},{label},{value},{depth},{},{comment}\n",
                bound.name()
            ))
        });
        std::iter::once(CSV_HEADER.to_owned()).chain(rows).collect()
    }
}
