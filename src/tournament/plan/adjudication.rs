//! Ends a game early, when both engines agree on who is winning.

use std::str::FromStr;

use anyhow::{Context, Error, Result, ensure};
use serde::{Deserialize, Serialize};

use crate::game::serde_text::serde_as_text;
use crate::game::{Rule, Size};
use crate::search::Score;

/// A larger score would be taken for a proven win.
const MOST_POINTS: f64 = 20_000.0;

#[derive(Clone, Copy, Debug, PartialEq, Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
pub struct Adjudication {
    win: Percent,
    /// For how many moves each engine must have said so.
    moves: usize,
}

#[derive(Clone, Copy, Debug, PartialEq)]
struct Percent(f64);

impl FromStr for Percent {
    type Err = Error;

    fn from_str(text: &str) -> Result<Percent> {
        let number = text.trim().trim_end_matches('%').trim_end().parse().ok();
        let percent = number.filter(|&number| 50.0 < number && number <= 100.0).map(Percent);
        percent
            .with_context(|| format!("expected a win chance over 50%, such as 95%, found {text:?}"))
    }
}

impl std::fmt::Display for Percent {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{}%", self.0)
    }
}

serde_as_text!(Percent);

impl FromStr for Adjudication {
    type Err = Error;

    fn from_str(text: &str) -> Result<Adjudication> {
        let (win, moves) = text
            .split_once(',')
            .context("expected a win chance and a number of moves, such as 95%,4")?;
        Ok(Adjudication {
            win: win.parse()?,
            moves: moves.trim().parse().context("the number of moves")?,
        })
    }
}

/// What an engine's evaluation means for it, if its points are like ours.
pub fn win_chance(eval: &str, rule: Rule) -> Option<f64> {
    if eval.contains('M') {
        return Some(f64::from(!eval.starts_with('-')));
    }
    let points: f64 = eval.parse().ok()?;
    Some(Score(points.clamp(-MOST_POINTS, MOST_POINTS) as i32).win_chance(rule))
}

impl Adjudication {
    pub fn check(&self) -> Result<()> {
        ensure!((1..=Size::MAX_AREA).contains(&self.moves), "adjudicate needs from 1 to 484 moves");
        Ok(())
    }

    /// Whether the side that has just moved wins or loses, if both engines have said so for long enough.
    pub fn mover_wins(&self, evals: &[Option<String>], rule: Rule) -> Option<bool> {
        let recent = &evals[evals.len().checked_sub(2 * self.moves)?..];
        let agrees = |mover_wins: &bool| {
            recent.iter().rev().zip([*mover_wins, !mover_wins].into_iter().cycle()).all(
                |(eval, wins)| {
                    let chance = eval.as_deref().and_then(|eval| win_chance(eval, rule));
                    chance.is_some_and(|chance| {
                        100.0 * if wins { chance } else { 1.0 - chance } >= self.win.0
                    })
                },
            )
        };
        [true, false].into_iter().find(agrees)
    }

    pub fn detail(&self) -> String {
        format!("both engines gave the winner {} or more for {} moves", self.win, self.moves)
    }
}
