//! The engine's choices under an opening rule.
//!
//! Whoever may swap takes the better side, so a stone that a swap follows is placed to be level.
//! Where Black must offer `n` fifth moves, the position is worth what the `n`th best is.

use std::collections::BTreeSet;

use rand::prelude::*;

use super::balance::open_after;
use super::deliberation::Deliberation;
use super::{Engine, Limits, RootMoves, SearchInfo, SearchListener};
use crate::error::Result;
use crate::game::{Cell, Choice, NamedOpening, OpeningRule, Position, SeatedGame, Step, Zone};

/// How many random placements of the stones are compared: on the whole board, and within a zone.
const FREE_CANDIDATES: usize = 128;
const ZONED_CANDIDATES: usize = 32;
/// How many of the 26 openings are compared.
const OPENINGS_WEIGHED: usize = 8;
/// A random stone lies within this many steps of another.
const REACH: u8 = 3;
/// How many of White's best fourth moves are searched: when choosing one, and when comparing
/// openings.
const FOURTHS: usize = 6;
const FOURTHS_OF_AN_OPENING: usize = 2;
/// If no swap follows, a stone is picked at random from this many of the best moves, within this
/// margin of the best.
const VARIED_LINES: usize = 3;
const VARIED_MARGIN: i32 = 20;
/// The penalty for each offer that the search had no time to find.
const HASTY_NODES: u64 = 100;

/// Black's scores after its best fifth moves, best first.
struct Fifths(Vec<i32>);

impl Fifths {
    fn of(lines: &[SearchInfo]) -> Fifths {
        Fifths(lines.iter().map(|line| line.score.0).collect())
    }

    /// Black's score if it must offer `count` fifth moves.
    fn worth(&self, count: u8) -> i32 {
        self.0[usize::from(count).min(self.0.len()) - 1]
    }
}

/// White's best fourth move against `count` offers, and Black's score then.
fn best_fourth(fourths: &[(Cell, Fifths)], count: u8) -> (Cell, i32) {
    let worths = fourths.iter().map(|(cell, fifths)| (*cell, fifths.worth(count)));
    worths.min_by_key(|&(_, worth)| worth).expect("a search gives a line")
}

/// The number up to `most` that leaves the game most level, and by how much it misses.
fn level_count(most: u8, worth: impl Fn(u8) -> i32) -> (u8, u32) {
    let misses = (1..=most).map(|count| (count, worth(count).unsigned_abs()));
    misses.min_by_key(|&(_, miss)| miss).expect("at least one can be declared")
}

impl Deliberation<'_> {
    fn fifths(&mut self, position: &Position, most: u8, parts: usize) -> Fifths {
        Fifths::of(&self.search(position, &RootMoves::fifths(most.into()), parts))
    }

    /// Up to `count` of White's best moves after three stones, each with the fifth moves after it.
    fn fourths(
        &mut self,
        position: &Position,
        count: usize,
        most: u8,
        parts: usize,
    ) -> Vec<(Cell, Fifths)> {
        let parts = parts * (count + 1);
        let (lines, mut fourths) =
            (self.search(position, &RootMoves::best(count).distinct(), parts), Vec::new());
        for (done, line) in (1..).zip(lines) {
            let fifths = self.fifths(&after(position, &line.pv[..1]), most, parts - done);
            fourths.push((line.pv[0], fifths));
            if self.is_over() {
                break;
            }
        }
        fourths
    }
}

fn after(position: &Position, moves: &[Cell]) -> Position {
    open_after(position, moves).expect("five stones end no game")
}

