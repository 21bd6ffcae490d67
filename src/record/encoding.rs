//! Text that remembers the bytes which did not decode, so that a save can never garble them.
//!
//! Such a byte is spelt out in the text, as `<0xB5>`. A format that declares no encoding gets the
//! byte itself back. Any other format is refused until the user names the encoding.

use std::borrow::Cow;

use encoding_rs::{DecoderResult, Encoding, UTF_8};

use crate::error::{Error, Result, Setting};

/// The length of a byte that is spelt out.
pub const SPELT_BYTE_LENGTH: usize = "<0xB5>".len();

pub fn encoding_called(label: &str) -> Result<&'static Encoding> {
    Encoding::for_label_no_replacement(label.as_bytes()).ok_or_else(|| {
        Error::syntax("an encoding such as utf-8, gbk, big5, shift_jis or euc-kr", label)
    })
}

/// The text, and whether some bytes did not decode.
#[cfg(feature = "session")]
pub fn decode<'a>(bytes: &'a [u8], encoding: &'static Encoding) -> (Cow<'a, str>, bool) {
    decode_within(bytes, encoding, usize::MAX).expect("there is no limit")
}

/// As `decode`, or `None` if more than `most_undecoded` bytes do not decode.
pub fn decode_within<'a>(
    bytes: &'a [u8],
    encoding: &'static Encoding,
    most_undecoded: usize,
) -> Option<(Cow<'a, str>, bool)> {
    if let Some(text) = encoding.decode_without_bom_handling_and_without_replacement(bytes) {
        return Some((text, false));
    }
    let mut decoder = encoding.new_decoder_without_bom_handling();
    let (mut text, mut buffer, mut at, mut undecoded) = (String::new(), [0; 256], 0, 0);
    loop {
        let (result, read, written) =
            decoder.decode_to_utf8_without_replacement(&bytes[at..], &mut buffer, true);
        at += read;
        text += str::from_utf8(&buffer[..written]).expect("a decoder writes whole characters");
        match result {
            DecoderResult::InputEmpty => return Some((text.into(), true)),
            DecoderResult::OutputFull => {}
            DecoderResult::Malformed(length, read_after) => {
                let end = at - usize::from(read_after);
                let malformed = &bytes[end - usize::from(length)..end];
                text.extend(malformed.iter().map(|byte| format!("<0x{byte:02X}>")));
                undecoded += malformed.len();
                if undecoded > most_undecoded {
                    return None;
                }
            }
        }
    }
}

/// The byte that `text` begins by spelling out, if it does.
pub fn spelt_byte(text: &str) -> Option<u8> {
    let digits = text.strip_prefix("<0x")?.get(..3)?.strip_suffix('>')?;
    u8::from_str_radix(digits, 16).ok().filter(|_| !digits.starts_with('+'))
}

fn spelt_bytes(text: &str) -> impl Iterator<Item = (usize, u8)> {
    text.match_indices('<').filter_map(|(at, _)| Some((at, spelt_byte(&text[at..])?)))
}

pub fn has_spelt_bytes(text: &str) -> bool {
    spelt_bytes(text).next().is_some()
}

/// The bytes, and whether the encoding lacks some characters, which are then written as numbers.
/// With `restores_bytes`, what `decode` spelt out becomes a byte again.
pub fn encode(text: &str, encoding: &'static Encoding, restores_bytes: bool) -> (Vec<u8>, bool) {
    let (mut bytes, mut lacks_characters, mut start) = (Vec::new(), false, 0);
    let mut push = |part: &str, byte: Option<u8>| {
        let (encoded, _, is_unmappable) = encoding.encode(part);
        bytes.extend(encoded.iter().copied().chain(byte));
        lacks_characters |= is_unmappable;
    };
    for (at, byte) in spelt_bytes(text).take_while(|_| restores_bytes) {
        push(&text[start..at], Some(byte));
        start = at + SPELT_BYTE_LENGTH;
    }
    push(&text[start..], None);
    (bytes, lacks_characters)
}

/// How well a file's text decoded, from best to worst.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Decoding {
    Whole,
    /// The encoding is known, so the bytes that do not fit it are damage, and may be written spelt out.
    Damaged,
    /// The text is in an encoding that nobody has named.
    Failed,
    /// Other text has joined such text, so no one encoding could hold them both.
    Mixed,
}

/// The encoding that a record's text was read in.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct TextOrigin {
    pub encoding: &'static Encoding,
    pub decoding: Decoding,
    /// The checksum of a file whose encoding is unknown, or else 0. Two such files may be in
    /// different encodings, so their origins must differ.
    pub unknown_file: u32,
}

impl TextOrigin {
    /// The origin of a record that was not read from a file.
    pub const OWN: TextOrigin =
        TextOrigin { encoding: UTF_8, decoding: Decoding::Whole, unknown_file: 0 };

    pub fn new(encoding: &'static Encoding, is_known: bool, has_undecoded: bool) -> TextOrigin {
        let decoding = match (has_undecoded, is_known) {
            (false, _) => Decoding::Whole,
            (true, true) => Decoding::Damaged,
            (true, false) => Decoding::Failed,
        };
        TextOrigin { encoding, decoding, unknown_file: 0 }
    }

    /// The same origin, for the file that has these bytes.
    pub fn of_file(self, bytes: &[u8]) -> TextOrigin {
        TextOrigin {
            unknown_file: if self.is_unknown() { crc32fast::hash(bytes) } else { 0 },
            ..self
        }
    }

    /// Notes that `text` has been added to the record.
    pub(super) fn admit(&mut self, text: &str) {
        if self.decoding == Decoding::Failed && !text.is_ascii() {
            self.decoding = Decoding::Mixed;
        }
    }

    /// Whether bytes that are spelt out may only be written as the bytes that they were.
    pub fn is_unknown(self) -> bool {
        self.decoding >= Decoding::Failed
    }

    /// The error for text that cannot be written without being garbled.
    pub fn refusal(self) -> Error {
        let cause = format!(
            "some of its text is not {}, and would be garbled unless it is read in its own encoding",
            self.encoding.name()
        );
        Error::NeedsSetting { cause, setting: Setting::Encoding }
    }
}

#[cfg(test)]
mod tests {
    use rand::prelude::*;

    use super::*;

    #[test]
    fn any_bytes_come_back_from_utf8_and_no_encoding_gives_a_replacement_character() {
        let mut rng = StdRng::seed_from_u64(3);
        let alphabet = [b'a', b'<', b'0', b'\\', 0x80, 0x81, 0xa4, 0xb5, 0xe3, 0xf0, 0xff];
        for _ in 0..3000 {
            let length = rng.random_range(0..400);
            let bytes = Vec::from_iter((0..length).map(|_| *alphabet.choose(&mut rng).unwrap()));
            assert_eq!(encode(&decode(&bytes, UTF_8).0, UTF_8, true), (bytes.clone(), false));
            for label in ["big5", "shift_jis", "euc-kr", "iso-2022-jp", "utf-16le", "gbk"] {
                let encoding = encoding_called(label).unwrap();
                let (text, has_undecoded) = decode(&bytes, encoding);
                assert_eq!(has_undecoded, has_spelt_bytes(&text));
                assert!(!text.contains('\u{fffd}'), "{label}: {bytes:?}");
            }
        }
    }
}
