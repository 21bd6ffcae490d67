//! Yixin-Board's `.sav`: the height, the width, a count, and then a row and a column for each move.

use anyhow::{Context, Result, ensure};

use crate::game::Size;
use crate::io::text::excerpt;
use crate::record::reading::{Reading, filled_lines};
use crate::record::tree::{Record, Rows};

pub fn recognises(text: &str) -> bool {
    filled_lines(text).take(3).filter(|(_, line)| line.parse::<u16>().is_ok()).count() == 3
}

pub fn read(text: &str, reading: &mut Reading) -> Result<()> {
    let mut lines = filled_lines(text);
    let [height, width, count] =
        [(); 3].map(|()| lines.next().and_then(|(_, line)| line.parse().ok()).unwrap_or(0));
    let size = Size::new(width, height).context("line 1")?;
    let cell = |(number, line): (usize, &str)| {
        let fields = line.split([' ', '\t', ',']).filter(|field| !field.is_empty());
        let numbers: Option<Vec<i64>> = fields.map(|field| field.parse().ok()).collect();
        let cell = match numbers.as_deref() {
            Some([-1, -1]) => Some(None),
            Some(&[row, column]) => size.cell(column, row).map(|cell| Some(size.mirrored(cell))),
            _ => None,
        };
        cell.with_context(|| {
            format!("line {number}: expected a row and a column on {size}, found {}", excerpt(line))
        })
    };
    let cells: Vec<_> = lines.take(usize::from(u16::MAX) + 1).map(cell).collect::<Result<_>>()?;
    ensure!(
        cells.len() as i64 == count,
        "its third line promises {count} moves, and {} follow",
        cells.len()
    );
    let mut record = Record { rows: Rows::Bottom, ..Record::new(size) };
    record.push_line(cells)?;
    reading.add(record)
}
