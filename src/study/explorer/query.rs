//! Finds the games that reached a position, and counts their next moves.

use std::cmp::Reverse;

use super::games::{GameId, Tally};
use super::{Explorer, GameFilter};
use crate::game::{Cell, Colour, Likeness, Position, Size, Symmetry};

/// What the games of an [`Explorer`] show about one position.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Exploration {
    /// The games that reached it, with those that ended there.
    pub tally: Tally,
    /// The most common first.
    pub moves: Vec<Continuation>,
    /// The latest of those games, as many as were asked for.
    pub games: Vec<GameId>,
    /// How many games of `tally` state no rule, and have the explorer's default.
    pub without_rule: usize,
}

/// A move that was played in a position.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Continuation {
    /// In the orientation that was asked.
    pub cell: Cell,
    /// The other cells that are the same move, if the position is symmetric.
    pub twins: Vec<Cell>,
    /// The games with this move or one of its twins.
    pub tally: Tally,
}

/// A cell's place in a table that fits every board.
pub fn slot(cell: Cell) -> usize {
    usize::from(cell.y) * Size::MAX_SIDE + usize::from(cell.x)
}

/// Tests a game's stones against a position in all orientations at once.
struct Pattern {
    symmetries: Vec<Symmetry>,
    stones: usize,
    /// For each colour and cell, a bit for each symmetry that takes the cell onto a stone of that colour.
    fits: [[u8; Size::MAX_AREA]; 2],
}

impl Pattern {
    fn of(position: &Position) -> Pattern {
        let size = position.size();
        let (symmetries, mut fits) = (Vec::from_iter(Symmetry::of(size)), [[0; Size::MAX_AREA]; 2]);
        for cell in size.cells() {
            for (bit, symmetry) in symmetries.iter().enumerate() {
                if let Some(colour) = position.colour_at(symmetry.apply(cell, size)) {
                    fits[colour.index()][slot(cell)] |= 1 << bit;
                }
            }
        }
        Pattern { symmetries, stones: position.stones().len(), fits }
    }

    /// The symmetries that turn the first stones of `moves` into the position. A game repeats no
    /// cell, so if each of as many stones fits, they are the position's own.
    fn matches(&self, moves: &[Cell]) -> Option<impl Iterator<Item = Symmetry>> {
        let mut stones = moves.get(..self.stones)?.iter().enumerate();
        let alive = stones.try_fold(u8::MAX, |alive, (ply, &cell)| {
            Some(alive & self.fits[ply % 2][slot(cell)]).filter(|&alive| alive != 0)
        })?;
        let symmetries = self.symmetries.iter().enumerate();
        Some(
            symmetries.filter(move |(bit, _)| alive >> bit & 1 == 1).map(|(_, &symmetry)| symmetry),
        )
    }
}

impl Explorer {
    /// What was played in `position`, by any move order and in any orientation, in the games that
    /// pass `filter` and have the position's rule and board. It lists at most `listed` of them.
    pub fn explore(&self, position: &Position, filter: &GameFilter, listed: usize) -> Exploration {
        let (pattern, size, sieve) = (Pattern::of(position), position.size(), self.sieve(filter));
        let mut found = Exploration::default();
        if position.to_move != Colour::after(pattern.stones) {
            return found;
        }
        let (mut tallies, mut games) = (vec![Tally::default(); Size::MAX_AREA], Vec::new());
        let mut unturned = [0_u32; Size::MAX_AREA];
        for (index, game) in self.games.iter().enumerate() {
            if (game.rule, game.size) != (position.rule, size)
                || usize::from(game.set_up) > pattern.stones
            {
                continue;
            }
            let moves = &self.moves[game.span()];
            let symmetry = pattern.matches(moves).and_then(|mut symmetries| symmetries.next());
            let Some(symmetry) = symmetry.filter(|_| self.passes(game, &sieve)) else { continue };
            found.tally.add(game.result);
            found.without_rule += usize::from(!game.states_rule);
            if let Some(&next) = moves.get(pattern.stones) {
                tallies[slot(symmetry.apply(next, size))].add(game.result);
                unturned[slot(next)] += u32::from(symmetry == Symmetry::IDENTITY);
            }
            games.push((Reverse(game.day), index as u32));
        }
        found.moves = continuations(position, tallies, &unturned);
        if listed < games.len() {
            games.select_nth_unstable(listed);
            games.truncate(listed);
        }
        games.sort_unstable();
        found.games.extend(games.into_iter().filter_map(|(_, index)| {
            // A game is turned so that its next move is the one that is shown, and not a twin of it.
            let moves = &self.moves[self.games[index as usize].span()];
            let is_hidden = |symmetry: &Symmetry| {
                let next = moves.get(pattern.stones).map(|&next| symmetry.apply(next, size));
                found.moves.iter().all(|shown| Some(shown.cell) != next)
            };
            let symmetry = pattern.matches(moves)?.min_by_key(is_hidden)?;
            Some(GameId { index: index as usize, symmetry })
        }));
        found
    }
}

/// Joins twins under the one that players know, which is that with the most games that needed no turning.
fn continuations(
    position: &Position,
    mut tallies: Vec<Tally>,
    unturned: &[u32],
) -> Vec<Continuation> {
    let mut cells =
        Vec::from_iter(position.size().cells().filter(|&cell| tallies[slot(cell)].games > 0));
    cells.sort_by_key(|&cell| Reverse((unturned[slot(cell)], tallies[slot(cell)].games)));
    let mut moves = Vec::new();
    for cell in cells {
        let (twins, mut tally) = (position.twins(cell, Likeness::Exact), Tally::default());
        for &same in twins.iter().chain([&cell]) {
            let Tally { games, black, white, draws } = std::mem::take(&mut tallies[slot(same)]);
            tally.games += games;
            tally.black += black;
            tally.white += white;
            tally.draws += draws;
        }
        if tally.games > 0 {
            moves.push(Continuation { cell, twins, tally });
        }
    }
    moves.sort_by_key(|one| Reverse(one.tally.games));
    moves
}
