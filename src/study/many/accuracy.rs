//! How well a side played, as one number from 0 to 100.

use crate::game::Colour;
use crate::study::json::ReviewData;

/// With less than this chance there is next to nothing to lose, so any move would look perfect.
const LOST: f64 = 0.05;
/// A game's accuracy halves with each such loss of win chance in its average move.
const HALVING_LOSS: f64 = 0.1;

fn mean(values: impl Iterator<Item = f64>) -> Option<f64> {
    let (count, sum) = values.fold((0, 0.0), |(count, sum), value| (count + 1, sum + value));
    (count > 0).then(|| sum / f64::from(count))
}

/// The mean over some games, each with the side that counts in it, to one decimal. So a long draw
/// weighs no more than a short loss. `None` if every move was given or was made in a lost position.
pub fn accuracy<'a>(games: impl IntoIterator<Item = (&'a ReviewData, Colour)>) -> Option<f64> {
    let of_game = |(review, colour): (&ReviewData, Colour)| {
        let judged = review.moves.iter().skip(review.given);
        let own = judged.filter(|one| one.colour == colour && one.best_win_chance >= LOST);
        let loss = mean(own.map(|one| (one.best_win_chance - one.win_chance).max(0.0)))?;
        Some(0.5_f64.powf(loss / HALVING_LOSS))
    };
    mean(games.into_iter().filter_map(of_game)).map(|share| (1000.0 * share).round() / 10.0)
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    /// Black's moves, each with the win chance before it and after it.
    fn review(given: usize, chances: &[(f64, f64)]) -> ReviewData {
        let one = |&(best, after): &(f64, f64)| json!({ "colour": "black", "move": "h8", "best": "h8", "best_win_chance": best, "win_chance": after });
        let moves = Vec::from_iter(chances.iter().map(one));
        serde_json::from_value(json!({ "given": given, "moves": moves })).unwrap()
    }

    #[test]
    fn given_moves_and_lost_positions_do_not_count_and_each_game_weighs_the_same() {
        let careless = review(1, &[(0.9, 0.1), (0.5, 0.3), (0.3, 0.3), (0.01, 0.01)]);
        let perfect = review(0, &[(0.5, 0.5); 9]);
        assert_eq!(accuracy([(&careless, Colour::Black)]), Some(50.0));
        assert_eq!(accuracy([(&careless, Colour::Black), (&perfect, Colour::Black)]), Some(75.0));
        assert_eq!(accuracy([(&careless, Colour::White)]), None);
    }
}
