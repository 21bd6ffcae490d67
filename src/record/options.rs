//! What the caller says about a file that is to be read.

use std::path::{Path, PathBuf};

use encoding_rs::Encoding;

use super::encoding::encoding_called;
use super::tree::{Record, Rows};
use crate::error::Result;
use crate::game::{Rule, Size};

/// What a file may leave unsaid.
#[derive(Clone, Debug)]
pub struct ReadOptions {
    pub(super) encoding: Option<&'static Encoding>,
    pub(super) size: Option<Size>,
    pub(super) sgf_rows: Rows,
    pub(super) name: PathBuf,
    rule: Option<Rule>,
    default_rule: Option<Rule>,
}

impl Default for ReadOptions {
    fn default() -> ReadOptions {
        ReadOptions::new()
    }
}

impl ReadOptions {
    /// Text is in the encoding that the file declares, or else in UTF-8. Nothing is guessed.
    pub fn new() -> ReadOptions {
        ReadOptions {
            encoding: None,
            size: None,
            sgf_rows: Rows::Top,
            name: PathBuf::new(),
            rule: None,
            default_rule: None,
        }
    }

    /// Decodes text by this label, such as `gbk` or `shift_jis`, whatever the file declares.
    pub fn with_encoding(self, label: &str) -> Result<ReadOptions> {
        Ok(ReadOptions { encoding: Some(encoding_called(label)?), ..self })
    }

    /// The board of a record that states none. Without this it is 15x15, or 20x20 in a `.rec` file.
    pub fn with_size(self, size: Size) -> ReadOptions {
        ReadOptions { size: Some(size), ..self }
    }

    /// Gives every record this rule, whatever the file states.
    pub fn with_rule(self, rule: Rule) -> ReadOptions {
        ReadOptions { rule: Some(rule), ..self }
    }

    /// The rule of a record that neither states one nor comes from a renju program.
    pub fn with_default_rule(self, rule: Rule) -> ReadOptions {
        ReadOptions { default_rule: Some(rule), ..self }
    }

    /// Where row 1 is in an SGF file that does not say, in place of the top.
    pub fn with_sgf_rows(self, sgf_rows: Rows) -> ReadOptions {
        ReadOptions { sgf_rows, ..self }
    }

    /// The file's name. The content tells the format, but `.pos` files and the oldest libraries
    /// have no header.
    pub fn with_name(self, name: &Path) -> ReadOptions {
        ReadOptions { name: name.to_owned(), ..self }
    }

    pub(super) fn size_or_default(&self) -> Size {
        self.size.unwrap_or(Size::DEFAULT)
    }

    /// The one place that decides a record's rule. In order: the caller's, the one that the file
    /// states, the one that its format or its opening rule implies, and the caller's default.
    pub(super) fn decide_rule(&self, record: &mut Record, of_format: Option<Rule>) {
        if self.rule.is_some() {
            record.set_rule(self.rule);
        } else if record.rule.is_none() {
            let of_opening = record.opening_rule().map(|opening| opening.usual_rule());
            record.rule = of_opening.or(of_format).or(self.default_rule);
            record.is_rule_assumed = record.rule.is_some();
        }
    }
}