impl Engine {
    /// What the engine does in the seat that is to act: one choice, or several that belong together.
    /// Its openings vary with `seed`. Once the opening is over, this is its best move. It fails if
    /// the game is over.
    ///
    /// ```
    /// use fivefold::{Engine, Limits, OpeningRule, Rule, SeatedGame, Size, Step};
    ///
    /// let mut seated = SeatedGame::new(OpeningRule::Soosorv8, Rule::Renju, Size::DEFAULT)?;
    /// let mut engine = Engine::new();
    /// while seated.step() != Step::Play {
    ///     for choice in engine.choose(&seated, Limits::nodes(3000), 7, &mut ())? {
    ///         seated.choose(choice)?;
    ///     }
    /// }
    /// assert_eq!(seated.game().moves().len(), 5);
    /// # Ok::<(), fivefold::Error>(())
    /// ```
    pub fn choose(
        &mut self,
        seated: &SeatedGame,
        limits: Limits,
        seed: u64,
        listener: &mut dyn SearchListener,
    ) -> Result<Vec<Choice>> {
        seated.game().ensure_open()?;
        let (position, rng) = (seated.game().position(), StdRng::seed_from_u64(seed));
        let mut seat = Seat { engine: self, seated, position, limits, listener, rng };
        Ok(match seated.step() {
            Step::Play => vec![Choice::Place(seat.search(&RootMoves::BEST_MOVE)[0].pv[0])],
            Step::Place(zone) => seat.place(zone),
            Step::MaySwap { or } => seat.swap_or_stay(or),
            Step::Declare { most } => vec![Choice::Declare(seat.declare(most))],
            Step::Offer { .. } => seat.offer(),
            Step::Keep => vec![Choice::Keep(seat.keep())],
        })
    }
}

struct Seat<'a> {
    engine: &'a mut Engine,
    seated: &'a SeatedGame,
    position: &'a Position,
    limits: Limits,
    listener: &'a mut dyn SearchListener,
    rng: StdRng,
}

