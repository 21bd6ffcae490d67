//! RenjuNet's database: XML lists of players, rules, tournaments and games, which refer to each
//! other by id.

use std::collections::HashMap;

use anyhow::{Result, bail, ensure};
use encoding_rs::Encoding;
use quick_xml::events::{BytesStart, Event};
use quick_xml::{Reader, XmlVersion};

use crate::game::{Colour, Rule, Size, parse_cells};
use crate::record::reading::{PastLimit, Reading, line_at, on_line};
use crate::record::rule_names::rule_called;
use crate::record::tree::{NodeId, Outcome, Record, Rows};

const UNCLOSED_GAME: &str = "a game's </game> is missing";

type Attributes = HashMap<String, String>;

pub fn recognises(text: &str) -> bool {
    text.contains("<database")
}

pub fn declared_encoding(bytes: &[u8]) -> Option<&'static Encoding> {
    let declaration = bytes.strip_prefix(b"<?xml")?.split(|&byte| byte == b'>').next()?;
    let (_, after) = str::from_utf8(declaration).ok()?.split_once("encoding")?;
    let label = after.split(['"', '\'']).nth(1)?;
    Encoding::for_label_no_replacement(label.as_bytes()).map(Encoding::output_encoding)
}

/// What games refer to, by its id. The lists may come in any order, so from
/// the first game that comes before a list that it needs, the references are followed last.
#[derive(Default)]
struct Lists {
    players: HashMap<String, Attributes>,
    rules: HashMap<String, Attributes>,
    tournaments: HashMap<String, Attributes>,
    /// For each game that waits, the ids of its two players, its rule and its tournament.
    references: Vec<[String; 4]>,
}

pub fn read(text: &str, reading: &mut Reading) -> Result<()> {
    let mut lists = Lists::default();
    reading.is_holding = reading.sink.is_none();
    let outcome = read_all(text, &mut lists, reading);
    for (record, references) in reading.records.iter_mut().zip(&lists.references) {
        lists.describe(record, references);
    }
    outcome
}

/// After an error, reading begins anew at the next game or entry.
fn read_all(text: &str, lists: &mut Lists, reading: &mut Reading) -> Result<()> {
    // An unclosed element is read to the end of the file. Doing that for each of many would take
    // quadratic time.
    let (mut from, mut bytes_left) = (0, 4 * text.len());
    loop {
        let mut reader = Reader::from_str(&text[from..]);
        let config = reader.config_mut();
        (config.expand_empty_elements, config.allow_unmatched_ends) = (true, true);
        config.allow_dangling_amp = true;
        let mut start = 0;
        let Err(error) = read_elements(&mut reader, &mut start, lists, reading) else {
            return Ok(());
        };
        let (start, read) = (from + start, reader.buffer_position() as usize);
        let stop = from + read;
        let rest = &text.as_bytes()[start..];
        let is_game = starts_game(rest);
        let is_next =
            |&at: &usize| if is_game { starts_game(&rest[at..]) } else { rest[at] == b'<' };
        let end_of_games = || text[start..].find("</games").filter(|_| is_game);
        let next = (1..rest.len()).find(is_next).or_else(end_of_games);
        let (Some(next), Some(left)) = (next, bytes_left.checked_sub(read)) else {
            return Err(error.context(format!("line {}", line_at(text, stop))));
        };
        if is_game {
            reading.add_or_skip(Err(error), || on_line(line_at(text, stop)))?;
        } else if error.is::<PastLimit>() {
            return Err(error);
        } else {
            reading.note_loss(format!(
                "an entry outside the games is damaged, and is not read: {error}"
            ));
        }
        (from, bytes_left) = (start + next, left);
    }
}

fn starts_game(xml: &[u8]) -> bool {
    xml.strip_prefix(b"<game")
        .and_then(|rest| rest.first())
        .is_some_and(|next| !next.is_ascii_alphabetic())
}

/// Leaves `start` at the game or the other element that it was reading.
fn read_elements(
    reader: &mut Reader<&[u8]>,
    start: &mut usize,
    lists: &mut Lists,
    reading: &mut Reading,
) -> Result<()> {
    loop {
        *start = reader.buffer_position() as usize;
        match reader.read_event()? {
            Event::Start(element) => match element.name().as_ref() {
                "game" => {
                    let game = attributes(&element)?;
                    let mut record = read_game(reader, &game, reading)?;
                    let keys = ["black", "white", "rule", "tournament"];
                    let references = keys.map(|key| field(&game, key).to_owned());
                    reading.is_holding |= lists.lack_one_for(&references);
                    match reading.is_holding {
                        true => lists.references.push(references),
                        false => lists.describe(&mut record, &references),
                    }
                    reading.add(record)?;
                }
                kind @ ("player" | "rule" | "tournament") => {
                    reading.count(element.len())?;
                    let attributes = attributes(&element)?;
                    let id = field(&attributes, "id").to_owned();
                    let list = match kind {
                        "player" => &mut lists.players,
                        "rule" => &mut lists.rules,
                        _ => &mut lists.tournaments,
                    };
                    list.insert(id, attributes);
                }
                _ => {}
            },
            Event::End(element) if element.name().as_ref() == "database" => return Ok(()),
            Event::Eof => bail!("it is cut short: </database> is missing"),
            _ => {}
        }
    }
}

