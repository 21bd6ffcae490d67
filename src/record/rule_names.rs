//! The names that other programs and people give to rules, as in SGF's `RU`.

use crate::game::{OpeningRule, Rule};

/// Words that name a rule wherever they stand. In Chinese, renju is "with fouls" and freestyle "without".
const RULES: [(&str, Rule); 10] = [
    ("renju", Rule::Renju),
    ("freestyle", Rule::Freestyle),
    ("standard", Rule::Standard),
    ("tarannikov", Rule::Renju),
    ("sakata", Rule::Renju),
    ("无禁", Rule::Freestyle),
    ("無禁", Rule::Freestyle),
    ("有禁", Rule::Renju),
    ("连珠", Rule::Renju),
    ("連珠", Rule::Renju),
];

/// So many of the first name no opening rule.
const PLAIN_RULES: usize = 3;

fn words(name: &str) -> impl Iterator<Item = &str> {
    name.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty())
}

/// A rule by our names and numbers, by a word in its name, or by the opening rule that it names.
pub fn rule_called(name: &str) -> Option<Rule> {
    if let Ok(rule) = name.parse() {
        return Some(rule);
    }
    let lower = name.to_lowercase();
    // KataGomo runs its settings together, as in `basicruleRENJUvcnruleNOVC`.
    let basic_rule = lower.split_once("basicrule").and_then(|(_, rest)| words(rest).next());
    let is_named = |&(word, _): &(&str, Rule)| match basic_rule {
        Some(basic_rule) => basic_rule.starts_with(word),
        None if word.is_ascii() => lower.split(|c: char| !c.is_alphabetic()).any(|own| own == word),
        None => lower.contains(word),
    };
    let of_opening = opening_rule_called(name).map(OpeningRule::usual_rule);
    let by_word = RULES.into_iter().find(is_named).map(|(_, rule)| rule);
    // "Standard RIF" is renju, while "freestyle swap2" is freestyle.
    let renju = of_opening.filter(|&rule| rule == Rule::Renju);
    renju.or(by_word).or(of_opening)
}

/// The opening rule that a name such as `Soosyrv-8`, `Taraguchi10` or `Gomoku, Swap2` holds.
pub fn opening_rule_called(name: &str) -> Option<OpeningRule> {
    // A collection asks this for each game, and nearly all have a number or a plain rule's name.
    if !name.contains(char::is_alphabetic)
        || RULES[..PLAIN_RULES].iter().any(|rule| rule.0.eq_ignore_ascii_case(name))
    {
        return None;
    }
    let by_word = |word: &str| {
        let without_number = word.trim_end_matches(|c: char| c.is_ascii_digit());
        word.parse().or_else(|_| without_number.parse()).ok()
    };
    // These two are also words of ordinary speech, so they count only as the whole name.
    let is_distinct = |rule: &OpeningRule| !matches!(rule, OpeningRule::Pro | OpeningRule::Swap);
    name.parse().ok().or_else(|| words(name).take(20).filter_map(by_word).find(is_distinct))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn rules_are_known_by_the_names_that_others_use() {
        for (name, rule) in [
            ("basicruleRENJUvcnruleNOVCfirstpasswin0maxmoves0", Some(Rule::Renju)),
            ("basicruleSTANDARDkomi0", Some(Rule::Standard)),
            ("{\"basicrule\":\"FREESTYLE\"}", Some(Rule::Freestyle)),
            ("basicruleCON7maxmoves0", None),
            ("Soosõrv-5", Some(Rule::Renju)),
            ("Taraguchi10", Some(Rule::Renju)),
            ("Standard RIF rules", Some(Rule::Renju)),
            ("Gomoku - Swap2", Some(Rule::Standard)),
            ("freestyle, swap2", Some(Rule::Freestyle)),
            ("有禁手", Some(Rule::Renju)),
            ("caro-overline", Some(Rule::CaroOverline)),
            ("Go pro league", None),
            ("", None),
        ] {
            assert_eq!(rule_called(name), rule, "{name}");
        }
    }
}
