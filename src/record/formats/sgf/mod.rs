//! SGF, with variations and many games. Properties that we do not use are kept as they were.
//!
//! These properties are ours. At the root, `RW[bottom]` says that row 1 is at the bottom, `OS` is the
//! number of stones before the last swap, and `TX` is the origin of a snapshot's text. `MS` is a move's
//! time in milliseconds, and `ML` is a move's label where `LB` could not say whose it is. `ON`, the
//! opening's description, holds an opening rule with its swaps and offers.

mod properties;
mod read;
mod syntax;
mod write;

use encoding_rs::Encoding;
pub use read::read;
pub use syntax::first_tree;
pub use write::{write, write_snapshot};

use crate::record::tree::{NodeId, Record};

impl Record {
    /// The first value of an SGF property that a record has no field for.
    pub(crate) fn property(&self, node: NodeId, name: &str) -> Option<String> {
        syntax::find_property(self.text_of(self.node(node).properties), name)
    }

    /// Whether any node has such a property that is not one of `names`.
    #[cfg(feature = "session")]
    pub(crate) fn has_property_besides(&self, names: &[&str]) -> bool {
        let values = |node| syntax::values_of(self.text_of(self.node(node).properties));
        self.all_nodes().flat_map(values).any(|value| !names.contains(&&*value.name))
    }

    /// Adds such a property, unless its value is empty.
    pub(crate) fn add_property(&mut self, node: NodeId, name: &str, value: &str) {
        if !value.is_empty() {
            let mut properties = self.text_of(self.node(node).properties).to_owned();
            syntax::push_property(&mut properties, name, value);
            self.node_mut(node).properties = self.store(&properties);
        }
    }
}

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

/// Whether a file whose text did not decode may have been cut into values at the wrong places.
///
/// If the second byte of a character is taken for `\`, it hides the `]` that ends the value, and moves
/// vanish into a comment without any error. If it is taken for `]`, the rest of the text is read as
/// SGF, which shows as damage: `is_broken` says whether there was any.
pub fn may_be_misparsed(bytes: &[u8], is_broken: bool) -> bool {
    let is_doubtful = |byte| byte == b'\\' || byte == b']' && is_broken;
    bytes.windows(2).any(|pair| !pair[0].is_ascii() && is_doubtful(pair[1]))
}

/// Whether decoding `bytes` into `text` took a `\` or a `]` for the second half of a character.
pub fn lost_syntax_in_decoding(bytes: &[u8], text: &str) -> bool {
    let count = |bytes: &[u8]| bytes.iter().filter(|byte| matches!(byte, b'\\' | b']')).count();
    count(bytes) != count(text.as_bytes())
}

#[cfg(test)]
mod tests {
    use rand::prelude::*;

    use crate::record::{Collection, Format, ReadOptions};

    #[test]
    fn bare_moves_are_read_as_any_other_node() {
        let pieces = [
            ";B[hh]",
            ";W[ab]",
            ";B[tt]",
            ";W[pa]",
            ";B[cc]C[x]",
            ";W[dd]",
            ";B[ee]",
            "(",
            ")",
            ";",
            ";SZ[9]",
            "W[ff]",
        ];
        let mut rng = StdRng::seed_from_u64(37);
        for _ in 0..2000 {
            let root = ["(;", "(;SZ[20]", "(;RW[bottom]", "("].choose(&mut rng).unwrap();
            let nodes = String::from_iter(
                (0..rng.random_range(1..12)).map(|_| *pieces.choose(&mut rng).unwrap()),
            );
            let read = |text: String| {
                let read = Collection::read(text.as_bytes(), &ReadOptions::new()).ok()?;
                Some((read.write(Format::Sgf, None).unwrap().bytes, read.notes))
            };
            // A space after each value keeps the shortcut out.
            let spaced = nodes.replace(']', "] ");
            assert_eq!(
                read(format!("{root}{nodes})")),
                read(format!("{root}{spaced})")),
                "{root}{nodes}"
            );
        }
    }
}
