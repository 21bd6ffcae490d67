//! Text as people and programs hand it to us.

use std::fmt::Display;
use std::fs::File;
use std::io::{self, BufRead, Read};
use std::path::Path;
use std::str::FromStr;

use anyhow::{Context, Result, ensure};
use serde::de::{Deserializer, Error, Visitor};

/// A byte-order mark picks the encoding, and bytes that are not text are replaced.
pub fn decode(bytes: &[u8]) -> String {
    encoding_rs::UTF_8.decode(bytes).0.into_owned()
}

pub fn read_file(path: &Path, max_bytes: u64) -> Result<String> {
    let bytes = read_bytes(path, max_bytes);
    Ok(decode(&bytes.with_context(|| format!("cannot read {}", path.display()))?))
}

pub fn read_bytes(path: &Path, max_bytes: u64) -> Result<Vec<u8>> {
    let (file, mut bytes) = (File::open(path)?, Vec::new());
    // A pipe states no length, so the read is bounded too.
    let fits = file.metadata()?.len() <= max_bytes
        && file.take(max_bytes + 1).read_to_end(&mut bytes)? as u64 <= max_bytes;
    ensure!(fits, "it is larger than {max_bytes} bytes");
    Ok(bytes)
}

/// As `str::lines`, but a lone carriage return ends a line too.
pub fn lines(text: &str) -> impl Iterator<Item = &str> + Clone {
    text.lines().flat_map(|line| line.split('\r'))
}

pub struct Line {
    /// Without surrounding white space.
    pub text: String,
    /// The line went past the limit, and the rest of it was skipped without being kept.
    pub too_long: bool,
}

/// `None` at the end of input.
pub fn read_line(input: &mut impl BufRead, max_bytes: usize) -> io::Result<Option<Line>> {
    let mut bytes = Vec::new();
    if input.take(max_bytes as u64 + 1).read_until(b'\n', &mut bytes)? == 0 {
        return Ok(None);
    }
    let too_long = bytes.len() > max_bytes && !bytes.ends_with(b"\n");
    if too_long {
        input.skip_until(b'\n')?;
    }
    Ok(Some(Line { text: decode(&bytes).trim().to_owned(), too_long }))
}

/// With control characters spelt out, as `^[` for an escape, so that a file cannot steer a terminal.
pub fn printable(text: &str) -> String {
    let mut shown = String::with_capacity(text.len());
    for character in text.chars() {
        match character {
            '\t' | '\n' | '\r' => shown.push(' '),
            _ if character.is_ascii_control() => {
                shown.extend(['^', char::from(character as u8 ^ 0x40)])
            }
            _ if character.is_control() => shown.extend(character.escape_unicode()),
            _ => shown.push(character),
        }
    }
    shown
}

/// As `printable`, for a text of several lines.
pub fn printable_lines(text: &str) -> String {
    Vec::from_iter(text.split('\n').map(printable)).join("\n")
}

/// Short and on one line, for quoting in a message.
pub fn excerpt(text: &str) -> String {
    format!("{:?}", start_of(text))
}

pub fn start_of(text: &str) -> String {
    text.chars().take(60).collect()
}

/// Deserialises a string, or a bare whole number, through `FromStr`.
pub fn parse_scalar<'de, D: Deserializer<'de>, T: FromStr<Err: Display>>(
    deserializer: D,
) -> Result<T, D::Error> {
    struct Scalar<T>(std::marker::PhantomData<T>);

    impl<T: FromStr<Err: Display>> Visitor<'_> for Scalar<T> {
        type Value = T;

        fn expecting(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
            f.write_str("a string or a whole number")
        }

        fn visit_str<E: Error>(self, text: &str) -> Result<T, E> {
            text.parse().map_err(|error| E::custom(format!("{error:#}")))
        }

        fn visit_i64<E: Error>(self, number: i64) -> Result<T, E> {
            self.visit_str(&number.to_string())
        }

        fn visit_u64<E: Error>(self, number: u64) -> Result<T, E> {
            self.visit_str(&number.to_string())
        }
    }

    deserializer.deserialize_any(Scalar(std::marker::PhantomData))
}

/// Stores each type in TOML and JSON as the text that people write for it.
macro_rules! serde_as_text {
    ($($type:ty),*) => {$(
        impl serde::Serialize for $type {
            fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                serializer.collect_str(self)
            }
        }

        impl<'de> serde::Deserialize<'de> for $type {
            fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                $crate::text::parse_scalar(deserializer)
            }
        }
    )*};
}
pub(crate) use serde_as_text;
