//! Says in a sentence why a move is a mistake. Wherever it can, the sentence rests on the referee or
//! on the solver's proof, and not on the search's score.

use super::prover::Prover;
use crate::engine::{Score, SearchInfo};
use crate::game::{Cell, Colour, Game, Position, format_cells};
use crate::solver::{Goal, Solution};

/// The work that the solver may spend on one question.
const MAX_STOP_CHECKS: u32 = 4000;

/// Why a move of a [`Review`](crate::Review) has a fault.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Explanation {
    /// What the sentence rests on.
    pub cause: Cause,
    /// For a person.
    pub sentence: String,
    /// The stones that it speaks of.
    pub stones: Vec<Cell>,
    /// The moves that show it, from the position before the mistake.
    pub line: Vec<Cell>,
}

/// What makes a move a mistake.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Cause {
    /// The move is forbidden.
    Foul,
    /// Another move made five.
    MissedFive,
    /// The opponent can make five.
    IgnoredFour,
    /// The opponent's open three becomes a four that cannot be stopped.
    IgnoredThree,
    /// The solver proved a win of this kind before the move.
    MissedWin(Goal),
    /// It proved one for the opponent after the move.
    AllowedWin(Goal),
    /// The search proved the win that was missed or allowed, but the solver found none in its time.
    Search,
    /// Nothing is proven, and only the engine's score fell.
    Score,
}

fn explanation(cause: Cause, sentence: String, stones: Vec<Cell>, line: Vec<Cell>) -> Explanation {
    Explanation { cause, sentence, stones, line }
}

/// Explains the move `played` in the position `before`, where `best` was the best line. After the move,
/// the mover's score is `score`, and the opponent's best line is `reply`.
pub fn explain(
    prover: &mut Prover,
    before: &Position,
    played: Cell,
    best: &SearchInfo,
    score: Score,
    reply: &[Cell],
) -> Explanation {
    let colour = before.to_move;
    let mut game = Game::set_up(before.clone());
    game.play(played).expect("it was played");
    let (after, enemy, better) = (game.position(), !colour, best.pv[0]);
    if let Some(foul) = game.foul() {
        let sentence = format!("{played} is forbidden: it makes {foul}.");
        return explanation(Cause::Foul, sentence, foul.lines.concat(), vec![played]);
    }
    if let Some(five) = before.fives(colour).next() {
        let sentence = format!("{colour} could have made five at {five}.");
        return explanation(Cause::MissedFive, sentence, run(before, five, colour), vec![five]);
    }
    if let Some(five) = after.fives(enemy).next() {
        let stones = run(after, five, enemy);
        let four = format_cells(&stones, "-");
        let sentence = format!("It ignores {enemy}'s four, {four}, which makes five at {five}.");
        return explanation(Cause::IgnoredFour, sentence, stones, vec![played, five]);
    }
    if score.is_loss()
        && let Some(allowed) = allowed_win(prover, before, after, played)
    {
        return allowed;
    }
    if best.score.is_win() {
        let Some((goal, line)) = win(prover, before) else {
            let sentence =
                format!("The search proves that {colour} had a forced win, from {better}.");
            return explanation(Cause::Search, sentence, Vec::new(), best.pv.clone());
        };
        let sentence = format!("{colour} had a win {}.", win_in_words(before, goal, &line));
        return explanation(Cause::MissedWin(goal), sentence, Vec::new(), line);
    }
    let line = [&[played], reply].concat();
    if score.is_loss() {
        let sentence =
            format!("The search proves that {enemy} now has a forced win; {better} was better.");
        return explanation(Cause::Search, sentence, Vec::new(), line);
    }
    let sentence = format!("The better line is {}.", format_cells(&best.pv, " "));
    explanation(Cause::Score, sentence, Vec::new(), line)
}

fn allowed_win(
    prover: &mut Prover,
    before: &Position,
    after: &Position,
    played: Cell,
) -> Option<Explanation> {
    let enemy = after.to_move;
    let (goal, line) = win(prover, after)?;
    let (how, whole_line) = (win_in_words(after, goal, &line), [&[played], &line[..]].concat());
    if let (&[four, _, _], Some(stones)) = (&line[..], open_three(after, line[0])) {
        let three = format_cells(&stones, "-");
        let sentence = format!(
            "It ignores {enemy}'s open three, {three}: {four} makes a four that cannot be stopped."
        );
        return Some(explanation(Cause::IgnoredThree, sentence, stones, whole_line));
    }
    let sentence = match goal == Goal::Vcf && proven(prover, &before.after_pass(), goal).is_some() {
        true => format!("It does not stop {enemy}'s threat to win {how}."),
        false => format!("It lets {enemy} win {how}."),
    };
    Some(explanation(Cause::AllowedWin(goal), sentence, Vec::new(), whole_line))
}

/// The stones that make five with `cell`.
fn run(position: &Position, cell: Cell, colour: Colour) -> Vec<Cell> {
    position.winning_run(cell, colour).into_iter().filter(|&stone| stone != cell).collect()
}

/// The three that `cell` makes into one four with two ways to five.
fn open_three(position: &Position, cell: Cell) -> Option<Vec<Cell>> {
    let (colour, mut next) = (position.to_move, position.clone());
    next.play(cell).ok()?;
    let [first, second] = next.fives_through(cell, colour).try_into().ok()?;
    let four = run(&next, first, colour);
    (four.len() == 4 && four == run(&next, second, colour))
        .then(|| four.into_iter().filter(|&stone| stone != cell).collect())
}

fn proven(prover: &mut Prover, position: &Position, goal: Goal) -> Option<Vec<Cell>> {
    match prover.solve(position, goal, MAX_STOP_CHECKS) {
        Solution::Win { line, .. } => Some(line),
        _ => None,
    }
}

fn win(prover: &mut Prover, position: &Position) -> Option<(Goal, Vec<Cell>)> {
    [Goal::Vcf, Goal::Vct]
        .into_iter()
        .find_map(|goal| Some((goal, proven(prover, position, goal)?)))
}

/// Such as `by fours: h8 h9 i8`, with the foul that the line forces if it has no five.
fn win_in_words(position: &Position, goal: Goal, line: &[Cell]) -> String {
    let mut end = position.clone();
    line.iter().for_each(|&cell| end.play(cell).expect("a proof plays on empty cells"));
    let trap = match Vec::from_iter(end.fives(position.to_move))[..] {
        [block] if end.is_forbidden(block) && Game::set_up(end.clone()).ending().is_none() => {
            end.foul(block).map(|foul| {
                format!(". Black's only block, {block}, is then forbidden: it makes {foul}")
            })
        }
        _ => None,
    };
    let means = if goal == Goal::Vcf { "fours" } else { "threats" };
    format!("by {means}: {}{}", format_cells(line, " "), trap.unwrap_or_default())
}
