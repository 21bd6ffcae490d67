//! SGF, with variations and many games. Properties that we do not use are kept as they were.
//!
//! Three properties are ours: `RW[bottom]` at the root says that row 1 is at the bottom, `MS` is a
//! move's time in milliseconds, and `ML` is a move's label where `LB` could not say whose it is.
//! `ON`, the opening's description, holds an opening rule with its swaps and offers.

mod read;
mod syntax;
mod write;

use encoding_rs::Encoding;
pub use read::read;
pub use syntax::{find_property, first_tree, push_property};
pub use write::write;

use super::Mark;
use crate::game::Rule;

const MARKS: [(&str, Mark); 4] =
    [("CR", Mark::Circle), ("MA", Mark::Cross), ("SQ", Mark::Square), ("TR", Mark::Triangle)];

/// The first `CA` that names an encoding. It is looked for in the bare bytes, since a second byte
/// of GBK, Big5 or Shift-JIS can be `\` or `]`, and so nothing can be parsed before it is known.
pub fn declared_encoding(bytes: &[u8]) -> Option<&'static Encoding> {
    let opens = bytes.iter().enumerate().filter(|&(_, &byte)| byte == b'[');
    opens.map(|(at, _)| at).find_map(|at| {
        let (before, name) = bytes[..at].trim_ascii_end().split_last_chunk::<2>()?;
        let is_property = matches!(before.trim_ascii_end().last(), Some(b';' | b']' | b'('));
        (name.eq_ignore_ascii_case(b"CA") && is_property).then_some(())?;
        let label = bytes[at + 1..].iter().take(40).take_while(|&&byte| byte != b']');
        Encoding::for_label_no_replacement(&Vec::from_iter(label.copied()))
            .map(Encoding::output_encoding)
    })
}

/// A rule by our names and numbers, or renju by the name of one of its opening rules.
pub fn rule_called(name: &str) -> Option<Rule> {
    const RENJU: [&str; 9] = [
        "renju",
        "rif",
        "soosyrv",
        "soosorv",
        "soosõrv",
        "yamaguchi",
        "taraguchi",
        "tarannikov",
        "sakata",
    ];
    let lower = name.to_lowercase();
    let is_renju = || lower.split(|c: char| !c.is_alphabetic()).any(|word| RENJU.contains(&word));
    name.parse().ok().or_else(|| is_renju().then_some(Rule::Renju))
}
