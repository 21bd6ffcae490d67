//! Text as people and programs hand it to us.

#[cfg(feature = "tools")]
use std::fs::File;
use std::io::{self, BufRead, Read};
#[cfg(feature = "tools")]
use std::path::Path;

#[cfg(feature = "tools")]
use anyhow::{Context, Result, ensure};

use crate::error::start_of;

/// A byte-order mark picks the encoding, and bytes that are not text are replaced.
pub fn decode(bytes: &[u8]) -> String {
    encoding_rs::UTF_8.decode(bytes).0.into_owned()
}

#[cfg(feature = "tools")]
pub fn read_file(path: &Path, max_bytes: u64) -> Result<String> {
    let bytes = read_bytes(path, max_bytes);
    Ok(decode(&bytes.with_context(|| format!("cannot read {}", path.display()))?))
}

#[cfg(feature = "tools")]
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
    /// The line, without the white space around it.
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
#[cfg(feature = "tools")]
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
#[cfg(feature = "tools")]
pub fn printable_lines(text: &str) -> String {
    Vec::from_iter(text.split('\n').map(printable)).join("\n")
}

/// Such as `1 game` or `3 games`.
pub fn counted(count: usize, thing: &str) -> String {
    format!("{count} {thing}{}", if count == 1 { "" } else { "s" })
}

/// Short and on one line, for quoting in a message.
pub fn excerpt(text: &str) -> String {
    format!("{:?}", start_of(text))
}
