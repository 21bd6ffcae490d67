//! An `INFO` key to tune, with its range.

use std::str::FromStr;

use anyhow::{Context, Error, Result, bail, ensure};
use serde::{Deserialize, Serialize};

use crate::tournament::stats::spsa::Dimension;

/// Unless a step is given, the range is so many steps wide.
const STEPS_IN_RANGE: f64 = 8.0;
const MAX_MAGNITUDE: f64 = 1e15;

#[derive(Clone, Debug, PartialEq, Deserialize, Serialize)]
pub struct Parameter {
    pub key: String,
    pub start: f64,
    pub min: f64,
    pub max: f64,
    pub step: f64,
    /// All its numbers were written as whole ones, so the brain is sent no others.
    pub is_whole: bool,
}

impl FromStr for Parameter {
    type Err = Error;

    fn from_str(text: &str) -> Result<Parameter> {
        let form =
            || format!("expected KEY=START:MIN:MAX, such as margin=50:0:200, found {text:?}");
        let (key, fields) = text.split_once('=').with_context(form)?;
        let (key, fields) = (key.trim(), Vec::from_iter(fields.split(':').map(str::trim)));
        let number =
            |field: &&str| field.parse().ok().filter(|number: &f64| number.abs() <= MAX_MAGNITUDE);
        let numbers: Vec<f64> =
            fields.iter().map(number).collect::<Option<_>>().with_context(form)?;
        let is_whole = fields.iter().all(|field| field.parse::<i64>().is_ok());
        let (start, min, max, step) = match numbers[..] {
            // A whole number needs a step of 1 for the two sides to differ at all.
            [start, min, max] => {
                (start, min, max, ((max - min) / STEPS_IN_RANGE).max(f64::from(is_whole)))
            }
            [start, min, max, step] => (start, min, max, step),
            _ => bail!(form()),
        };
        ensure!(
            !key.is_empty()
                && !key.contains(|letter: char| letter.is_whitespace() || letter.is_control()),
            "the key {key:?} must be one word"
        );
        ensure!(
            min < max && (min..=max).contains(&start),
            "{key} needs MIN below MAX, and START between them"
        );
        ensure!(step > 0.0, "the step of {key} must be above 0");
        Ok(Parameter { key: key.to_owned(), start, min, max, step, is_whole })
    }
}

impl Parameter {
    pub fn dimension(&self) -> Dimension {
        Dimension { range: self.min..=self.max, step: self.step }
    }

    /// The value as the brain is told it: a whole number, or one with three digits more than the step has.
    pub fn text(&self, value: f64) -> String {
        let decimals = if self.is_whole { 0.0 } else { (3.0 - self.step.log10().floor()).max(1.0) };
        let text = format!("{value:.*}", decimals as usize);
        if text.parse() == Ok(0.0) { text.replace('-', "") } else { text }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn values_are_whole_unless_a_number_has_a_point() {
        for (text, value, sent) in
            [("a=5:-10:10", -0.3, "0"), ("a=5:0:10", 6.6, "7"), ("a=.5:0:1", 0.123456, "0.1235")]
        {
            assert_eq!(text.parse::<Parameter>().unwrap().text(value), sent);
        }
        for bad in
            ["a", "a=1:2", "a=1:2:3", "a=1:1:1", "a b=1:0:2", "a=1:0:inf", "a=1:0:2:0", "=1:0:2"]
        {
            assert!(bad.parse::<Parameter>().is_err(), "{bad}");
        }
    }
}
