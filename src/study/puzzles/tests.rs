use std::collections::HashSet;

use rand::prelude::*;

use super::*;
use crate::engine::Limits;
use crate::game::samples::{cell, played, set_up};
use crate::game::{Colour, Game, Size, parse_cells};
use crate::record::{Format, Record};
use crate::solver::{Goal, Solution};
use crate::study::prover::Prover;

fn puzzle(task: Task, position: Position) -> Puzzle {
    Puzzle {
        position,
        task,
        answer: Vec::new(),
        grade: None,
        source: String::new(),
        rows: Rows::Top,
    }
}

fn verdict(puzzle: &Puzzle, name: &str) -> Judgement {
    puzzle.judge(&puzzle.position, cell(name), &|| false).unwrap()
}

fn refutation(judgement: Judgement) -> Option<Refutation> {
    match judgement {
        Judgement::Wrong { refutation, .. } => Some(refutation),
        _ => None,
    }
}

#[test]
fn every_move_that_still_wins_is_right_and_the_others_are_refuted() {
    let three = puzzle(Task::Win, played(Rule::Freestyle, "c1h8d1m3e1a15"));
    assert_eq!(verdict(&three, "b1"), Judgement::Right { reply: cell("a1") });
    assert_eq!(verdict(&three, "f1"), Judgement::Right { reply: cell("b1") });
    let after_block =
        Judgement::Wrong { refutation: Refutation::NoWinLeft, line: vec![cell("f1")] };
    assert_eq!(verdict(&three, "g1"), after_block);
    assert_eq!(three.judge(&three.position, cell("c1"), &|| false).ok(), None);
    assert_eq!(three.judge(&three.position, cell("g1"), &|| true), Ok(Judgement::Unknown));

    let race = puzzle(Task::Win, set_up(Rule::Renju, "g8 h8 i8 c3 c4 d5 e5", "k12 l12 m12"));
    assert_eq!(refutation(verdict(&race, "a15")), Some(Refutation::Loses));
    assert_eq!(refutation(verdict(&race, "c5")), Some(Refutation::Forbidden));
}

#[test]
fn a_four_only_puts_a_defence_off() {
    let defence = puzzle(Task::Defend, set_up(Rule::Freestyle, "a1 b1 c1", "g8 h8 i8"));
    assert_eq!(verdict(&defence, "j8"), Judgement::Solved);
    assert_eq!(verdict(&defence, "d1"), Judgement::Right { reply: cell("e1") });
    assert_eq!(refutation(verdict(&defence, "k8")), Some(Refutation::Loses));
    let hint = defence.hint(&defence.position, &|| false).unwrap();
    assert_eq!(hint.stones, parse_cells("g8h8i8").unwrap());
    assert_eq!(verdict(&defence, &hint.line[0].to_string()), Judgement::Solved);
}

#[test]
fn a_game_gives_both_kinds_and_they_survive_sgf() {
    let moves = parse_cells("c1h8d1m3e1a15o15f1").unwrap();
    let mut record =
        Record::of_game(&Game::from_moves(Rule::Standard, Size::DEFAULT, &moves).unwrap());
    record.set_player(Colour::Black, "A]nn");
    record.set_rows(Rows::Bottom);
    let find = |colour| Puzzle::find(&record, colour, Limits::nodes(2000), &|| false).unwrap();
    let puzzles = find(None);
    let missed = puzzles.last().unwrap();
    assert_eq!(
        (missed.task, missed.grade, &*missed.source),
        (Task::Win, Some(1), "A]nn against ?, move 7")
    );
    let by_white = find(Some(Colour::White));
    assert!(!by_white.is_empty() && by_white.iter().all(|puzzle| puzzle.task == Task::Defend));

    let sgf =
        Collection::new(puzzles.iter().map(Puzzle::record).collect()).write(Format::Sgf, None);
    let read = Collection::read(&sgf.unwrap().bytes, &ReadOptions::new()).unwrap();
    let gist =
        |it: &Puzzle| (it.identity(), it.answer.clone(), it.grade, it.source.clone(), it.rows);
    let again = Vec::from_iter(read.records.iter().filter_map(Puzzle::of_record));
    assert!(again.iter().map(gist).eq(puzzles.iter().map(gist)));
    assert_eq!(Puzzle::of_record(&record), None);
}

#[test]
fn every_shipped_puzzle_is_proved() {
    let prover = &mut Prover::new(&|| false);
    for rule in [Rule::Freestyle, Rule::Renju] {
        let set = Puzzle::shipped(rule);
        assert_eq!(HashSet::<_>::from_iter(set.iter().map(Puzzle::identity)).len(), 300);
        assert!(set.is_sorted_by_key(|puzzle| puzzle.grade));
        for Puzzle { position, answer, source, .. } in &set {
            let Solution::Win { proof, .. } = prover.solve(position, Goal::Vct, u32::MAX) else {
                panic!("{rule}, {source}: there is no win")
            };
            assert!(position.rule == rule && proof.check().is_ok(), "{rule}, {source}");
            let first = judge::judge(prover, Task::Win, position, answer[0], &judge::ROUNDS);
            assert!(matches!(first, Ok(Judgement::Right { .. })), "{rule}, {source}: {first:?}");
        }
    }
}

#[test]
fn hints_lead_to_a_five_against_the_judges_defence() {
    let mut rng = StdRng::seed_from_u64(37);
    for rule in [Rule::Freestyle, Rule::Renju] {
        for puzzle in Puzzle::shipped(rule).sample(&mut rng, 4) {
            let mut game = Game::set_up(puzzle.position.clone());
            while game.ending().is_none() {
                let hinted = puzzle.hint(game.position(), &|| false).unwrap().line[0];
                let judgement = puzzle.judge(game.position(), hinted, &|| false).unwrap();
                game.play(hinted).unwrap();
                match judgement {
                    Judgement::Right { reply } => game.play(reply).unwrap(),
                    other => {
                        assert_eq!((other, game.ending().is_some()), (Judgement::Solved, true))
                    }
                }
            }
            assert_eq!(game.ending().unwrap().winner(), Some(puzzle.position.to_move));
        }
    }
}
