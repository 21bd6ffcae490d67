//! The fragment of a link to Renju Note: fields such as `g:H8I9G7,c:3,b:A1,w:O15`.

use anyhow::{Context, Result, ensure};

use crate::game::{Cell, Colour, Size, parse_cells};
use crate::record::reading::Reading;
use crate::record::tree::{Mark, Move, NodeId, Record, Rows};

pub fn record(fragment: &str, reading: &mut Reading) -> Result<Record> {
    let fragment = fragment.to_ascii_lowercase().replace("%3a", ":").replace("%2c", ",");
    let field = |name: &str| {
        let mut fields = fragment.split(',').filter_map(|field| field.split_once(':'));
        fields.find(|&(key, _)| key == name).map_or("", |(_, value)| value)
    };
    let cells = |name: &str| -> Result<Vec<Cell>> {
        let cells = parse_cells(&field(name).replace('/', " "));
        let cells = cells.with_context(|| format!("the link's field {name}"))?;
        cells.iter().try_for_each(|&cell| Size::DEFAULT.ensure_contains(cell))?;
        Ok(cells)
    };
    let (moves, black, white, marked) = (cells("g")?, cells("b")?, cells("w")?, cells("p")?);
    ensure!(moves.len() + black.len() + white.len() > 0, "the link holds no moves");

    let mut record = Record { rows: Rows::Bottom, ..Record::new(Size::DEFAULT) };
    // The option `i` inverts the colours of the moves.
    let first = if field("o").contains('i') { Colour::White } else { Colour::Black };
    if black.len() + white.len() > 0 {
        record.set_up_root([&black, &white], Some(first));
    }
    let played = [first, !first].into_iter().cycle().zip(&moves);
    let end = played.fold(NodeId::ROOT, |node, (colour, &cell)| {
        record.push(node, Some(Move::Stone(colour, cell)))
    });
    // With the option `l`, the marked cells are lettered in their order.
    let mut letters = ('A'..='Z').filter(|_| field("o").contains('l'));
    let mark = |cell| (cell, letters.next().map_or(Mark::Circle, |it| Mark::Text(it.into())));
    if !marked.is_empty() {
        record.set_marks(end, marked.into_iter().map(mark).collect())?;
    }
    if !field("l").is_empty() {
        reading.note_loss("the lines that the link draws on the board are not read");
    }
    if let Some(shown) = field("c").parse().ok().filter(|&shown: &usize| shown < moves.len()) {
        let all = moves.len();
        reading.note_oddity(format!(
            "a link opens at move {shown} of {all}, and all its moves are read"
        ));
    }
    Ok(record)
}
