//! RenLib's `.pos`: a count, then a byte for each move on 15x15.

use anyhow::{Context, Result, ensure};

use crate::game::{Size, parse_cells};
use crate::record::reading::Reading;
use crate::record::tree::{Move, Record, Rows};

const SIDE: u8 = 15;
const PASS: u8 = 0xf0;

/// People also save a list of moves as `.pos`, so the name alone is not enough.
pub fn recognises(bytes: &[u8], is_named_so: bool) -> bool {
    let fits = bytes.first().is_some_and(|&count| bytes.len() == 1 + usize::from(count));
    let is_text = || {
        encoding_rs::Encoding::for_bom(bytes).is_some()
            || str::from_utf8(bytes)
                .is_ok_and(|text| !text.contains(|c: char| c.is_control() && !c.is_whitespace()))
    };
    let is_move_list = || {
        str::from_utf8(bytes)
            .is_ok_and(|text| parse_cells(text).is_ok_and(|cells| !cells.is_empty()))
    };
    if is_named_so {
        fits && !is_move_list() || !is_text()
    } else {
        fits && !is_text() && bytes[0] < b' '
    }
}

pub fn read(bytes: &[u8], reading: &mut Reading) -> Result<()> {
    let (&count, codes) = bytes.split_first().context("it is empty")?;
    ensure!(
        usize::from(count) == codes.len(),
        "byte 0 promises {count} moves, and {} follow",
        codes.len()
    );
    let cell = |(at, &code): (usize, &u8)| {
        let pictured = Size::DEFAULT.cell((code % SIDE).into(), (code / SIDE).into());
        ensure!(pictured.is_some() || code == PASS, "byte {at}: {code:#04x} is no cell");
        Ok(pictured.map(|cell| Size::DEFAULT.mirrored(cell)))
    };
    let mut record = Record { rows: Rows::Bottom, ..Record::new(Size::DEFAULT) };
    record.push_line((1..).zip(codes).map(cell).collect::<Result<Vec<_>>>()?)?;
    reading.add(record)
}

/// `library` is as `merge::library` makes it.
pub fn write(library: &Record) -> Result<Vec<u8>> {
    let cells = library.main_line().map(|node| library.move_at(node).and_then(Move::cell));
    let code = |cell| library.pictured(cell).y * SIDE + cell.x;
    let codes = Vec::from_iter(cells.map(|cell| cell.map_or(PASS, code)));
    let count = u8::try_from(codes.len()).ok().context("a .pos file holds at most 255 moves")?;
    Ok([&[count], &codes[..]].concat())
}
