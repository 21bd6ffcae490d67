//! The solver against the checker, and against brute force that knows only the referee.

use std::collections::HashMap;
use std::time::{Duration, Instant};

use rand::prelude::*;

use super::*;
use crate::game::samples::{cell, cells_judged, played, set_up, wins_by_fours};
use crate::game::{Colour, Rule, Size, Stone, Verdict};

fn solve_fully(position: &Position, goal: Goal) -> Option<(Vec<Cell>, Proof)> {
    let deadline = Instant::now() + Duration::from_secs(20);
    match solve(position, goal, &|| Instant::now() >= deadline).unwrap() {
        Solution::Win { line, proof } => Some((line, proof)),
        Solution::NoWin => None,
        Solution::Unknown => panic!("no answer for {position:?}"),
    }
}

/// Four lines near the centre: three with a few of the attacker's stones, one with some of the
/// defender's. Every other cell is dead, so that brute force is quick.
fn crossroads(rng: &mut StdRng, rule: Rule) -> Position {
    let size = Size::new(11, 11).unwrap();
    let mut position = Position::new(rule, size);
    let attacker = *Colour::BOTH.choose(rng).unwrap();
    let mut open = Vec::new();
    let owners = [
        (attacker, 2),
        (attacker, 2),
        (attacker, rng.random_range(2..4)),
        (!attacker, rng.random_range(0..4)),
    ];
    for ((dx, dy), (colour, count)) in [(1, 0), (0, 1), (1, 1), (1, -1)].sample(rng, 4).zip(owners)
    {
        let (x, y) = (rng.random_range(5..7), rng.random_range(5..7));
        let line =
            Vec::from_iter((-3..=2).filter_map(|step| size.cell(x + dx * step, y + dy * step)));
        for &cell in line[1..5].sample(rng, count) {
            if position.stone(cell).is_none() {
                position.place(cell, Stone::Live(colour)).unwrap();
            }
        }
        open.extend(line);
    }
    for cell in size.cells().filter(|cell| !open.contains(cell)) {
        position.place(cell, Stone::Dead).unwrap();
    }
    position.to_move = attacker;
    position
}

fn has_four(position: &Position, colour: Colour) -> bool {
    position.empty_cells().any(|cell| position.makes_five(cell, colour))
}

fn wins_by_threats(position: &Position, known: &mut HashMap<[u128; 2], bool>) -> bool {
    let attacker = position.to_move;
    let bits =
        |colour| position.cells_of(colour).iter().map(|cell| 1 << (cell.y * 11 + cell.x)).sum();
    let key = Colour::BOTH.map(bits);
    if let Some(&wins) = known.get(&key) {
        return wins;
    }
    let wins = wins_by_fours(position, 99)
        || cells_judged(position, attacker, Verdict::Ordinary).into_iter().any(|attack| {
            let next = position.after(attack);
            let mut passed = next.clone();
            passed.to_move = attacker;
            !next.is_full()
                && !has_four(&next, !attacker)
                && (has_four(position, !attacker) || wins_by_fours(&passed, 99))
                && cells_judged(&next, !attacker, Verdict::Ordinary)
                    .into_iter()
                    .all(|reply| wins_by_threats(&next.after(reply), known))
        });
    known.insert(key, wins);
    wins
}

fn assert_sound(position: &Position, (line, proof): &(Vec<Cell>, Proof)) {
    proof.check_from(position.clone()).unwrap_or_else(|error| panic!("{error:#} {position:?}"));
    let (&last, before) = line.split_last().unwrap();
    let end = before.iter().fold(position.clone(), |position, &cell| {
        assert_eq!(position.verdict(cell, position.to_move), Verdict::Ordinary);
        position.after(cell)
    });
    assert_eq!(end.to_move, position.to_move);
    if end.verdict(last, end.to_move) != Verdict::Five {
        let end = end.after(last);
        let [block] = cells_judged(&end, Colour::White, Verdict::Five)[..] else {
            panic!("{position:?}")
        };
        assert_eq!(end.verdict(block, Colour::Black), Verdict::Forbidden);
    }
}

