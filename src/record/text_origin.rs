//! Where the text of records came from, which decides the encoding that they are saved in.

#[cfg(feature = "session")]
use super::encoding::has_spelt_bytes;
use super::encoding::{Decoding, TextOrigin};
use super::tree::{Mark, Record};
#[cfg(feature = "session")]
use crate::error::Result;

impl Record {
    /// A reader calls this after it has added all the text.
    #[cfg(feature = "session")]
    pub(crate) fn set_text_origin(&mut self, origin: TextOrigin) {
        self.text_origin = origin;
    }

    /// Fails if the record has text in an encoding that nobody has named, which a copy would garble.
    #[cfg(feature = "session")]
    pub(crate) fn ensure_decoded(&self) -> Result<()> {
        match self.text_origin.is_unknown() && self.texts().any(has_spelt_bytes) {
            true => Err(self.text_origin.refusal()),
            false => Ok(()),
        }
    }

    fn texts(&self) -> impl Iterator<Item = &str> {
        let marks = self.markup.values().flat_map(|markup| &markup.marks);
        let labels = marks.filter_map(|(_, mark)| match mark {
            Mark::Text(text) => Some(text),
            _ => None,
        });
        let own = [&self.text, &self.rule_words, &self.result_words];
        own.into_iter().chain(&self.players).chain(labels).map(String::as_str)
    }
}

impl TextOrigin {
    /// The origin of the text of all `records` together.
    pub fn of_all(records: &[Record]) -> TextOrigin {
        // Plain ASCII is the same in every encoding, so such a record decides only if all are ASCII.
        let needs_its_encoding = |record: &&Record| {
            record.text_origin.decoding != Decoding::Whole || !record.texts().all(str::is_ascii)
        };
        let origins = records.iter().filter(needs_its_encoding).map(|record| record.text_origin);
        let first = records.first().map_or(TextOrigin::OWN, |record| record.text_origin);
        origins.reduce(TextOrigin::joined).unwrap_or(first)
    }

    fn joined(self, other: TextOrigin) -> TextOrigin {
        let worse = if other.decoding > self.decoding { other } else { self };
        if self == other {
            self
        } else if worse.is_unknown() {
            TextOrigin { decoding: Decoding::Mixed, ..worse }
        } else if self.encoding == other.encoding {
            worse
        } else {
            // Only UTF-8 holds the text of both. Bytes of another encoding stay spelt out in it.
            TextOrigin::OWN
        }
    }
}
