//! Piskvork's `.rec`: two lines of names, then `x,y,milliseconds` counted from 0, and last a code.

use anyhow::{Context, Result, ensure};

use super::psq::{fields, parse_move};
use crate::game::{Colour, Size};
use crate::io::text::excerpt;
use crate::record::reading::{Reading, filled_lines};
use crate::record::tree::{NodeId, Record, Rows};

/// The file states no board, and Piskvork means it for this one.
const USUAL_SIDE: i64 = 20;

fn is_move(line: &str) -> bool {
    let is_on_a_board = |number: &i64| (0..Size::MAX_SIDE as i64).contains(number);
    parse_move(line).is_some_and(|(point, _)| point.iter().all(is_on_a_board))
}

/// The last line says how the game ended, but not who won.
fn is_code(line: &str) -> bool {
    matches!(Vec::from_iter(fields(line))[..], [code] if code.parse::<i32>().is_ok())
}

fn lines(text: &str) -> impl Iterator<Item = (usize, &str)> {
    filled_lines(text).filter(|(_, line)| fields(line).next().is_some())
}

/// A name may be blank, so up to two lines come before the moves, which never begin before line 3.
pub fn recognises(text: &str) -> bool {
    let mut rest = lines(text).take(4).enumerate().skip_while(|(_, (_, line))| !is_move(line));
    rest.next().is_some_and(|(names, (number, _))| names <= 2 && number > 2)
        && rest.next().is_none_or(|(_, (_, line))| is_move(line) || is_code(line))
}

pub fn read(text: &str, reading: &mut Reading) -> Result<()> {
    let size = reading.options.size.map_or_else(|| Size::new(USUAL_SIDE, USUAL_SIDE), Ok)?;
    let mut record = Record { rows: Rows::Top, is_refereed: true, ..Record::new(size) };
    let (mut lines, mut node) = (lines(text).peekable(), NodeId::ROOT);
    let names = Vec::from_iter(std::iter::from_fn(|| lines.next_if(|(_, line)| !is_move(line))));
    let seats = if matches!(names[..], [(2, _)]) { &Colour::BOTH[1..] } else { &Colour::BOTH };
    seats.iter().zip(names).for_each(|(&colour, (_, name))| record.set_player(colour, name));
    while let Some((number, line)) = lines.next() {
        let Some(([x, y], time)) = parse_move(line) else {
            let is_last = is_code(line) && lines.peek().is_none();
            ensure!(
                is_last,
                "line {number}: expected a move such as 9,9,700, found {}",
                excerpt(line)
            );
            break;
        };
        let cell = size.cell(x, y);
        let cell =
            cell.with_context(|| format!("line {number}: {x},{y} is off the {size} board"))?;
        reading.count(1)?;
        node = record.push_in_turn(node, Some(cell));
        record.set_millis(node, time.unwrap_or(0).max(0) as u64);
    }
    reading.add(record)
}
