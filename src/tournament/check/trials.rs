//! The list of checks, each of which has a process of its own.

use std::path::Path;

use super::probe::Probe;
use super::table::{Outcome, Table};
use super::{Check, Demand, Lapse};
use crate::job::interrupt;
use crate::tournament::wire::Launch;
use crate::{Game, Rule, Size};

type Trial = fn(&mut Table) -> Outcome;

const LOSES: &str = "Piskvork and the Gomocup Judge give the game to the opponent.";

/// Each with its name, what is expected, and what a manager does otherwise.
const TRIALS: [(&str, &str, &str, Trial); 16] = [
    (
        "BEGIN and TURN",
        "It answers each with a legal move, when lines end in CRLF.",
        LOSES,
        |table| table.first_moves(),
    ),
    (
        "LF line ends",
        "It does the same when lines end in LF alone.",
        "c-gomoku-cli and Yixin-Board send those, and Gomocup does not promise CRLF.",
        |table| table.line_feeds(),
    ),
    (
        "BOARD",
        "It moves in any position, the empty one too, without waiting for its OK to be read.",
        "The Gomocup Judge begins every game so, and counts the start-up against the first move.",
        |table| table.boards(),
    ),
    (
        "RESTART",
        "It says OK and clears the board, or says UNKNOWN.",
        "After UNKNOWN, Piskvork starts a new process. After OK, it goes on from an empty board.",
        |table| table.restart(),
    ),
    (
        "TAKEBACK",
        "It says OK and removes the stone, or says UNKNOWN.",
        "After UNKNOWN, Piskvork sends the whole position again. After OK, it takes the stone to be gone.",
        |table| table.takeback(),
    ),
    (
        "ABOUT",
        "It answers with one line, such as name=\"mine\", version=\"1\".",
        "Gomocup does not ask, but c-gomoku-cli waits for the answer for ever.",
        |table| table.about(),
    ),
    (
        "unknown INFO keys",
        "It ignores them, in silence.",
        "Piskvork takes any reply for the next move, and the game is lost.",
        |table| table.unknown_keys(),
    ),
    (
        "unknown commands",
        "It says UNKNOWN, and plays on.",
        "A manager that tries an optional command waits for that reply.",
        |table| table.unknown_command(),
    ),
    (
        "short turn",
        "With 200 ms for a move, it needs no tolerance.",
        "Managers usually allow 1 s more, and after that the game is lost on time.",
        |table| table.short_turn(200),
    ),
    (
        "no time at all",
        "With timeout_turn 0, it moves at once.",
        "Piskvork sends that for \"move now\", and allows only its tolerance.",
        |table| table.short_turn(0),
    ),
    (
        "short match clock",
        "With 2 s for the game and 30 s for a move, it goes by time_left.",
        "The game is lost on time.",
        |table| table.short_match(),
    ),
    (
        "unlimited and negative limits",
        "It takes 0 and 2147483647 for no limit, and a negative time_left for no time.",
        "Piskvork and the Gomocup Judge send these, and a crash loses the game.",
        |table| table.odd_limits(),
    ),
    (
        "memory limit",
        "It stays within a max_memory of 350 MB.",
        "Piskvork and the Gomocup Judge measure it after each move, and the game is lost.",
        |table| table.memory(350 << 20),
    ),
    (
        "small memory limit",
        "It stays within a max_memory of 70 MB.",
        "Gomocup has lately given 350 MB, but promises only 70.",
        |table| table.memory(70 << 20).map_err(Lapse::allowed),
    ),
    ("nearly full board", "It finds the last empty cells.", LOSES, |table| table.full_board()),
    (
        "END",
        "It exits within a second, and prints nothing more.",
        "Piskvork and the Judge kill it, but c-gomoku-cli may wait for ever.",
        |table| table.end(),
    ),
];

pub fn run(
    launch: &Launch,
    rules: &[Rule],
    size: Size,
    folder: &Path,
    report: &mut dyn FnMut(Check),
) {
    let (mut stray, mut has_line_feed) = (None, true);
    let mut attempt = |demand: Demand, rule, trial: Trial| {
        let outcome = Probe::spawn(launch).and_then(|probe| {
            let mut table = Table::new(probe, Game::new(rule, size), folder);
            let outcome = trial(&mut table);
            has_line_feed &= outcome.is_err() || table.probe.wire.has_line_feed();
            stray = stray.take().or(table.probe.stray);
            outcome
        });
        let has_passed = outcome.is_ok();
        (!interrupt::has_come()).then(|| report(demand.with(outcome.err()))).map(|()| has_passed)
    };
    let start = Demand::new(
        "start-up",
        "It answers START with OK, and flushes its output.",
        "No manager can play it, so the other checks are left out. If it plays only on another board, give --size.",
    );
    if attempt(start, rules[0], |table| table.start()) != Some(true) {
        return;
    }
    let general = TRIALS.map(|(name, expected, consequence, trial)| {
        (Demand::new(name, expected, consequence), rules[0], trial)
    });
    let of_rule = |&rule: &Rule| {
        let trial: Trial = |table| table.rule();
        (
            Demand::new(format!("rule {rule}"), "It plays only what that rule allows.", LOSES),
            rule,
            trial,
        )
    };
    for (demand, rule, trial) in general.into_iter().chain(rules.iter().map(of_rule)) {
        if attempt(demand, rule, trial).is_none() {
            return;
        }
    }
    let consequence =
        "Piskvork reads stderr too, and takes any other line for a bad move, which loses.";
    report(
        Demand::new("stray output", "All free text begins with MESSAGE or DEBUG.", consequence)
            .with(stray),
    );
    let lapse = (!has_line_feed).then(|| Lapse::fault("its lines end in CR alone"));
    report(
        Demand::new(
            "its own line ends",
            "They end in LF or CRLF.",
            "The Gomocup Judge waits for LF until the game is lost on time.",
        )
        .with(lapse),
    );
}
