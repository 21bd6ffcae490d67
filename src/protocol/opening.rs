//! The dialogues of the opening rules: `SWAP2BOARD`, and Yixin-Board's steps of Swap2 and Soosõrv.
//! Each request lists the stones, so the game is set up afresh from them.

use std::time::Duration;

use anyhow::{Result, ensure};

use super::brain::Brain;
use super::command::{Owner, Point};
use super::output::format_moves;
use super::stones::{Stones, point_of};
use crate::game::{Cell, Choice, Likeness, OpeningRule, SeatedGame};

/// Yixin-Board's Stop does not work during these steps, and its time may be unlimited.
const LONGEST_STEP: Duration = Duration::from_secs(10);

fn places(cells: &[Cell]) -> impl Iterator<Item = Choice> {
    cells.iter().copied().map(Choice::Place)
}

fn yes_if_swap(choices: &[Choice]) -> &'static str {
    if choices.contains(&Choice::Swap) { "YES" } else { "NO" }
}

impl Brain<'_> {
    fn seated(&self, opening_rule: OpeningRule, choices: Vec<Choice>) -> Result<SeatedGame> {
        Ok(SeatedGame::new(opening_rule, self.settings.rule(), self.stones()?.size)?
            .after(choices)?)
    }

    fn choose(&mut self, seated: &SeatedGame) -> Result<Vec<Choice>> {
        let mut limits = self.prepare(&Stones::new(self.size()));
        if self.settings.for_yixin {
            limits.turn = Some(limits.turn.map_or(LONGEST_STEP, |turn| turn.min(LONGEST_STEP)));
        }
        Ok(self.engine.choose(seated, limits, rand::random(), &mut self.link)?)
    }

    fn choose_in_swap2(&mut self, cells: &[Cell]) -> Result<Vec<Choice>> {
        let (first, added) = cells.split_at(cells.len().min(3));
        let second = (!added.is_empty()).then_some(Choice::AddTwo).into_iter().chain(places(added));
        self.choose(&self.seated(OpeningRule::Swap2, places(first).chain(second).collect())?)
    }

    pub fn swap2(&mut self, mut moves: Vec<Point>) -> Result<String> {
        let (size, count) = (self.stones()?.size, moves.len());
        ensure!([0, 3, 5].contains(&count), "SWAP2BOARD takes 0, 3 or 5 stones, not {count}");
        let choices =
            self.choose_in_swap2(&Stones::alternating(size, &moves, Owner::Opponent)?.cells())?;
        let placed = Vec::from_iter(choices.into_iter().filter_map(Choice::cell));
        moves.extend(placed.iter().copied().map(point_of));
        self.stones = Some(Stones::alternating(size, &moves, Owner::Brain)?);
        Ok(if placed.is_empty() { "SWAP".to_owned() } else { format_moves(&placed) })
    }

    pub fn swap2_step(&mut self, step: usize) -> Result<()> {
        if step == 1 {
            let choices = self.choose_in_swap2(&[])?;
            return self.announce_opening("SWAP2", &choices);
        }
        let (cells, due) = (self.stones()?.cells(), 2 * step - 1);
        ensure!(cells.len() == due, "this step needs {due} stones");
        let answer = yes_if_swap(&self.choose_in_swap2(&cells)?);
        self.say(&format!("SWAP2 SWAP{} {answer}", step - 1));
        Ok(())
    }

    /// The window goes on with a plain `TURN` if it thinks that the brain knows these stones.
    fn announce_opening(&mut self, dialogue: &str, choices: &[Choice]) -> Result<()> {
        let points =
            Vec::from_iter(choices.iter().filter_map(|choice| choice.cell()).map(point_of));
        for (number, (row, column)) in (1..).zip(&points) {
            self.say(&format!("{dialogue} MOVE{number} {row} {column}"));
        }
        self.stones = Some(Stones::alternating(self.size(), &points, Owner::Brain)?);
        Ok(())
    }

    pub fn soosorv_step(&mut self, step: usize, declared: u8, moves: &[Point]) -> Result<()> {
        let cells = Stones::alternating(self.size(), moves, Owner::Opponent)?.cells();
        let seated = self.soosorv_before(step, declared, &cells)?;
        let choices = self.choose(&seated)?;
        let mut chosen = choices
            .iter()
            .filter_map(|choice| choice.cell())
            .map(|cell| format!("{} {}", cell.x, cell.y));
        let replies = match step {
            1 => return self.announce_opening("SOOSORV", &choices),
            2 | 4 => vec![format!("SWAP{} {}", step / 2, yes_if_swap(&choices))],
            3 => {
                let count = seated.after(choices.iter().copied())?.declared().unwrap_or(1);
                chosen.map(|cell| format!("MOVE4 {cell} {count}")).collect()
            }
            5 => {
                let offers = ["REFRESH".to_owned()]
                    .into_iter()
                    .chain(&mut chosen)
                    .chain(["DONE".to_owned()]);
                offers.map(|word| format!("MOVE5 {word}")).collect()
            }
            _ => chosen.map(|cell| format!("MOVE5C {cell}")).collect(),
        };
        replies.iter().for_each(|reply| self.say(&format!("SOOSORV {reply}")));
        Ok(())
    }

    /// The opening as it stands before this step. Earlier swaps do not affect the choices that are
    /// left, so it is set up as if nobody had swapped.
    fn soosorv_before(&self, step: usize, declared: u8, cells: &[Cell]) -> Result<SeatedGame> {
        let due = [0, 3, 3, 4, 4, 4][step - 1];
        let (stones, offers) = cells.split_at(due.min(cells.len()));
        let with_offers = if step == 6 { ", and then the offers" } else { "" };
        ensure!(
            stones.len() == due && offers.is_empty() == (step < 6),
            "this step needs {due} stones{with_offers}"
        );
        let mut choices = Vec::from_iter(places(stones));
        if step >= 3 {
            choices.insert(3, Choice::Stay);
        }
        let seated = self.seated(OpeningRule::Soosorv8, choices)?;

        // The window lets a person offer mirror images, of which one is as good as another.
        let mut distinct: Vec<Cell> = Vec::new();
        for &offer in offers {
            let twins = seated.game().position().twins(offer, Likeness::IgnoringEdges);
            distinct.extend(twins.iter().all(|twin| !distinct.contains(twin)).then_some(offer));
        }
        let count = if step == 6 { distinct.len().min(u8::MAX.into()) as u8 } else { declared };
        let declaration =
            [Choice::Declare(count), Choice::Stay].into_iter().take(step.saturating_sub(3));
        Ok(seated.after(declaration.chain(distinct.into_iter().map(Choice::Offer)))?)
    }
}
