//! SGF's brackets, nodes and properties, with no meaning given to them.

use std::borrow::Cow;

use anyhow::{Context, Result, bail};

use crate::error::start_of;
use crate::io::text::excerpt;
use crate::record::encoding::Decoding;
use crate::record::reading::PastLimit;
use crate::record::tree::Mark;

pub const MARKS: [(&str, Mark); 4] =
    [("CR", Mark::Circle), ("MA", Mark::Cross), ("SQ", Mark::Square), ("TR", Mark::Triangle)];
/// The words of the property `TX`.
pub const DECODINGS: [(&str, Decoding); 4] = [
    ("whole", Decoding::Whole),
    ("damaged", Decoding::Damaged),
    ("failed", Decoding::Failed),
    ("mixed", Decoding::Mixed),
];

/// Where the first game begins. Anything may come before it, such as a mail's header.
pub fn first_tree(text: &str) -> Option<usize> {
    let start = text.len() - text.trim_start().len();
    // At the very start, the first node may lack its semicolon.
    let is_bare = text[start..].strip_prefix('(').is_some_and(starts_with_property);
    if is_bare { Some(start) } else { next_tree(text, 0) }
}

pub fn next_tree(text: &str, from: usize) -> Option<usize> {
    text[from..].match_indices('(').map(|(at, _)| from + at).find(|&at| {
        let node = text[at + 1..].trim_start().strip_prefix(';').map(str::trim_start);
        node.is_some_and(|node| node.starts_with([';', '(', ')']) || starts_with_property(node))
    })
}

/// Whether the tree at the start of `text` begins with a property that only a game's root has.
pub fn starts_game(text: &str) -> bool {
    let node = text.strip_prefix('(').and_then(|tree| tree.trim_start().strip_prefix(';'));
    let start = node.and_then(|node| node.trim_start().get(..3));
    let names = ["FF[", "GM[", "SZ[", "CA[", "AP[", "RU[", "PB[", "PW[", "GN[", "EV[", "DT["];
    start.is_some_and(|start| names.iter().any(|name| name.eq_ignore_ascii_case(start)))
}

fn starts_with_property(text: &str) -> bool {
    let name = text.trim_start();
    let after = name.trim_start_matches(|c: char| c.is_ascii_alphabetic());
    after.len() < name.len() && after.trim_start().starts_with('[')
}

/// One value of a property. A property with several gives one of these for each.
#[derive(Clone)]
pub struct Value<'a> {
    pub name: Cow<'a, str>,
    /// Still escaped.
    pub raw: &'a str,
    /// Where it begins in the file.
    pub at: usize,
}

pub struct Scanner<'a> {
    pub text: &'a str,
    pub at: usize,
}

impl<'a> Scanner<'a> {
    /// The next character that is not white space.
    pub fn peek(&mut self) -> Option<char> {
        self.at = self.text.len() - self.text[self.at..].trim_start().len();
        self.text[self.at..].chars().next()
    }

    /// Goes on to the next round bracket that is not in a value, or to the end.
    pub fn skip_to_bracket(&mut self) {
        while let Some(next) = self.text[self.at..].find(['(', ')', '[']) {
            self.at += next;
            match &self.text[self.at..] {
                rest if !rest.starts_with('[') => return,
                rest => self.at += value_of(rest).map_or(rest.len(), |value| value.len() + 2),
            }
        }
        self.at = self.text.len();
    }

    /// Reads properties up to the next node or bracket.
    pub fn values(&mut self, values: &mut Vec<Value<'a>>, most: usize) -> Result<()> {
        values.clear();
        let mut name = None;
        while let Some(next) = self.peek().filter(|next| !matches!(next, ';' | '(' | ')')) {
            let rest = &self.text[self.at..];
            if next == '[' {
                let name = name.clone().context("a value has no property")?;
                let raw = value_of(rest).context("it is cut short: a closing ] is missing")?;
                values.push(Value { name, raw, at: self.at });
                self.at += raw.len() + 2;
                if values.len() > most {
                    return Err(PastLimit(most, "values in a node").into());
                }
            } else if next.is_ascii_alphabetic() {
                let word = &rest[..rest.bytes().take_while(u8::is_ascii_alphabetic).count()];
                self.at += word.len();
                if self.peek().is_some_and(|next| next != '[') {
                    bail!("the property {} has no value", excerpt(word));
                }
                name = Some(name_of(word));
            } else {
                bail!(
                    "expected a property, found {}",
                    excerpt(start_of(rest).lines().next().unwrap_or(""))
                );
            }
        }
        Ok(())
    }
}

/// `text` starts with the opening bracket.
fn value_of(text: &str) -> Option<&str> {
    let mut end = 1;
    loop {
        match text.as_bytes().get(end)? {
            b']' => return Some(&text[1..end]),
            b'\\' => end += 2,
            _ => end += 1,
        }
    }
}

/// Old files spell names out, as in `SiZe`, and only the capitals count. Some people type none.
fn name_of(word: &str) -> Cow<'_, str> {
    match word.bytes().filter(u8::is_ascii_uppercase).count() {
        0 => word.to_ascii_uppercase().into(),
        capitals if capitals == word.len() => word.into(),
        _ => word.chars().filter(char::is_ascii_uppercase).collect(),
    }
}

pub fn unescape(raw: &str) -> Cow<'_, str> {
    if !raw.contains('\\') {
        return raw.into();
    }
    let (mut text, mut characters) = (String::new(), raw.chars().peekable());
    while let Some(character) = characters.next() {
        match (character, characters.next_if(|_| character == '\\')) {
            // An escaped line break is only there to wrap the file.
            (_, Some('\r')) => drop(characters.next_if_eq(&'\n')),
            (_, Some('\n')) => drop(characters.next_if_eq(&'\r')),
            (_, Some(escaped)) => text.push(escaped),
            (character, None) => text.push(character),
        }
    }
    text.into()
}

pub fn push_escaped(sgf: &mut String, text: &str) {
    for character in text.chars() {
        if matches!(character, '\\' | ']') {
            sgf.push('\\');
        }
        sgf.push(character);
    }
}

pub fn push_property(sgf: &mut String, name: &str, value: &str) {
    sgf.extend([name, "["]);
    push_escaped(sgf, value);
    sgf.push(']');
}

/// The first value of `name` among a node's `properties`.
pub fn find_property(properties: &str, name: &str) -> Option<String> {
    let values = properties.contains(name).then(|| values_of(properties))?;
    values.iter().find(|value| value.name == name).map(|value| unescape(value.raw).into_owned())
}

/// `properties` are those that a node keeps as SGF, so they are well formed.
pub fn values_of(properties: &str) -> Vec<Value<'_>> {
    let mut values = Vec::new();
    let scanned = Scanner { text: properties, at: 0 }.values(&mut values, usize::MAX);
    scanned.map_or_else(|_| Vec::new(), |()| values)
}