/// The game whose element has just begun, with these attributes.
fn read_game(
    reader: &mut Reader<&[u8]>,
    game: &Attributes,
    reading: &mut Reading,
) -> Result<Record> {
    let mut record = Record { rows: Rows::Bottom, ..Record::new(Size::DEFAULT) };
    loop {
        match reader.read_event()? {
            Event::Start(element) => match element.name().as_ref() {
                "move" => {
                    let cells = parse_cells(&content(reader)?)?;
                    reading.count(cells.len())?;
                    record.push_line(cells.into_iter().map(Some))?;
                }
                "info" => record.add_comment(NodeId::ROOT, &content(reader)?),
                name => ensure!(name != "game", UNCLOSED_GAME),
            },
            Event::End(element) if element.name().as_ref() == "game" => break,
            Event::Eof => bail!("it is cut short inside a game"),
            _ => {}
        }
    }
    record.result = match field(game, "bresult") {
        "1" => Some(Outcome::Win(Colour::Black)),
        "0" => Some(Outcome::Win(Colour::White)),
        "0.5" => Some(Outcome::Draw),
        _ => None,
    };
    record.add_property(NodeId::ROOT, "RO", field(game, "round"));
    record.note_opening(field(game, "swap"), field(game, "alt"));
    Ok(record)
}

/// The text of the element that has just begun.
fn content(reader: &mut Reader<&[u8]>) -> Result<String> {
    let (mut text, mut depth) = (String::new(), 1_usize);
    while depth > 0 {
        match reader.read_event()? {
            Event::Text(part) => text += &part.xml10_content(),
            Event::CData(part) => text += &part.xml10_content(),
            Event::GeneralRef(name) => {
                // An entity that XML does not define, such as HTML's `&nbsp;`, stays as it is.
                let entity = format!("&{};", name.xml10_content());
                text += quick_xml::escape::unescape(&entity).as_deref().unwrap_or(&entity)
            }
            Event::Start(element) if element.name().as_ref() == "game" => bail!(UNCLOSED_GAME),
            Event::Start(_) => depth += 1,
            Event::End(_) => depth -= 1,
            Event::Eof => bail!("it is cut short inside a game"),
            _ => {}
        }
    }
    Ok(text)
}

fn attributes(element: &BytesStart) -> Result<Attributes> {
    let mut attributes = Attributes::new();
    for attribute in element.attributes().with_checks(false) {
        let attribute = attribute?;
        let value = attribute.normalized_value(XmlVersion::Implicit1_0)?;
        attributes.insert(attribute.key.as_ref().to_owned(), value.trim().to_owned());
    }
    Ok(attributes)
}

fn field<'a>(attributes: &'a Attributes, key: &str) -> &'a str {
    attributes.get(key).map_or("", String::as_str)
}

impl Lists {
    fn lack_one_for(&self, references: &[String; 4]) -> bool {
        let lists = [&self.players, &self.players, &self.rules, &self.tournaments];
        lists.iter().zip(references).any(|(list, id)| list.is_empty() && !id.is_empty())
    }

    fn describe(&self, record: &mut Record, [black, white, rule, tournament]: &[String; 4]) {
        // Names are cut short, since every game that refers to one gets its own copy.
        let look_up = |list: &HashMap<String, Attributes>, id: &String, key: &str| -> String {
            list.get(id).map_or("", |entry| field(entry, key)).chars().take(200).collect()
        };
        for (colour, id) in Colour::BOTH.into_iter().zip([black, white]) {
            let name = ["name", "surname"].map(|key| look_up(&self.players, id, key));
            record.set_player(colour, &name.join(" "));
        }
        let name = look_up(&self.rules, rule, "name");
        record.rule = match look_up(&self.rules, rule, "category").as_str() {
            "1" => Some(Rule::Renju),
            "2" => Some(Rule::Standard),
            _ => rule_called(&name),
        };
        if rule_called(&name) == record.rule {
            record.rule_words = name;
        }
        record.add_property(NodeId::ROOT, "EV", &look_up(&self.tournaments, tournament, "name"));
        record.add_property(NodeId::ROOT, "DT", &look_up(&self.tournaments, tournament, "start"));
    }
}
