//! Piskvork's records: a header, moves counted from 1, and a trailer that differs by writer.

use anyhow::{Context, Result, bail};

use crate::game::{Colour, Rule};
use crate::io::text::{self, excerpt};
use crate::record::merge;
use crate::record::reading::Reading;
use crate::record::tree::{NodeId, Outcome, Record, Rows};

/// Piskvork's names for the people in its two seats.
pub const PEOPLE: [&str; 2] = ["homo-1", "homo-2"];

type Line<'a> = (usize, &'a str);

pub fn fields(line: &str) -> impl Iterator<Item = &str> {
    line.split([',', ';', '"', ' ', '\t']).filter(|field| !field.is_empty())
}

/// `x,y` or `x,y,milliseconds`.
pub fn parse_move(line: &str) -> Option<([i64; 2], Option<i64>)> {
    let mut fields = fields(line);
    let [x, y] = [fields.next()?, fields.next()?].map(str::parse::<i32>);
    let time = fields.next().map(str::parse).transpose().ok()?;
    fields.next().is_none().then_some(([x.ok()?.into(), y.ok()?.into()], time))
}

pub fn read(text: &str, reading: &mut Reading) -> Result<()> {
    let lines = (1..).zip(text::lines(text).map(str::trim));
    let mut lines = lines.filter(|(_, line)| fields(line).next().is_some()).peekable();
    let header = lines.next().map_or("", |(_, line)| line);
    let size = fields(header).nth(1).context("its header has no board size")?.parse()?;
    let mut record = Record { rows: Rows::Top, is_refereed: true, ..Record::new(size) };
    let (mut moves, mut numbers) = (Vec::new(), Vec::new());
    while let Some(played) = lines.peek().and_then(|(_, line)| parse_move(line)) {
        reading.count(1)?;
        moves.push(played);
        numbers.extend(lines.next().map(|(number, _)| number));
    }
    let trailer: Vec<Line> = lines.take(1000).collect();
    note_blank_line(&numbers, reading);
    if trailer.is_empty() && !text.ends_with(['\n', '\r']) {
        note_cut(&mut moves, reading);
    }
    read_trailer(&trailer, &moves, &mut record, reading)?;
    // Piskvork names its players in a fixed order, and the header says which of them began.
    if fields(header).last() == Some("1") {
        record.players.reverse();
    }

    let mut node = NodeId::ROOT;
    for (number, &([x, y], time)) in (1..).zip(&moves) {
        let Some(cell) = size.cell(x - 1, y - 1) else {
            let cause = format!("{x},{y} is off the {size} board");
            reading.note_loss(match size.cell(x, y) {
                Some(_) => format!(
                    "move {number} is {x},{y}, so the file may count cells from 0, where psq counts from 1; \
                     then every stone is shown one cell off, and that move was not illegal"
                ),
                None => format!("move {number} is not read, nor any after it: {cause}"),
            });
            record.forfeit = Some(cause);
            break;
        };
        node = record.push_in_turn(node, Some(cell));
        record.set_millis(node, time.unwrap_or(0).max(0) as u64);
    }
    reading.add(record)
}

/// `numbers` are those of the moves' lines. Some files have a blank line after every move, which loses nothing.
fn note_blank_line(numbers: &[usize], reading: &mut Reading) {
    let gaps = numbers.windows(2).map(|pair| pair[1] - pair[0]);
    let usual = gaps.clone().min();
    if let Some(before) = gaps.into_iter().position(|gap| Some(gap) != usual) {
        reading.note_oddity(format!(
            "line {} is blank; if it held a move, those after move {} have the wrong colour",
            numbers[before + 1] - 1,
            before + 1
        ));
    }
}

/// For a file that stops in a move's line. Where moves have times, one without may have lost a digit of its row.
fn note_cut(moves: &mut Vec<([i64; 2], Option<i64>)>, reading: &mut Reading) {
    match moves[..] {
        [.., (_, Some(_)), ([x, y], None)] => {
            reading.note_loss(format!(
                "it is cut short in move {}, so {x},{y} is not read",
                moves.len()
            ));
            moves.pop();
        }
        [.., (_, Some(_))] => reading.note_oddity(format!(
            "it stops in the line of move {}, and may be cut short",
            moves.len()
        )),
        _ => {}
    }
}

