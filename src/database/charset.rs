//! The encoding of a database's text. One file has one encoding, and no byte is ever replaced.

use anyhow::{Result, bail, ensure};
use encoding_rs::{Encoding, UTF_8};

use super::entry::with_plain_breaks;
use crate::error::{Error, Setting};
use crate::record::encoding;

/// What the text of the record that declares the encoding begins with.
const DECLARATION: &[u8] = b"charset=\"";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Charset {
    /// The user has named it, so text that is not in it is damaged.
    Named(&'static Encoding),
    /// The file declares it, which may be wrong.
    Declared(&'static Encoding),
    /// Nobody has said, and all the text is valid UTF-8.
    Presumed,
    /// Nobody has said, and the text is in some code page. Only ASCII can be read or added.
    Unknown,
}

/// The only declaration that Rapfi knows.
pub fn declaration_of_utf8() -> Vec<u8> {
    [DECLARATION, b"UTF-8\""].concat()
}

pub fn declared_by(text: &[u8]) -> Option<&'static Encoding> {
    let label = text.strip_prefix(DECLARATION)?.split(|&byte| byte == b'"').next()?;
    Encoding::for_label_no_replacement(label).map(Encoding::output_encoding)
}

/// The refusal to let other text join text whose encoding is unknown.
pub fn unknown_encoding() -> Error {
    let cause =
        "the database does not say which encoding its text is in, so only ASCII text can join it";
    Error::NeedsSetting { cause: cause.to_owned(), setting: Setting::Encoding }
}

fn spelt_out(byte: u8) -> String {
    if byte.is_ascii() { char::from(byte).into() } else { format!("<0x{byte:02X}>") }
}

impl Charset {
    pub fn encoding(self) -> &'static Encoding {
        if let Charset::Named(encoding) | Charset::Declared(encoding) = self {
            encoding
        } else {
            UTF_8
        }
    }

    fn decoded(self, text: &[u8]) -> Option<std::borrow::Cow<'_, str>> {
        let is_readable = self != Charset::Unknown || text.is_ascii();
        is_readable
            .then(|| self.encoding().decode_without_bom_handling_and_without_replacement(text))?
    }

    pub fn decodes(self, text: &[u8]) -> bool {
        self.decoded(text).is_some()
    }

    /// The text as a person is shown it: trimmed, and with lines that end in `\n`. A byte that does not decode is
    /// spelt out, as `<0xB5>`.
    pub fn decode(self, text: &[u8]) -> String {
        let text = with_plain_breaks(text);
        match self.decoded(&text) {
            Some(decoded) => decoded.trim().to_owned(),
            // Some pairs of a code page's bytes are valid UTF-8 by chance.
            None if self == Charset::Unknown => text.iter().copied().map(spelt_out).collect(),
            None => encoding::decode(&text, self.encoding()).0.into_owned(),
        }
    }

    /// It fails for a character that the file could hold only in a second encoding.
    pub fn encode(self, text: &str) -> Result<Vec<u8>> {
        if self == Charset::Unknown && !text.is_ascii() {
            bail!(unknown_encoding());
        }
        let (text, encoding) = (text.replace('\0', ""), self.encoding());
        let (bytes, _, lacks_some) = encoding.encode(&text);
        ensure!(
            !lacks_some,
            "the database's text is in {}, which lacks some of these characters; convert it to UTF-8 first",
            encoding.name()
        );
        Ok(bytes.into_owned())
    }

    /// Encodes `text`, which is a person's edit of `decode(old)`. Bytes that were spelt out are restored.
    pub fn edited(self, old: &[u8], text: &str) -> Result<Vec<u8>> {
        if self.decode(old) == text.trim() {
            return Ok(old.to_vec());
        }
        let encoded = self.encode(text)?;
        if self.decodes(old) {
            return Ok(encoded);
        }
        Ok(encoding::encode(&text.replace('\0', ""), self.encoding(), true).0)
    }

    /// A text for a file of the charset `target`. One that does not decode keeps its bytes.
    #[cfg(feature = "tools")]
    pub fn recode(self, text: &[u8], target: Charset) -> Result<Vec<u8>> {
        let is_alike = self.encoding() == target.encoding() && target != Charset::Unknown;
        match self.decoded(text).filter(|_| !is_alike) {
            Some(decoded) => target.encode(&decoded),
            None => Ok(text.to_vec()),
        }
    }
}
