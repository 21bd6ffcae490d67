//! Soundness comes first: the prover and the checker against minimax over the slow referee.

use std::collections::{HashMap, HashSet};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::{Duration, Instant};

use rand::prelude::*;

use super::check::Audit;
use super::{Prover, Stage, Workers, check, labelled_winner};
use crate::database::key::children;
use crate::database::{Database, Key, Label};
use crate::engine::{STACK_BYTES, on_every_core};
use crate::game::samples::{cells_judged, played};
use crate::game::{Colour, Game, Position, Rule, Size, Verdict};

const RULES: [Rule; 3] = [Rule::Freestyle, Rule::Standard, Rule::Renju];
/// Black is to move, and wins with a few moves that are too hard for a leaf.
const WON_OPENING: &str = "h8h9g9e8";
const HARDER_OPENING: &str = "h8h9g9g10";

impl AsMut<Database> for Database {
    fn as_mut(&mut self) -> &mut Database {
        self
    }
}

/// Whether `attacker` can force a five. In renju the defender may pass.
fn minimax(position: &Position, attacker: Colour, known: &mut HashMap<String, bool>) -> bool {
    let mover = position.to_move;
    if position.fives(mover).next().is_some() || position.is_full() {
        return mover == attacker && !position.is_full();
    }
    let stones = Vec::from_iter(
        position.size().cells().map(|cell| position.colour_at(cell).map(Colour::index)),
    );
    let name = format!("{mover}{stones:?}");
    if let Some(&wins) = known.get(&name) {
        return wins;
    }
    let cells = cells_judged(position, mover, Verdict::Ordinary);
    let mut next = cells.into_iter().map(|cell| position.after(cell));
    let wins = if mover == attacker {
        next.any(|next| minimax(&next, attacker, known))
    } else {
        let pass = (position.rule == Rule::Renju).then(|| position.after_pass());
        pass.into_iter().chain(next).all(|next| minimax(&next, attacker, known))
    };
    known.insert(name, wins);
    wins
}

/// A game on a small board with few empty cells, in which neither side has a four.
fn late_game(rng: &mut StdRng, rule: Rule) -> Game {
    loop {
        let size = Size::new(rng.random_range(5..=7), rng.random_range(5..=7)).unwrap();
        let mut game = Game::new(rule, size);
        // The sides mostly keep to their own half, which leaves lines that can still become fives.
        while game.len() + 9 < size.area() {
            let mover = game.position().to_move;
            let mut cells = game.legal_moves();
            cells.shuffle(rng);
            cells.sort_by_cached_key(|cell| {
                (usize::from(cell.y) * 2 / size.height() != mover.index()) && rng.random_bool(0.9)
            });
            let is_quiet =
                |&cell: &_| game.position().after(cell).fives_through(cell, mover).is_empty();
            let Some(cell) = cells.into_iter().find(is_quiet) else { break };
            game.play(cell).unwrap();
        }
        if game.len() + 9 == size.area() {
            return game;
        }
    }
}

/// Stops after `steps` tasks.
fn prove_share(
    database: &mut Database,
    game: &Game,
    attacker: Colour,
    owns: fn(u64) -> bool,
    steps: usize,
) -> Stage {
    let done = AtomicUsize::new(0);
    let count = |more| done.fetch_add(more, Ordering::Relaxed);
    let should_stop = || count(0) >= steps;
    let workers = Workers::new(game.position(), &should_stop);
    let prover = Prover { game, attacker, owns: &owns, workers: &workers };
    let observer = &mut |_: &mut Database, _: Stage, _: &dyn Fn() -> _| {
        count(1);
        Ok(())
    };
    prover.run(database, observer).unwrap().stage
}

fn prove(database: &mut Database, game: &Game, attacker: Colour) -> Stage {
    prove_share(database, game, attacker, |_| true, usize::MAX)
}

fn audit(database: &Database, position: &Position, winner: Colour) -> Audit {
    let workers = Workers::new(position, &|| false);
    check(database, position, winner, &workers, &|| ()).unwrap()
}

fn on_one_thread(work: impl FnOnce() + Send) {
    let pool = rayon::ThreadPoolBuilder::new().num_threads(1).stack_size(STACK_BYTES).build();
    pool.unwrap().install(work);
}

fn game_of(rule: Rule, moves: &str) -> Game {
    Game::from_moves(rule, Size::DEFAULT, &crate::game::parse_cells(moves).unwrap()).unwrap()
}

