//! Links that carry a game in their address. Nothing is fetched.

use anyhow::{Context, Result, bail};
use base64::Engine;
use base64::engine::general_purpose::STANDARD_NO_PAD;

use super::move_list::{self, Word, words};
use super::renju_note;
use crate::game::{Cell, Game, Position, Rule, SeatedGame, Size, parse_cells};
#[cfg(feature = "session")]
use crate::game::{Choice, Colour, format_cells};
use crate::io::text::excerpt;
use crate::record::reading::{Reading, filled_lines, on_line};
use crate::record::tree::{Record, Rows};

/// How the fragment of a link to our own board begins, wherever that is served.
const OURS: &str = "#rule=";

/// The word of a line that is an address, without the punctuation or the Markdown around it.
fn address(line: &str) -> Option<&str> {
    let is_known = |word: &&str| {
        let word = word.to_ascii_lowercase();
        ["gomocalc.com", "renjuportal.com", "renju-note.com", "playok.com/p/", OURS]
            .iter()
            .any(|site| word.contains(site))
    };
    let is_alone = !line.contains(char::is_whitespace) && line.contains("://");
    let mut words = line.split(|c: char| c.is_whitespace() || "<>()[]\"'".contains(c));
    let address =
        words.rfind(is_known).or(is_alone.then_some(line)).filter(|_| !line.starts_with('#'));
    address.map(|address| address.trim_end_matches(['.', ',']))
}

fn lines(text: &str) -> impl Iterator<Item = &str> {
    filled_lines(text).map(|(_, line)| line)
}

/// Links, one to a line, with at most one other line, which must not hold moves.
pub fn recognises(text: &str) -> bool {
    let others = Vec::from_iter(lines(text).filter(|line| address(line).is_none()).take(2));
    let has_moves = |line: &&str| words(line).any(|word| matches!(word, Word::Cells(_)));
    others.len() < 2 && !others.iter().any(has_moves) && lines(text).count() > others.len()
}

pub fn read(text: &str, reading: &mut Reading) -> Result<()> {
    let is_one_line = lines(text).nth(1).is_none();
    for (number, line) in filled_lines(text) {
        let Some(address) = address(line) else { continue };
        reading.count(address.len() / 2)?;
        if let Err(error) = read_address(address, reading) {
            reading.add_or_skip(Err(error), || on_line(number).filter(|_| !is_one_line))?;
        }
    }
    Ok(())
}

fn read_address(address: &str, reading: &mut Reading) -> Result<()> {
    let site = address.to_ascii_lowercase();
    let parameter = |name: &str| {
        let mut parts = address.split(['?', '&', '#']).filter_map(|part| part.split_once('='));
        parts.find(|(key, _)| key.eq_ignore_ascii_case(name)).map(|(_, value)| value)
    };
    let no_moves = || format!("the link {} holds no moves", excerpt(address));
    if site.contains(OURS) {
        let record = our_record(&|name| parameter(name).unwrap_or(""))?;
        return reading.add(record);
    } else if site.contains("renju-note.com") {
        let record =
            renju_note::record(address.split_once('#').with_context(no_moves)?.1, reading)?;
        return reading.add(Record { rule: Some(Rule::Renju), ..record });
    }
    let (size, rule, cells) = if site.contains("gomocalc.com") {
        let (_, moves) = address.rsplit_once("#/").with_context(no_moves)?;
        (
            reading.options.size_or_default(),
            None,
            parse_cells(moves.split(['/', '?', '&']).next().unwrap_or(moves))?,
        )
    } else if site.contains("renjuportal.com") {
        let moves = parameter("mvs").or(parameter("mv")).with_context(no_moves)?;
        (Size::DEFAULT, Some(Rule::Renju), hex_cells(moves)?)
    } else if site.contains("playok.com") {
        let game = parameter("g").and_then(|game| game.get(2..)).with_context(no_moves)?;
        let game = ["%2B", "%2b", "%20"]
            .iter()
            .fold(game.to_owned(), |game, code| game.replace(code, "+"));
        if let Some(encoded) = game.strip_prefix('.') {
            let encoded =
                encoded.replace('-', "+").replace('_', "/").replace("%3D", "").replace("%2F", "/");
            let bytes = STANDARD_NO_PAD.decode(encoded.trim_end_matches('='));
            let text = reading
                .decode(&bytes.ok().context("the link's record is not Base64")?)?
                .into_owned();
            reading.is_holding = true;
            let first = reading.records.len();
            move_list::read(&text, reading)?;
            reading.records[first..].iter_mut().for_each(|record| record.rows = Rows::Bottom);
            return Ok(());
        }
        let moves = game
            .strip_prefix('+')
            .context("the link holds only a game's number: paste that page's text")?;
        (Size::DEFAULT, None, parse_cells(moves)?)
    } else {
        bail!(
            "only links to our board, gomocalc, Renju Note, Renju Portal and PlayOK hold their moves, not {}",
            excerpt(address)
        )
    };
    let mut record = Record { rows: Rows::Bottom, rule, ..Record::new(size) };
    record.push_line(cells.into_iter().map(Some))?;
    reading.add(record)
}

