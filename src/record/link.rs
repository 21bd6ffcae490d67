//! Links that carry a game in their address. Nothing is fetched.

use anyhow::{Context, Result, bail};
use base64::Engine;
use base64::engine::general_purpose::STANDARD_NO_PAD;

use super::reading::Reading;
use super::{Record, Rows, move_list};
use crate::game::{Cell, Rule, Size, parse_cells};
use crate::text::excerpt;

/// The first word that is an address, in a text of one or two lines.
fn address(text: &str) -> Option<&str> {
    let is_address = |word: &&str| {
        let word = word.to_ascii_lowercase();
        ["gomocalc.com", "renjuportal.com", "playok.com/p/"].iter().any(|site| word.contains(site))
    };
    let lines =
        Vec::from_iter(crate::text::lines(text).filter(|line| !line.trim().is_empty()).take(3));
    let known = lines.iter().filter(|line| lines.len() < 3 && !line.starts_with('#'));
    let known = known.flat_map(|line| line.split_whitespace()).find(is_address);
    let alone = Some(text.trim())
        .filter(|text| text.contains("://") && !text.contains(char::is_whitespace));
    known.or(alone).map(|address| address.trim_matches(['<', '>', '"', '\'']))
}

pub fn recognises(text: &str) -> bool {
    address(text).is_some()
}

pub fn read(text: &str, reading: &mut Reading) -> Result<()> {
    let address = address(text).unwrap_or_default();
    let site = address.to_ascii_lowercase();
    let parameter = |name: &str| {
        let mut parts = address.split(['?', '&', '#']).filter_map(|part| part.split_once('='));
        parts.find(|(key, _)| key.eq_ignore_ascii_case(name)).map(|(_, value)| value)
    };
    let no_moves = || format!("the link {} holds no moves", excerpt(address));
    let (size, rule, cells) = if site.contains("gomocalc.com") {
        let (_, moves) = address.rsplit_once("#/").with_context(no_moves)?;
        (reading.options.size, None, parse_cells(moves.trim_end_matches('/'))?)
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
                .decode(&bytes.ok().context("the link's record is not Base64")?)
                .into_owned();
            move_list::read(&text, reading)?;
            reading.records.iter_mut().for_each(|record| record.rows = Rows::Bottom);
            return Ok(());
        }
        let moves = game
            .strip_prefix('+')
            .context("the link holds only a game's number: paste that page's text")?;
        (Size::DEFAULT, None, parse_cells(moves)?)
    } else {
        bail!(
            "only links to gomocalc, Renju Portal and PlayOK hold their moves, not {}",
            excerpt(address)
        )
    };
    reading.count(cells.len())?;
    let mut record = Record { rows: Rows::Bottom, rule, ..Record::new(size) };
    record.push_line(cells.into_iter().map(Some))?;
    reading.add(record)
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