#[test]
fn the_prover_and_the_checker_agree_with_minimax() {
    on_every_core(|| {
        let mut rng = StdRng::seed_from_u64(36);
        for rule in RULES {
            let mut outcomes = [0; 2];
            while outcomes.iter().any(|&count| count < 5) {
                let (game, attacker) =
                    (late_game(&mut rng, rule), *Colour::BOTH.choose(&mut rng).unwrap());
                let known = &mut HashMap::new();
                let wins = minimax(game.position(), attacker, known);
                outcomes[usize::from(wins)] += 1;
                if outcomes[usize::from(wins)] > 5 {
                    continue;
                }
                let mut database = Database::new();
                let stage = prove(&mut database, &game, attacker);
                assert_eq!(
                    stage,
                    if wins { Stage::Proven } else { Stage::NoWin },
                    "{:?}",
                    game.position()
                );
                assert_eq!(audit(&database, game.position(), attacker).is_proven, wins);
                for (key, entry) in
                    database.entries().filter(|(_, entry)| entry.appraisal.label.is_win_or_loss())
                {
                    let position = key.position().unwrap();
                    assert!(minimax(&position, attacker, known), "{entry:?} {position:?}");
                }
            }
        }
    });
}

#[test]
fn labels_alone_prove_nothing() {
    on_every_core(|| {
        let mut rng = StdRng::seed_from_u64(37);
        for rule in RULES.into_iter().cycle().take(9) {
            let game = late_game(&mut rng, rule);
            let (position, mover) = (game.position(), game.position().to_move);
            let mut database = Database::new();
            for cell in position.empty_cells() {
                let key = Key::of(&position.after(cell)).unwrap();
                database.update(key, |entry| entry.appraisal.label = Label::Won).unwrap();
            }
            assert_eq!(labelled_winner(&database, position), Some(mover));
            let found = audit(&database, position, mover);
            assert_eq!(found.is_proven, minimax(position, mover, &mut HashMap::new()));
            assert!(found.is_proven || !found.gaps.is_empty());
        }
    });
}

#[test]
fn a_proof_resumes_and_keeps_the_users_records() {
    on_every_core(|| {
        let (game, mut database) = (game_of(Rule::Renju, WON_OPENING), Database::new());
        let aside = played(Rule::Renju, &format!("{WON_OPENING}a1"));
        database.set_comment(&aside, "my own idea").unwrap();
        let own = database.get(&Key::of(&aside).unwrap());
        assert_eq!(prove_share(&mut database, &game, Colour::Black, |_| true, 1), Stage::Searching);
        assert_eq!(prove(&mut database, &game, Colour::Black), Stage::Proven);
        assert_eq!(labelled_winner(&database, game.position()), Some(Colour::Black));
        assert_eq!(database.get(&Key::of(&aside).unwrap()), own);

        // Only the proof, the way to it, and the user's record are left.
        let unlabelled = database.entries().filter(|(_, entry)| !entry.appraisal.is_proof());
        assert_eq!(unlabelled.count(), game.len());
    });
}

#[test]
fn each_shard_proves_only_its_share_and_the_merged_shares_are_the_whole() {
    // On one thread both shards choose the same first moves.
    on_one_thread(|| {
        let game = game_of(Rule::Freestyle, HARDER_OPENING);
        let shares: [fn(u64) -> bool; 2] = [|item| item % 2 == 0, |item| item % 2 == 1];
        let [mut merged, other] = shares.map(|owns| {
            let mut database = Database::new();
            let stage = prove_share(&mut database, &game, Colour::Black, owns, usize::MAX);
            assert_eq!(stage, Stage::ShareDone);
            assert_eq!(labelled_winner(&database, game.position()), None);
            database
        });
        let proofs = |database: &Database| {
            let proven = database.entries().filter(|(_, entry)| entry.appraisal.is_proof());
            HashSet::<Key>::from_iter(proven.map(|(key, _)| key))
        };
        let (own, others) = (proofs(&merged), proofs(&other));
        assert!(!own.is_subset(&others) && !others.is_subset(&own));
        merged.absorb(&other).unwrap();
        assert_eq!(prove(&mut merged, &game, Colour::Black), Stage::Proven);
        let whole = proofs(&merged);
        let found_anew = whole.iter().filter(|key| !own.contains(key) && !others.contains(key));
        assert!(2 * found_anew.count() < whole.len());
    });
}