/// The end of an address that opens a game on our board, with its opening rule and what was chosen under it.
#[cfg(feature = "session")]
pub fn fragment(seated: &SeatedGame, rows: Rows) -> String {
    let game = seated.game();
    let start = game.start();
    let mut fragment = format!("{OURS}{}&size={}", start.rule, start.size());
    if start != Position::new(start.rule, start.size()) {
        let [black, white] = Colour::BOTH.map(|colour| format_cells(&start.cells_of(colour), ""));
        fragment +=
            &format!("&black={black}&white={white}&to-move={}", start.to_move).to_lowercase();
    }
    if let Some(opening_rule) = seated.opening_rule() {
        let choices = Vec::from_iter(seated.choices().iter().map(Choice::to_string));
        fragment +=
            &format!("&opening={opening_rule}&choices={}", choices.join(",").replace(' ', "-"));
    }
    let rows = if rows == Rows::Bottom { "&rows=bottom" } else { "" };
    format!("{fragment}{rows}&moves={}", format_cells(&game.moves(), ""))
}

fn our_record<'a>(parameter: &dyn Fn(&str) -> &'a str) -> Result<Record> {
    let or = |name, usual| Some(parameter(name)).filter(|text| !text.is_empty()).unwrap_or(usual);
    let (rule, size) = (parameter("rule").parse()?, or("size", "15").parse()?);
    let (black, white) = (parse_cells(parameter("black"))?, parse_cells(parameter("white"))?);
    let start = Position::set_up(rule, size, [&black, &white], or("to-move", "black").parse()?)?;
    let mut game = Game::set_up(start);
    for (number, cell) in (1..).zip(parse_cells(parameter("moves"))?) {
        game.play(cell).map_err(|error| error.at_move(number))?;
    }
    let rows =
        if parameter("rows").eq_ignore_ascii_case("bottom") { Rows::Bottom } else { Rows::Top };
    let mut record = Record { rows, ..Record::of_game(&game) };
    if !parameter("opening").is_empty() {
        let mut seated = SeatedGame::new(parameter("opening").parse()?, rule, size)?;
        for choice in parameter("choices").replace("%2C", ",").split_terminator(',') {
            seated.choose(choice.replace('-', " ").parse()?)?;
        }
        record.set_opening(&seated);
        record.seated(&game).context("the link's choices do not lead to its moves")?;
    }
    Ok(record)
}

/// Two hex digits a move, each from 0: the column, and the row from the top.
fn hex_cells(moves: &str) -> Result<Vec<Cell>> {
    let cell = |(number, pair): (usize, &[u8])| {
        let digit = |index: usize| char::from(*pair.get(index)?).to_digit(16).map(i64::from);
        let cell = digit(0).zip(digit(1)).and_then(|(x, y)| Size::DEFAULT.cell(x, y));
        cell.map(|cell| Size::DEFAULT.mirrored(cell))
            .with_context(|| format!("move {number} of the link is no cell"))
    };
    (1..).zip(moves.as_bytes().chunks(2)).map(cell).collect()
}
