//! One machine's share of a long job.

use std::str::FromStr;

use anyhow::{Context, Error, Result};

/// Share `I` of `N`, written `I/N` with `I` from 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Shard {
    index: u64,
    count: u64,
}

impl Shard {
    pub const WHOLE: Shard = Shard { index: 0, count: 1 };

    pub fn is_whole(self) -> bool {
        self.count == 1
    }

    /// Its place among the shares, from 0.
    pub fn index(self) -> usize {
        self.index as usize
    }

    /// Items are dealt round like cards, so that a share stays the same when the job grows.
    pub fn owns(self, item: u64) -> bool {
        item % self.count == self.index
    }
}

impl FromStr for Shard {
    type Err = Error;

    fn from_str(text: &str) -> Result<Shard> {
        let parse = || {
            let (number, count) = text.split_once('/')?;
            let (number, count): (u64, u64) =
                (number.trim().parse().ok()?, count.trim().parse().ok()?);
            (1..=count).contains(&number).then(|| Shard { index: number - 1, count })
        };
        parse().context("expected I/N with I from 1 to N, such as 2/8")
    }
}
