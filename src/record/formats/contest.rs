//! The record of China's computer games contests:
//! `{[C5][first team][second team][result][date and place][event];B(H,8);W(H,9)MARK[1]}`.

use anyhow::{Context, Result, bail};

use crate::game::{Cell, Colour, Size, normalised};
use crate::io::text::excerpt;
use crate::record::reading::{Reading, line_at, on_line};
use crate::record::tree::{Move, NodeId, Outcome, Record, Rows};

/// The contests' code for five in a row.
const GAME_CODE: &str = "[C5]";

/// Where each game's code ends.
fn starts(text: &str) -> impl Iterator<Item = usize> {
    text.match_indices('[').filter_map(|(at, _)| {
        let (code, rest) = text[at..].split_at_checked(GAME_CODE.len())?;
        let before = text[..at].trim_end_matches([' ', '\t']);
        let opens = before.is_empty() || before.ends_with(['{', '\n', '\r']);
        let goes_on = rest.trim_start_matches([' ', '\t']).starts_with(['[', ';']);
        (code.eq_ignore_ascii_case(GAME_CODE) && opens && goes_on).then_some(at + code.len())
    })
}

pub fn recognises(text: &str) -> bool {
    starts(text).next().is_some()
}

pub fn read(text: &str, reading: &mut Reading) -> Result<()> {
    let mut starts = starts(text).peekable();
    while let Some(start) = starts.next() {
        let end = starts.peek().map_or(text.len(), |next| next - GAME_CODE.len());
        reading.count((end - start) / "B(H,8);".len())?;
        reading.add_or_skip(game(&text[start..end]), || on_line(line_at(text, start)))?;
    }
    Ok(())
}

fn game(text: &str) -> Result<Record> {
    let mut parts = split_outside_brackets(text);
    let header = parts.next().unwrap_or("").trim();
    let mut fields = header.strip_suffix(']').unwrap_or(header).split('[').skip(1);
    let [black, white, result, date, event] = [(); 5].map(|()| {
        let field = fields.next().unwrap_or("").trim_end();
        field.strip_suffix(']').unwrap_or(field).trim()
    });
    let mut record = Record { rows: Rows::Bottom, ..Record::new(Size::DEFAULT) };
    record.players = [black, white].map(str::to_owned);
    record.result = match result {
        "先手胜" | "黑胜" | "黑方胜" => Some(Outcome::Win(Colour::Black)),
        "后手胜" | "白胜" | "白方胜" => Some(Outcome::Win(Colour::White)),
        "平局" | "和棋" | "和局" => Some(Outcome::Draw),
        _ => None,
    };
    if record.result.is_none() {
        result.clone_into(&mut record.result_words);
    }
    record.add_property(NodeId::ROOT, "DT", date);
    record.add_property(NodeId::ROOT, "EV", event);

    let mut node = NodeId::ROOT;
    for (number, part) in (1..).zip(parts.map(str::trim).filter(|part| !part.is_empty())) {
        let (played, mark) = part.split_once('[').unwrap_or((part, ""));
        let played = parse_move(played).with_context(|| format!("move {number}"))?;
        node = record.push(node, Some(played));
        record.set_comment(node, mark.strip_suffix(']').unwrap_or(mark));
    }
    Ok(record)
}

/// The header and then each move, up to the closing brace.
fn split_outside_brackets(text: &str) -> impl Iterator<Item = &str> {
    let mut rest = Some(text);
    std::iter::from_fn(move || {
        let (text, mut is_inside) = (rest.take()?, false);
        let mut characters = text.char_indices().filter(|&(at, character)| {
            // In text that did not decode, half of a character may look like an opening bracket.
            let opens = character == '[' && !text[..at].ends_with('>');
            is_inside = opens || is_inside && character != ']';
            !is_inside && matches!(character, ';' | '；' | '}')
        });
        let Some((at, separator)) = characters.next() else { return Some(text) };
        rest = (separator != '}').then(|| &text[at + separator.len_utf8()..]);
        Some(&text[..at])
    })
}

/// Such as `B(H,8)`, perhaps with `MARK` after it.
fn parse_move(text: &str) -> Result<Move> {
    let plain = normalised(text).to_ascii_lowercase().replace(char::is_whitespace, "");
    let parts = plain.trim_end_matches("mark").strip_suffix(')').and_then(|it| it.split_once('('));
    let played = parts.and_then(|(colour, point)| {
        let (column, row) = point.split_once(',')?;
        Some((colour.parse().ok()?, format!("{column}{row}").parse::<Cell>().ok()?))
    });
    let Some((colour, cell)) = played else {
        bail!("expected a move such as B(H,8), found {}", excerpt(text))
    };
    Size::DEFAULT.ensure_contains(cell)?;
    Ok(Move::Stone(colour, cell))
}
