//! RenjuNet's database: XML lists of players, rules, tournaments and games, which refer to each
//! other by id.

use std::collections::HashMap;

use anyhow::{Context, Result, bail};
use encoding_rs::Encoding;
use quick_xml::events::{BytesStart, Event};
use quick_xml::{Reader, XmlVersion};

use super::reading::{Reading, line_at};
use super::{NodeId, Outcome, Record, Rows};
use crate::game::{Colour, Rule, Size, parse_cells};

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

/// What games refer to, by the element's name and its id. The lists may come in any order, so the
/// references are followed last.
#[derive(Default)]
struct Lists {
    entries: HashMap<(String, String), Attributes>,
    /// For each game, the ids of its two players, its rule and its tournament.
    references: Vec<[String; 4]>,
}

pub fn read(text: &str, reading: &mut Reading) -> Result<()> {
    let (mut reader, mut lists) = (Reader::from_str(text), Lists::default());
    let outcome = read_elements(&mut reader, &mut lists, reading);
    let first = reading.records.len() - lists.references.len();
    for (record, references) in reading.records[first..].iter_mut().zip(&lists.references) {
        lists.describe(record, references);
    }
    outcome.with_context(|| format!("line {}", line_at(text, reader.buffer_position() as usize)))
}

fn read_elements(
    reader: &mut Reader<&[u8]>,
    lists: &mut Lists,
    reading: &mut Reading,
) -> Result<()> {
    reader.config_mut().expand_empty_elements = true;
    let mut game: Option<(Record, Attributes)> = None;
    loop {
        match reader.read_event()? {
            Event::Start(element) => match (element.name().as_ref(), &mut game) {
                ("game", None) => {
                    let record = Record { rows: Rows::Bottom, ..Record::new(Size::DEFAULT) };
                    game = Some((record, attributes(&element)?));
                }
                ("move", Some((record, _))) => {
                    let cells = parse_cells(&content(reader)?)?;
                    reading.count(cells.len())?;
                    record.push_line(cells.into_iter().map(Some))?;
                }
                ("info", Some((record, _))) => record.add_comment(NodeId::ROOT, &content(reader)?),
                (kind @ ("player" | "rule" | "tournament"), None) => {
                    reading.count(element.len())?;
                    let attributes = attributes(&element)?;
                    let id = field(&attributes, "id").to_owned();
                    lists.entries.insert((kind.to_owned(), id), attributes);
                }
                _ => {}
            },
            Event::End(element) if element.name().as_ref() == "game" => {
                let Some((mut record, game)) = game.take() else { continue };
                record.result = match field(&game, "bresult") {
                    "1" => Some(Outcome::Win(Colour::Black)),
                    "0" => Some(Outcome::Win(Colour::White)),
                    "0.5" => Some(Outcome::Draw),
                    _ => None,
                };
                record.add_property(NodeId::ROOT, "RO", field(&game, "round"));
                super::seats::note_opening(&mut record, field(&game, "swap"), field(&game, "alt"));
                lists.references.push(
                    ["black", "white", "rule", "tournament"]
                        .map(|key| field(&game, key).to_owned()),
                );
                reading.add(record)?;
            }
            Event::End(element) if element.name().as_ref() == "database" => return Ok(()),
            Event::Eof => bail!("it is cut short: </database> is missing"),
            _ => {}
        }
    }
}

/// The text of the element that has just begun.
fn content(reader: &mut Reader<&[u8]>) -> Result<String> {
    let (mut text, mut depth) = (String::new(), 1_usize);
    while depth > 0 {
        match reader.read_event()? {
            Event::Text(part) => text += &part.xml10_content(),
            Event::CData(part) => text += &part.xml10_content(),
            Event::GeneralRef(name) => {
                text += &quick_xml::escape::unescape(&format!("&{};", name.xml10_content()))?
            }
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
    fn describe(&self, record: &mut Record, [black, white, rule, tournament]: &[String; 4]) {
        // Every game gets a copy, so one long name must not be multiplied.
        let look_up = |kind: &str, id: &String, key: &str| -> String {
            let entry = self.entries.get(&(kind.to_owned(), id.clone()));
            entry.map_or("", |entry| field(entry, key)).chars().take(200).collect()
        };
        for (colour, id) in Colour::BOTH.into_iter().zip([black, white]) {
            let name = ["name", "surname"].map(|key| look_up("player", id, key));
            record.set_player(colour, &name.join(" "));
        }
        let name = look_up("rule", rule, "name");
        record.rule = match look_up("rule", rule, "category").as_str() {
            "1" => Some(Rule::Renju),
            "2" => Some(Rule::Standard),
            _ => super::sgf::rule_called(&name),
        };
        if super::sgf::rule_called(&name) == record.rule {
            record.rule_words = name;
        }
        record.add_property(NodeId::ROOT, "EV", &look_up("tournament", tournament, "name"));
        record.add_property(NodeId::ROOT, "DT", &look_up("tournament", tournament, "start"));
    }
}
