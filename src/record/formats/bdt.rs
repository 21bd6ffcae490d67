//! ShowRenju's `.bdt`: a game on each line, as `event=[black,white,result,moves,offer,swap,comment]`.

use anyhow::{Context, Result, bail, ensure};

use crate::game::{Cell, Colour, Size, format_cells};
use crate::io::text::excerpt;
use crate::record::reading::{Reading, filled_lines, on_line};
use crate::record::tree::{NodeId, Outcome, Record, Rows};

pub fn recognises(first_line: &str) -> bool {
    first_line.split_once("=[").is_some_and(|(_, fields)| fields.matches(',').count() >= 3)
}

pub fn read(text: &str, reading: &mut Reading) -> Result<()> {
    for (number, line) in filled_lines(text) {
        reading.count(line.len() / 2)?;
        reading.add_or_skip(game(line), || on_line(number))?;
    }
    Ok(())
}

fn game(line: &str) -> Result<Record> {
    let parts = line.strip_suffix(']').and_then(|line| line.split_once("=["));
    let (event, fields) =
        parts.with_context(|| format!("expected event=[...], found {}", excerpt(line)))?;
    let mut fields = fields.splitn(7, ',').map(str::trim);
    let [black, white, result, moves, offer, swap, comment] =
        [(); 7].map(|()| fields.next().unwrap_or(""));

    let mut record = Record { rows: Rows::Bottom, ..Record::new(Size::DEFAULT) };
    record.players = [black, white].map(str::to_owned);
    record.result = match result {
        "+" => Some(Outcome::Win(Colour::Black)),
        "-" => Some(Outcome::Win(Colour::White)),
        "=" => Some(Outcome::Draw),
        "" | "?" => None,
        _ => bail!("expected a result of +, - or =, found {}", excerpt(result)),
    };
    record.push_line(cells(moves)?)?;
    record.add_property(NodeId::ROOT, "EV", event.trim_matches([',', ' ']));
    record.set_comment(NodeId::ROOT, comment);
    let offered = cells(offer).ok().map(|cells| Vec::from_iter(cells.into_iter().flatten()));
    let offer = offered.map_or(offer.to_owned(), |cells| format_cells(&cells, " "));
    record.note_opening(swap, &offer);
    Ok(record)
}

/// Two hex digits a move, each from 1: the column, and the row from the bottom.
fn cells(moves: &str) -> Result<Vec<Option<Cell>>> {
    let digits: Option<Vec<u32>> = moves.chars().map(|digit| digit.to_digit(16)).collect();
    let digits = digits.filter(|digits| digits.len() % 2 == 0);
    let digits = digits
        .with_context(|| format!("expected two hex digits a move, found {}", excerpt(moves)))?;
    let cell = |(number, &[x, y]): (usize, &[u32; 2])| {
        ensure!((x == 0) == (y == 0), "move {number}: {x:X}{y:X} is no cell");
        Ok(Size::DEFAULT.cell(i64::from(x) - 1, i64::from(y) - 1))
    };
    (1..).zip(digits.as_chunks().0).map(cell).collect()
}
