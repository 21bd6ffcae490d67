use std::collections::HashSet;
use std::ops::ControlFlow;

use super::*;
use crate::engine::{Engine, Limits};
use crate::game::{Colour, Game, Rule, Size, format_cells, parse_cells};
use crate::solver::{Goal, Solution, solve};

fn review(game: &Game, given: usize) -> Review {
    Review::after_opening(game, given, Limits::nodes(1000), &|_, _| ControlFlow::Continue(()))
        .unwrap()
}

/// Of the last move.
fn kind_and_sentence(rule: Rule, moves: &str) -> String {
    let game = Game::from_moves(rule, Size::DEFAULT, &parse_cells(moves).unwrap()).unwrap();
    let last = review(&game, game.len() - 1).moves.pop().unwrap();
    format!("{}: {}", last.kind().unwrap().name(), last.explanation.unwrap().sentence)
}

#[test]
fn each_kind_of_mistake_has_its_sentence() {
    for (rule, moves, start) in [
        (
            Rule::Renju,
            "g8a1i8a3h7a5h9a7h8",
            "forbidden: h8 is forbidden: it makes a double three, along g8-h8-i8",
        ),
        (Rule::Freestyle, "h8g8i8a1j8c1k8e1o15", "missed_five: Black could have made five at l8."),
        (
            Rule::Freestyle,
            "h8g8i8h9j8i10k8a1",
            "ignored_four: It ignores Black's four, h8-i8-j8-k8, which makes five at l8.",
        ),
        (
            Rule::Freestyle,
            "h8h9i8i9j8a1",
            "ignored_three: It ignores Black's open three, h8-i8-j8: ",
        ),
        (Rule::Freestyle, "g8a1h8c1i8e1o15", "missed_win: Black had a win by fours: "),
        (Rule::Freestyle, "c4e5d7f3o15", ""),
    ] {
        let said = kind_and_sentence(rule, moves);
        assert!(said.starts_with(start), "{moves}: {said}");
    }
}

fn careless_game(rule: Rule, seed: u64) -> Game {
    let (mut engine, mut game) = (Engine::new(), Game::new(rule, Size::DEFAULT));
    engine.set_level("1.5".parse().unwrap());
    engine.set_seed(seed);
    while game.ending().is_none() && game.len() < 30 {
        game.play(engine.best_line(game.position(), Limits::none()).unwrap().pv[0]).unwrap();
    }
    game
}

/// Whether the referee accepts a proof, and the game has been won by `winner` or by a foul that it forces.
fn holds(start: &Game, goal: Goal, end: &Game, winner: Colour) -> bool {
    let Ok(Solution::Win { proof, .. }) = solve(start.position(), goal, &|| false) else {
        return false;
    };
    let is_trapped =
        || end.position().fives(winner).any(|block| end.position().is_forbidden(block));
    (goal == Goal::Vct || proof.check().is_ok())
        && end.ending().map_or_else(is_trapped, |ending| ending.winner() == Some(winner))
}

#[test]
fn the_referee_bears_out_every_sentence() {
    let mut seen = HashSet::new();
    for (seed, rule) in (0..30).zip([Rule::Renju, Rule::Freestyle, Rule::Caro].into_iter().cycle())
    {
        // The games change with the weights, so go on until they have shown enough kinds.
        if seed >= 6 && seen.len() >= 4 {
            break;
        }
        let game = careless_game(rule, seed);
        let moves = game.moves();
        for (number, _, reviewed) in review(&game, 0).faults() {
            let Explanation { cause, sentence, stones, line } =
                reviewed.explanation.clone().unwrap();
            let played = |moves: &[_]| Game::from_moves(rule, Size::DEFAULT, moves).unwrap();
            let (before, after) = (played(&moves[..number - 1]), played(&moves[..number]));
            let (end, own) = (played(&[&moves[..number - 1], &line].concat()), reviewed.colour);
            let winner = end.ending().and_then(|ending| ending.winner());
            let are_enemys =
                stones.iter().all(|&cell| before.position().colour_at(cell) == Some(!own));
            let names = |cells: &[_], between| sentence.contains(&format_cells(cells, between));
            let is_true = match cause {
                Cause::Foul => after.foul().is_some(),
                Cause::MissedFive => winner == Some(own) && line.len() == 1,
                Cause::IgnoredFour => winner == Some(!own) && are_enemys && names(&stones, "-"),
                Cause::IgnoredThree => {
                    holds(&after, Goal::Vcf, &end, !own) && are_enemys && stones.len() == 3
                }
                Cause::MissedWin(goal) => holds(&before, goal, &end, own) && names(&line, " "),
                Cause::AllowedWin(goal) => {
                    holds(&after, goal, &end, !own) && names(&line[1..], " ")
                }
                Cause::Search => reviewed.score.is_loss() || reviewed.best.score.is_win(),
                Cause::Score => !reviewed.score.is_proven() && names(&reviewed.best.pv, " "),
            };
            assert!(is_true, "{rule} {}: {sentence}", format_cells(&moves[..number], ""));
            seen.insert(std::mem::discriminant(&cause));
        }
    }
    assert!(seen.len() >= 4, "{seen:?}");
}
