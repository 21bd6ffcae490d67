//! A table of text, for the terminal or for a page.

use maud::{Markup, html};
use unicode_width::UnicodeWidthStr;

use crate::io::text::printable;

pub struct TextTable {
    /// The first is the heading.
    rows: Vec<Vec<String>>,
    /// These align left, and all others right.
    text_columns: &'static [usize],
}

impl TextTable {
    pub fn new(
        headings: impl IntoIterator<Item = impl Into<String>>,
        text_columns: &'static [usize],
    ) -> TextTable {
        TextTable {
            rows: vec![headings.into_iter().map(|heading| printable(&heading.into())).collect()],
            text_columns,
        }
    }

    pub fn push(&mut self, row: impl IntoIterator<Item = String>) {
        self.rows.push(row.into_iter().map(|cell| printable(&cell)).collect());
    }

    pub fn text(&self) -> String {
        let widest =
            |column: usize| self.rows.iter().map(|row| row[column].width()).max().unwrap_or(0);
        let widths: Vec<usize> = (0..self.rows[0].len()).map(widest).collect();
        let pad = |(column, cell): (usize, &String)| {
            let padding = " ".repeat(widths[column] - cell.width());
            if self.text_columns.contains(&column) {
                format!("{cell}{padding}  ")
            } else {
                format!("{padding}{cell}  ")
            }
        };
        self.rows
            .iter()
            .map(|row| {
                row.iter().enumerate().map(pad).collect::<String>().trim_end().to_owned() + "\n"
            })
            .collect()
    }

    pub fn json(&self) -> serde_json::Value {
        serde_json::json!({ "rows": self.rows, "text_columns": self.text_columns })
    }

    /// On a narrow screen, each row becomes a card.
    pub fn html(&self) -> Markup {
        html! { div.cards { (self.grid()) } }
    }

    pub fn grid(&self) -> Markup {
        let is_text = |column: usize| self.text_columns.contains(&column);
        html! {
            div.scroll { table {
                thead { tr { @for (column, cell) in self.rows[0].iter().enumerate() { th.text[is_text(column)] { (cell) } } } }
                tbody { @for row in &self.rows[1..] {
                    tr { @for (column, cell) in row.iter().enumerate() { td.text[is_text(column)] data-heading=(self.rows[0][column]) { (cell) } } }
                } }
            } }
        }
    }
}