fn read_trailer(
    trailer: &[Line],
    moves: &[([i64; 2], Option<i64>)],
    record: &mut Record,
    reading: &mut Reading,
) -> Result<()> {
    let Some(&(number, first)) = trailer.first() else { return Ok(()) };
    // Only the Judge's last line, the result and the tournament's name, may look like a move.
    let is_move = |(index, (_, line)): (usize, &Line)| {
        parse_move(line).is_some_and(|(_, time)| time.is_some() || index != 3)
    };
    if trailer.iter().enumerate().any(is_move) {
        bail!("line {number} is among the moves, but is {}", excerpt(first));
    }
    let judges_line = |&(_, line): &Line<'_>| {
        let (result, name) = line.split_once([',', ';', '\t'])?;
        Some((
            result.trim_matches(['"', ' ']).parse::<u8>().ok().filter(|&result| result <= 2)?,
            name.trim_matches(['"', ' ', ',', ';', '\t']).to_owned(),
        ))
    };
    // If it is the only line, it needs a real name, or it could be a damaged move such as `2,x,0`.
    let verdict = trailer.last().and_then(judges_line);
    let verdict = verdict
        .filter(|(_, name)| trailer.len() > 1 || name.matches(char::is_alphabetic).count() > 3);
    let mut named = &trailer[..trailer.len() - usize::from(verdict.is_some())];
    let has_number = first.split([',', ';']).any(|field| field.trim().parse::<u32>().is_ok());
    if !named.is_empty()
        && has_number
        && !first.starts_with('_')
        && (first.contains([',', ';']) || trailer.len() == 1)
    {
        reading.note_loss(format!(
            "line {number} looks like a damaged move, and is not read: {}",
            excerpt(first)
        ));
        named = &named[1..];
    }
    if let [(_, black), (_, white), _, ..] = named {
        record.players = [black, white].map(|name| (*name).to_owned());
    }

    let Some((result, tournament)) = verdict else { return Ok(()) };
    record.add_property(NodeId::ROOT, "EV", &tournament);
    let tournament = tournament.to_ascii_lowercase();
    let leagues = [
        ("renju", Rule::Renju),
        ("standard", Rule::Standard),
        ("caro", Rule::Caro),
        ("freestyle", Rule::Freestyle),
        ("fastgame", Rule::Freestyle),
    ];
    record.rule =
        leagues.into_iter().find(|(name, _)| tournament.contains(name)).map(|(_, rule)| rule);
    // The Judge counts sides from the first move after the opening, whose stones took no time.
    let opening = moves.iter().position(|&(_, time)| time.is_some_and(|time| time > 0));
    record.result = match opening.filter(|_| !tournament.contains("swap")) {
        _ if result == 0 => Some(Outcome::Draw),
        Some(stones) => Some(Outcome::Win(Colour::after(stones + usize::from(result) - 1))),
        None => {
            reading.note_oddity(
                "its result counts from the end of the opening, which the file does not show",
            );
            None
        }
    };
    Ok(())
}

/// The main line, up to any pass.
pub fn write(record: &Record) -> Result<String> {
    let names = [0, 1].map(|seat| match record.players[seat].replace(char::is_control, " ") {
        name if fields(&name).next().is_none() => Colour::BOTH[seat].to_string(),
        // The names follow the moves with nothing between, so one must not read as a move.
        name if looks_numeric(&name) => format!("_{name}"),
        name => name,
    });
    let [first, second] =
        names.each_ref().map(|name| if PEOPLE.contains(&name.as_str()) { 0 } else { 11 });
    let mut lines = vec![format!("Piskvorky {}, {first}:{second}, 0", record.size)];
    let turns = merge::turns(record)?;
    let stones = Vec::from_iter(
        turns.iter().map_while(|&(cell, millis)| Some((record.pictured(cell?), millis))),
    );
    if stones.is_empty() && turns.iter().any(|(cell, _)| cell.is_some()) {
        bail!("a psq file cannot hold a game that Black does not begin");
    }
    if stones.len() < record.set_up(NodeId::ROOT).len() {
        bail!("a psq file cannot hold set-up stones that the sides could not have played in turn");
    }
    lines.extend(
        stones.iter().map(|(cell, millis)| format!("{},{},{millis}", cell.x + 1, cell.y + 1)),
    );
    if record.players.iter().any(|name| !name.is_empty()) {
        lines.extend(names);
    }
    Ok(lines.join("\r\n") + "\r\n-1\r\n")
}

fn looks_numeric(name: &str) -> bool {
    let has_number = name.split([',', ';']).any(|field| field.trim().parse::<i64>().is_ok());
    let starts_with_number = name.starts_with(|c: char| c.is_ascii_digit() || "+-".contains(c));
    parse_move(name).is_some() || name.contains([',', ';']) && (has_number || starts_with_number)
}

#[cfg(test)]
mod tests {
    use crate::record::{Collection, ReadOptions};

    fn read(body: &str) -> Collection {
        Collection::read(
            format!("Piskvorky 15x15, 11:11, 0\n{body}").as_bytes(),
            &ReadOptions::new(),
        )
        .unwrap()
    }

    #[test]
    fn a_blanked_line_and_a_cut_get_a_note() {
        for (body, moves, note) in [
            (
                "8,8,0\n9,9,5\n\n7,7,3\n",
                3,
                "line 4 is blank; if it held a move, those after move 2 have the wrong colour",
            ),
            ("8,8,0\n9,9,5\n7,1", 2, "it is cut short in move 3, so 7,1 is not read"),
            ("8,8,0\n9,9,5\n7,12,", 2, "it is cut short in move 3, so 7,12 is not read"),
            ("8,8,0\n9,9,5\n7,12,3", 3, "it stops in the line of move 3, and may be cut short"),
            ("8,8,0\n\n9,9,5\n\n7,7,3\n", 3, ""),
            ("8,8\n9,9\n7,7", 3, ""),
        ] {
            let read = read(body);
            assert_eq!(
                (read.records[0].move_count(), read.notes.concat()),
                (moves, note.to_owned())
            );
        }
    }

    #[test]
    fn the_judges_tournament_is_the_event() {
        let record = &read("8,8,0\n9,9,5\nAnn\nBo\n-1\n1,Renju_1\n").records[0];
        assert_eq!(record.property(record.root(), "EV").as_deref(), Some("Renju_1"));
    }
}
