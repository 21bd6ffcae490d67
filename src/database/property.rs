//! SGF's property `DB`, which holds what a label cannot: `label value depth bound`.

use super::appraisal::{Appraisal, Bound};
use super::label::Label;
use super::library_label;
use super::value::Value;

pub const NAME: &str = "DB";
/// On the root. Version 1 had no such property.
pub const VERSION_NAME: &str = "DV";
pub const VERSION: &str = "2";
/// The whole property, on a move that only leads to positions that have a record.
pub const NO_RECORD: &str = "none";
/// A move's label is its board text, or else spells its result. This ending says that a label is a
/// board text, although it spells the result.
const IS_TEXT: &str = " text";

pub fn write(appraisal: Appraisal, board_text: &str, stones: usize) -> String {
    let Appraisal { label, value, depth, bound } = appraisal;
    let is_ambiguous =
        !board_text.is_empty() && board_text == library_label::write(appraisal, stones);
    let ending = if is_ambiguous { IS_TEXT } else { "" };
    format!("{} {} {depth} {}{ending}", label.number(), value.0, bound as u8)
}

/// The appraisal, and the board text of a move that has this `label`.
pub fn read<'a>(property: &str, label: &'a str, stones: usize) -> Option<(Appraisal, &'a str)> {
    let fields = property.trim_end_matches(IS_TEXT);
    let numbers: Option<Vec<i16>> = fields.split(' ').map(|number| number.parse().ok()).collect();
    let [byte, value, depth, bound] = numbers?.try_into().ok()?;
    let appraisal = Appraisal {
        label: Label::from_byte(byte as u8),
        value: Value(value),
        depth: depth.clamp(-Appraisal::MAX_DEPTH - 1, Appraisal::MAX_DEPTH),
        bound: Bound::from_bits(bound),
    };
    let is_text = fields != property || label != library_label::write(appraisal, stones);
    Some((appraisal, if is_text { label } else { "" }))
}

/// Version 1 left the property out wherever the label said it all.
pub fn implied_in_version_1(label: &str, stones: usize) -> Option<(Appraisal, &str)> {
    let (mut appraisal, _) = library_label::read(label, stones)?;
    if appraisal.label.is_win_or_loss() {
        appraisal.bound = Bound::None;
    }
    (library_label::write(appraisal, stones) == label).then_some((appraisal, ""))
}
