//! Reads Piskvork's records: a header, moves counted from 1, and a trailer that differs by writer.

use anyhow::{Context, Result, bail};

use super::Record;
use crate::text::{self, excerpt};

fn fields(line: &str) -> impl Iterator<Item = &str> {
    line.split([',', ';', '"', ' ', '\t']).filter(|field| !field.is_empty())
}

/// `x,y` or `x,y,milliseconds`, and whether the time is there.
fn parse_move(line: &str) -> Option<((i64, i64), bool)> {
    let mut fields = fields(line);
    let [x, y] = [fields.next()?, fields.next()?].map(str::parse::<i32>);
    let time = fields.next().map(str::parse::<i64>).transpose().ok()?;
    let point = (i64::from(x.ok()?) - 1, i64::from(y.ok()?) - 1);
    fields.next().is_none().then_some((point, time.is_some()))
}

pub fn parse(text: &str) -> Result<Record> {
    let mut lines = (1..)
        .zip(text::lines(text).map(str::trim))
        .filter(|(_, line)| fields(line).next().is_some())
        .peekable();
    let header = lines.next().map_or("", |(_, line)| line);
    let size = fields(header).nth(1).context("its header has no board size")?.parse()?;
    let mut record = Record { size: Some(size), is_refereed: true, ..Record::default() };
    while let Some((point, _)) = lines.peek().and_then(|(_, line)| parse_move(line)) {
        record.moves.push(point);
        lines.next();
    }

    let trailer: Vec<(usize, &str)> = lines.collect();
    // Only the Judge's last line, the result and the tournament's name, may look like a move.
    let is_move = |&(index, &(_, line)): &(usize, &(usize, &str))| {
        parse_move(line).is_some_and(|(_, timed)| timed || index != 3)
    };
    if trailer.iter().enumerate().any(|line| is_move(&line)) {
        bail!("line {} is among the moves, but is {}", trailer[0].0, excerpt(trailer[0].1));
    }
    if let [(_, first), (_, second), _, ..] = trailer[..] {
        record.names = [first, second].map(str::to_owned);
        // Piskvork names its players in a fixed order, and the header says which of them began.
        if fields(header).last() == Some("1") {
            record.names.reverse();
        }
    }
    Ok(record)
}