#[test]
fn a_proof_whose_move_is_replaced_at_random_holds_only_if_the_new_move_wins_too() {
    on_every_core(|| {
        let mut rng = StdRng::seed_from_u64(38);
        for rule in RULES {
            let mut failures = 0;
            while failures < 6 {
                let (game, known) = (late_game(&mut rng, rule), &mut HashMap::new());
                let (root, winner) = (game.position(), game.position().to_move);
                if !minimax(root, winner, known) {
                    continue;
                }
                let mut whole = Database::new();
                assert_eq!(prove(&mut whole, &game, winner), Stage::Proven);
                for cell in game.legal_moves().sample(&mut rng, 3) {
                    let (mut damaged, next) = (whole.clone(), root.after(*cell));
                    let removed = children(root)
                        .filter_map(|(_, child)| damaged.replace(child.key, None).unwrap());
                    let entry = removed.last().unwrap();
                    damaged.replace(Key::of(&next).unwrap(), Some(entry)).unwrap();
                    let found = audit(&damaged, root, winner);
                    assert_eq!(found.is_proven, minimax(&next, winner, known), "{next:?}");
                    assert_eq!(found.gaps.is_empty(), found.is_proven);
                    failures += usize::from(!found.is_proven);
                }
            }
        }
    });
}

#[test]
fn a_stopped_check_proves_nothing_and_lists_only_gaps_of_the_whole_check() {
    on_one_thread(|| {
        let game = game_of(Rule::Freestyle, HARDER_OPENING);
        let (root, mut database) = (game.position(), Database::new());
        assert_eq!(prove(&mut database, &game, Colour::Black), Stage::Proven);
        // A far reply to the first move is said to win, which leaves the proof itself whole.
        let (first, _) =
            children(root).find(|(_, child)| database.get(&child.key).is_some()).unwrap();
        let far = Key::of(&root.after(first).after("a1".parse().unwrap())).unwrap();
        database.update(far, |entry| entry.appraisal.label = Label::Won).unwrap();
        let whole = audit(&database, root, Colour::Black);
        assert!(whole.is_proven && whole.gaps.len() == 1 && whole.moves > 2);

        for (moves, gaps) in [(0, &[][..]), (1, &whole.gaps), (whole.moves - 1, &whole.gaps)] {
            let done = AtomicUsize::new(0);
            let should_stop = || done.load(Ordering::Relaxed) >= moves;
            let on_move = || _ = done.fetch_add(1, Ordering::Relaxed);
            let workers = Workers::new(root, &should_stop);
            let part = check(&database, root, Colour::Black, &workers, &on_move).unwrap();
            assert_eq!((part.is_proven, part.is_finished, part.moves), (false, false, moves));
            assert_eq!(part.gaps, gaps);
        }
    });
}

#[test]
fn no_win_is_claimed_in_a_level_position_or_for_the_loser() {
    on_every_core(|| {
        for (moves, attacker) in [("h8i9j6", Colour::Black), (WON_OPENING, Colour::White)] {
            let (game, mut database) = (game_of(Rule::Renju, moves), Database::new());
            let started = Instant::now();
            let should_stop = || started.elapsed() > Duration::from_secs(1);
            let workers = Workers::new(game.position(), &should_stop);
            let prover = Prover { game: &game, attacker, owns: &|_| true, workers: &workers };
            let stage = prover.run(&mut database, &mut |_, _, _| Ok(())).unwrap().stage;
            assert!(matches!(stage, Stage::Searching | Stage::NoWin));
            assert_eq!(labelled_winner(&database, game.position()), None);
        }
    });
}

#[test]
fn a_proof_whose_move_is_replaced_by_a_loser_fails_and_names_the_defence() {
    on_every_core(|| {
        // Each side has an open three. Black is to move, so any other move than a four loses.
        let position = played(Rule::Freestyle, "h8h3i8i3j8j3a15o15a13o13");
        let blocked = played(Rule::Freestyle, "h8h3i8i3j8j3a15o15a13o13a11");
        let mut database = Database::new();
        database
            .update(Key::of(&blocked).unwrap(), |entry| entry.appraisal.label = Label::Won)
            .unwrap();
        assert!(audit(&database, &position, Colour::Black).is_proven);
        let found = audit(&database, &blocked, Colour::Black);
        let whys = Vec::from_iter(found.gaps.iter().map(|gap| gap.why.to_string()));
        assert!(!found.is_proven);
        assert_eq!(whys[0], "it is labelled as won by Black, but White wins");
        assert!(whys.contains(&"this defence wins for White".to_owned()), "{whys:?}");
    });
}
