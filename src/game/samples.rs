//! Positions for tests.

use rand::prelude::*;

use super::*;

pub fn cell(name: &str) -> Cell {
    parse_cells(name).unwrap()[0]
}

pub fn played(rule: Rule, moves: &str) -> Position {
    let game = Game::from_moves(rule, Size::DEFAULT, &parse_cells(moves).unwrap()).unwrap();
    game.position().clone()
}

/// A 15x15 position with Black to move.
pub fn set_up(rule: Rule, black: &str, white: &str) -> Position {
    let [black, white] = [black, white].map(|cells| parse_cells(cells).unwrap());
    Position::set_up(rule, Size::DEFAULT, [&black, &white], Colour::Black).unwrap()
}

/// A crowd of stones somewhere on a board with sides up to `max_side`, with a few dead ones.
pub fn crowd(rng: &mut StdRng, rule: Rule, max_side: i64) -> Position {
    let size = Size::new(rng.random_range(5..=max_side), rng.random_range(5..=max_side)).unwrap();
    let mut position = Position::new(rule, size);
    let centre = size.cells().choose(rng).unwrap();
    let black_share = rng.random_range(0.3..0.8);
    for _ in 0..rng.random_range(8..45) {
        let x = i64::from(centre.x) + rng.random_range(-4..=4);
        let y = i64::from(centre.y) + rng.random_range(-4..=4);
        let Some(cell) = size.cell(x, y).filter(|&cell| position.stone(cell).is_none()) else {
            continue;
        };
        let colour = if rng.random_bool(black_share) { Colour::Black } else { Colour::White };
        if position.verdict(cell, colour) != Verdict::Five && position.empty_cells().count() > 4 {
            let stone = if rng.random_bool(0.03) { Stone::Dead } else { Stone::Live(colour) };
            position.place(cell, stone).unwrap();
        }
    }
    position.to_move = *Colour::BOTH.choose(rng).unwrap();
    position
}

pub fn cells_judged(position: &Position, colour: Colour, verdict: Verdict) -> Vec<Cell> {
    position.empty_cells().filter(|&cell| position.verdict(cell, colour) == verdict).collect()
}

fn can_make_five(position: &Position, colour: Colour) -> bool {
    position.empty_cells().any(|cell| position.verdict(cell, colour) == Verdict::Five)
}

/// Whether the side to move can force a five within `plies` by fours alone, on the referee's word.
pub fn wins_by_fours(position: &Position, plies: i32) -> bool {
    let attacker = position.to_move;
    if can_make_five(position, attacker) {
        return true;
    }
    plies >= 3
        && cells_judged(position, attacker, Verdict::Ordinary).into_iter().any(|four| {
            let next = position.after(four);
            can_make_five(&next, attacker)
                && !can_make_five(&next, !attacker)
                && cells_judged(&next, !attacker, Verdict::Ordinary)
                    .into_iter()
                    .all(|reply| wins_by_fours(&next.after(reply), plies - 2))
        })
}
