//! Quantities as they are written in files and flags.

use std::fmt;
use std::str::FromStr;
use std::time::Duration;

use anyhow::{Context, Error, Result, ensure};

use crate::game::serde_text::serde_as_text;

/// The protocol's largest time, in milliseconds.
pub const UNLIMITED_MILLIS: u128 = i32::MAX as u128;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Time(pub Duration);

impl FromStr for Time {
    type Err = Error;

    fn from_str(text: &str) -> Result<Time> {
        let time = humantime::parse_duration(&text.to_ascii_lowercase()).ok();
        let time = time.with_context(|| {
            format!("expected a time with its unit, such as 200ms, 5s or 3m, found {text:?}")
        })?;
        ensure!(
            time.as_millis() < UNLIMITED_MILLIS,
            "{text} is more than the protocol's limit of 24 days"
        );
        Ok(Time(time))
    }
}

impl fmt::Display for Time {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        humantime::format_duration(self.0).fmt(f)
    }
}

/// Units are powers of 1024, as in Gomocup's "350 MB".
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Bytes(pub u64);

impl FromStr for Bytes {
    type Err = Error;

    fn from_str(text: &str) -> Result<Bytes> {
        let (number, unit) = text.split_at(text.find(char::is_alphabetic).unwrap_or(text.len()));
        let unit = unit.trim().to_ascii_lowercase();
        let power = ["", "k", "m", "g"]
            .iter()
            .position(|&prefix| prefix == unit.trim_end_matches(['i', 'b']));
        let bytes = power
            .zip(number.trim().parse::<f64>().ok())
            .map(|(power, number)| number * 1024_f64.powi(power as i32));
        // A small bare number is surely meant as megabytes, and would forfeit every game.
        let bytes = bytes.filter(|&bytes| bytes == 0.0 || (1048576.0..1e15).contains(&bytes));
        Ok(Bytes(bytes.with_context(|| {
            format!("expected at least 1MB of memory, such as 350MB, found {text:?}")
        })? as u64))
    }
}

impl fmt::Display for Bytes {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.0.is_multiple_of(1 << 20) {
            write!(f, "{}MB", self.0 >> 20)
        } else {
            write!(f, "{}B", self.0)
        }
    }
}

serde_as_text!(Time, Bytes);

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn quantities_read_with_their_units() {
        for text in ["350MB", "350 mib", "350m", "367001600", "358400KB"] {
            assert_eq!(text.parse::<Bytes>().unwrap(), Bytes(367_001_600), "{text}");
        }
        for text in ["3m", "3M", "180 s", "180000ms"] {
            assert_eq!(text.parse::<Time>().unwrap().0.as_secs(), 180, "{text}");
        }
        assert!("350".parse::<Bytes>().is_err() && "200".parse::<Time>().is_err());
    }
}