impl Seat<'_> {
    fn search(&mut self, root_moves: &RootMoves) -> Vec<SearchInfo> {
        self.engine.lines_or_fall_back(self.position, self.limits, root_moves, self.listener)
    }

    fn deliberate(&mut self) -> Deliberation<'_> {
        Deliberation::new(self.engine, self.position, self.limits, self.listener)
    }

    fn place(&mut self, zone: Zone) -> Vec<Choice> {
        let (position, seated) = (self.position, self.seated);
        let most = seated.opening_rule().map_or(0, OpeningRule::most_offers);
        let stones = match (seated.may_swap(), seated.declared()) {
            _ if most > 0 && seated.game().len() < 3 => self.renju_opening(most),
            (true, _) if most > 0 => return self.level_fourth(most),
            (true, _) => {
                let count = if zone == Zone::Anywhere { FREE_CANDIDATES } else { ZONED_CANDIDATES };
                let candidates = self.random_stones(count);
                self.deliberate().most_balanced(position, candidates, 0).expect("all are open")
            }
            (false, Some(count)) => {
                vec![best_fourth(&self.deliberate().fourths(position, FOURTHS, count, 1), count).0]
            }
            (false, None) => vec![self.good_stone()],
        };
        stones.into_iter().map(Choice::Place).collect()
    }

    /// Up to `count` different ways to place all the stones that are now this seat's to place.
    fn random_stones(&mut self, count: usize) -> Vec<Vec<Cell>> {
        let size = self.position.size();
        let mut draw = || {
            let mut seated = self.seated.clone();
            while let Step::Place(zone) = seated.step() {
                let stones = seated.game().moves();
                let is_near =
                    |cell: Cell| stones.iter().any(|&stone| cell.distance(stone) <= REACH);
                let cells = seated.game().position().empty_cells();
                let cells = cells.filter(|&cell| {
                    zone.contains(cell, size) && (stones.is_empty() || is_near(cell))
                });
                let cell = cells.choose(&mut self.rng).expect("every zone has room");
                seated.choose(Choice::Place(cell)).expect("it is empty and in the zone");
            }
            seated.game().moves().split_off(self.seated.game().len())
        };
        let mut ways = Vec::from_iter(BTreeSet::from_iter((0..count).map(|_| draw())));
        ways.shuffle(&mut self.rng);
        ways
    }

    /// Compares a few of the 26 openings, and takes the one that some number of fifth moves makes
    /// most level.
    fn renju_opening(&mut self, most: u8) -> Vec<Cell> {
        let (position, fixed, start) =
            (self.position, self.seated.declared(), self.seated.game().moves());
        let (mut candidates, mut seen) = (self.random_stones(ZONED_CANDIDATES), Vec::new());
        candidates.retain(|stones| {
            let name = NamedOpening::of(&[&start[..], stones].concat(), position.size());
            let is_new = name.is_none() || !seen.contains(&name);
            seen.push(name);
            is_new
        });
        candidates.truncate(OPENINGS_WEIGHED);
        let best = self.deliberate().cheapest(candidates, |deliberation, stones, parts| {
            let position = after(position, stones);
            let fourths = deliberation.fourths(&position, FOURTHS_OF_AN_OPENING, most, parts);
            level_count(most, |count| best_fourth(&fourths, fixed.unwrap_or(count)).1).1
        });
        best.expect("there is a way to open")
    }

    /// Under Soosõrv, a fourth move and a number of fifth moves that together leave the game level.
    fn level_fourth(&mut self, most: u8) -> Vec<Choice> {
        let position = self.position;
        let mut deliberation = Deliberation::new(self.engine, position, self.limits, self.listener);
        let lines =
            deliberation.search(position, &RootMoves::best(2 * FOURTHS).distinct(), FOURTHS);
        let candidates = lines.sample(&mut self.rng, FOURTHS).map(|line| (line.pv[0], 1)).collect();
        let best = deliberation.cheapest(candidates, |deliberation, (cell, count), parts| {
            let fifths = deliberation.fifths(&after(position, &[*cell]), most, parts);
            let (level, miss) = level_count(most, |count| fifths.worth(count));
            *count = level;
            miss
        });
        let (cell, count) = best.expect("a search gives a line");
        vec![Choice::Place(cell), Choice::Declare(count)]
    }

    fn legal_cells(&self) -> Vec<Cell> {
        self.seated.legal_choices().into_iter().filter_map(Choice::cell).collect()
    }

    /// One of the best moves within the zone, in a random orientation.
    fn good_stone(&mut self) -> Cell {
        let legal = self.legal_cells();
        if let [only] = legal[..] {
            return only;
        }
        let root_moves = RootMoves::best(VARIED_LINES).distinct().among(self.position, &legal);
        let lines = self.search(&root_moves);
        let good = lines.iter().filter(|line| line.score.0 >= lines[0].score.0 - VARIED_MARGIN);
        let cells = good.map(|line| line.pv[0]).filter(|cell| legal.contains(cell));
        let cells =
            cells.flat_map(|cell| [root_moves.twins(self.position, cell), vec![cell]].concat());
        cells.choose(&mut self.rng).unwrap_or(legal[0])
    }

    fn swap_or_stay(&mut self, or: Option<Choice>) -> Vec<Choice> {
        let (position, stayed) = (self.position, self.seated.clone().after([Choice::Stay]));
        let stayed = stayed.expect("whoever may swap may stay");
        let mut best_move = None;
        let (choice, lead) = match (or, stayed.step(), self.seated.declared()) {
            // If there are not enough good offers, it is better to swap, which leaves us the last
            // choice of colour.
            (Some(ten @ Choice::Declare(count)), ..) => (ten, self.fifths(count).worth(count)),
            (_, Step::Offer { left }, _) => (Choice::Stay, self.fifths(left).worth(left)),
            (_, _, Some(count)) => {
                let fourths = self.deliberate().fourths(position, FOURTHS, count, 1);
                (Choice::Stay, -best_fourth(&fourths, count).1)
            }
            (_, next, None) => {
                let line = self.search(&RootMoves::BEST_MOVE).swap_remove(0);
                best_move = (next == Step::Play).then_some(Choice::Place(line.pv[0]));
                (Choice::Stay, line.score.0)
            }
        };
        if lead < 0 { vec![Choice::Swap] } else { [choice].into_iter().chain(best_move).collect() }
    }

    fn fifths(&mut self, most: u8) -> Fifths {
        Fifths::of(&self.search(&RootMoves::fifths(most.into())))
    }

    fn declare(&mut self, most: u8) -> u8 {
        let position = self.position;
        if position.stones().len() == 4 {
            let fifths = self.fifths(most);
            return level_count(most, |count| fifths.worth(count)).0;
        }
        let fourths = self.deliberate().fourths(position, FOURTHS, most, 1);
        level_count(most, |count| best_fourth(&fourths, count).1).0
    }

    fn offer(&mut self) -> Vec<Choice> {
        let (mut seated, mut offers) = (self.seated.clone(), Vec::new());
        while let Step::Offer { left } = seated.step() {
            let legal = Vec::from_iter(seated.legal_choices().into_iter().filter_map(Choice::cell));
            let lines = self.search(&RootMoves::fifths(left.into()).among(self.position, &legal));
            let mut cells = Vec::from_iter(lines.iter().map(|line| line.pv[0]));
            cells.retain(|cell| legal.contains(cell));
            for &cell in if cells.is_empty() { &legal[..1] } else { &cells } {
                seated.choose(Choice::Offer(cell)).expect("the lines are legal and unlike");
                offers.push(Choice::Offer(cell));
            }
            self.limits = Limits::nodes(HASTY_NODES).with_clock(self.limits.clock);
        }
        offers
    }

    /// The offer that is worst for Black. One that the search never came to is worse than the rest.
    fn keep(&mut self) -> Cell {
        let offers = self.seated.offers();
        if let [only] = offers[..] {
            return only;
        }
        let lines = self.search(&RootMoves::best(offers.len()).among(self.position, &offers));
        let rank = |cell: &Cell| lines.iter().position(|line| line.pv[0] == *cell);
        offers
            .into_iter()
            .max_by_key(|cell| rank(cell).unwrap_or(usize::MAX))
            .expect("one was offered")
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::game::Size;

    fn seated(opening_rule: OpeningRule, words: &str) -> SeatedGame {
        let empty =
            SeatedGame::new(opening_rule, opening_rule.usual_rule(), Size::DEFAULT).unwrap();
        empty.after(words.split_terminator(',').map(|word| word.parse().unwrap())).unwrap()
    }

    #[test]
    fn it_gets_through_every_opening_at_any_level_and_its_openings_vary() {
        for &opening_rule in OpeningRule::ALL {
            let mut games = BTreeSet::new();
            for (seed, (level, nodes)) in
                (0..).zip([("1", 50), ("4", 4000), ("10", 1), ("10", 4000)])
            {
                let (mut engine, mut seated) = (Engine::new(), seated(opening_rule, ""));
                engine.set_level(level.parse().unwrap());
                while seated.step() != Step::Play {
                    let seat = seated.seat();
                    for choice in
                        engine.choose(&seated, Limits::nodes(nodes), seed, &mut ()).unwrap()
                    {
                        assert_eq!(seated.seat(), seat, "{opening_rule}: {choice}");
                        seated.choose(choice).unwrap();
                    }
                }
                games.insert(seated.game().moves());
            }
            assert!(games.len() > 2, "{opening_rule}");
        }
    }

    #[test]
    fn it_takes_the_side_and_the_offer_that_pay() {
        use OpeningRule::*;
        let taraguchi = "h8,stay,h9,stay";
        for (opening_rule, words, expected) in [
            (SwapFirst, "h8", "swap"),
            (SwapFirst, "a1", "stay"),
            (Rif, "h8,h9,i9", "swap"),
            (Yamaguchi, "h8,i9,f6,declare 12", "stay"),
            (Soosorv8, "h8,h9,i9,stay,a1,declare 2", "stay"),
            (Soosorv8, "h8,i9,f6,stay,i8,declare 8", "swap"),
            (Taraguchi10, &format!("{taraguchi},i9,stay,e11"), "declare 10"),
            (Taraguchi10, &format!("{taraguchi},j6,stay,g9"), "swap"),
            (Rif, "h8,h9,i9,stay,g7,offer a15,offer i8", "keep a15"),
        ] {
            let seated = seated(opening_rule, words);
            let choices = Engine::new().choose(&seated, Limits::nodes(30_000), 1, &mut ()).unwrap();
            assert_eq!(choices[0].to_string(), expected, "{opening_rule}: {words}");
        }
    }
}