#[test]
fn it_finds_exactly_the_wins_that_brute_force_does() {
    let mut rng = StdRng::seed_from_u64(8);
    for rule in Rule::ALL {
        // No win, a win by threats alone, and a win by fours.
        let mut seen = [0; 3];
        let positions = std::iter::repeat_with(|| crossroads(&mut rng, rule));
        let is_open = |position: &Position| Game::set_up(position.clone()).ending().is_none();
        let positions = positions.filter(is_open);
        for position in positions.filter(|position| !wins_by_fours(position, 3)).take(30) {
            let [vcf, vct] = [Goal::Vcf, Goal::Vct].map(|goal| solve_fully(&position, goal));
            vcf.iter().chain(&vct).for_each(|win| assert_sound(&position, win));
            assert_eq!(vcf.is_some(), wins_by_fours(&position, 99), "{position:?}");
            assert!(
                vct.is_some() || !wins_by_threats(&position, &mut HashMap::new()),
                "{position:?}"
            );
            seen[usize::from(vcf.is_some()) + usize::from(vct.is_some())] += 1;
        }
        assert!(seen[0] >= 3 && seen[1] >= 3, "{rule}: {seen:?}");
    }
}

#[test]
fn white_wins_by_a_forbidden_point() {
    let mut position = set_up(Rule::Renju, "f8 g8 h6 h7 m13", "l12 k11 j10");
    position.to_move = Colour::White;
    let win = solve_fully(&position, Goal::Vcf).unwrap();
    assert_eq!(win.0, [cell("i9")]);
    assert_sound(&position, &win);
    position.rule = Rule::Standard;
    assert!(solve_fully(&position, Goal::Vcf).is_none());
}

#[test]
fn a_damaged_proof_is_rejected() {
    let position = played(Rule::Freestyle, "g8a1h8b1i9c1i10o15");
    assert!(solve_fully(&position, Goal::Vcf).is_none());
    let (_, proof) = solve_fully(&position, Goal::Vct).unwrap();
    proof.check().unwrap();
    let reply = *proof.steps[0].replies.keys().next().unwrap();
    let damaged = |damage: &dyn Fn(&mut Proof)| {
        let mut proof = proof.clone();
        damage(&mut proof);
        format!("{:#}", proof.check().unwrap_err())
    };
    assert!(
        damaged(&|proof| proof.steps[0].replies.retain(|&cell, _| cell != reply))
            .contains(&reply.to_string())
    );
    assert!(damaged(&|proof| proof.steps[0].otherwise = None).contains("no answer to"));
    assert!(damaged(&|proof| proof.steps[0].otherwise = Some(0)).contains("occupied"));
    assert!(damaged(&|proof| proof.steps.truncate(1)).contains("there is no step"));
    for place in 0..proof.steps.len() {
        assert!(
            damaged(&|proof| proof.steps[place].play = cell("a15"))
                .starts_with("the proof fails after")
        );
    }
}

#[test]
fn the_checker_skips_only_replies_that_lose_at_once() {
    let mut rng = StdRng::seed_from_u64(9);
    for rule in Rule::ALL {
        // Moves that leave one reply or none, and moves that leave the defender a five.
        let (mut forcing, mut refused) = (0, 0);
        for _ in 0..60 {
            let mut position = crossroads(&mut rng, rule);
            let mut walk = check::Walk::new(position.clone());
            loop {
                let (attacker, defender) = (position.to_move, !position.to_move);
                let moves = cells_judged(&position, attacker, Verdict::Ordinary);
                for &attack in &moves {
                    let next = position.after(attack);
                    let Ok(mut found) = walk.clone().attack(attack) else {
                        assert!(next.is_full() || has_four(&next, defender), "{next:?}");
                        refused += 1;
                        continue;
                    };
                    let mut expected = cells_judged(&next, defender, Verdict::Ordinary);
                    expected.retain(|&reply| !has_four(&next.after(reply), attacker));
                    found.sort();
                    expected.sort();
                    assert!(!has_four(&next, defender) && found == expected, "{next:?}");
                    forcing += usize::from(found.len() <= 1);
                    walk.play(attack).unwrap();
                    walk.take_back();
                }
                let Some(&chosen) = moves.choose(&mut rng) else { break };
                position.play(chosen).unwrap();
                walk.play(chosen).unwrap();
            }
        }
        assert!(forcing > 100 && refused > 100, "{rule}: {forcing} {refused}");
    }
}
