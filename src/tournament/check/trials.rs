//! The list of checks, each of which has a process of its own.

use std::cell::Cell;
use std::path::Path;

use super::manager::{Manager, TrialResult};
use super::probe::Probe;
use super::verdict::{Check, Failure, Requirement};
use crate::game::{Game, Rule, Size};
use crate::job::interrupt;
use crate::tournament::play::launch::Launch;

type Trial = fn(&mut Manager) -> TrialResult;

/// The Gomocup Judge forfeits a brain whose files pass the first size, and the rules allow the second.
const MOST_WRITTEN_BYTES: u64 = 70 << 20;
const ALLOWED_WRITTEN_BYTES: u64 = 20 << 20;

/// A brain that makes no move in the first so many trials cannot play, and would only wait out the others.
const BASIC_TRIALS: usize = 3;

const LOSES: &str = "Piskvork and the Gomocup Judge give the game to the opponent.";

/// Each with its name, what is expected, and what a manager does otherwise.
const TRIALS: [(&str, &str, &str, Trial); 17] = [
    (
        "BEGIN and TURN",
        "It answers each with a legal move, when lines end in CRLF.",
        LOSES,
        |manager| manager.first_moves(),
    ),
    (
        "LF line ends",
        "It does the same when lines end in LF alone.",
        "c-gomoku-cli and Yixin-Board send those, and Gomocup does not promise CRLF.",
        |manager| manager.line_feeds(),
    ),
    (
        "BOARD",
        "It moves in any position, the empty one too, without waiting for its OK to be read.",
        "The Gomocup Judge begins every game so, and counts the start-up against the first move.",
        |manager| manager.boards(),
    ),
    (
        "RESTART",
        "It says OK and clears the board, or says UNKNOWN.",
        "After UNKNOWN, Piskvork starts a new process. After OK, it goes on from an empty board.",
        |manager| manager.restart(),
    ),
    (
        "TAKEBACK",
        "It says OK and removes the stone, or says UNKNOWN.",
        "After UNKNOWN, Piskvork sends the whole position again. After OK, it takes the stone to be gone.",
        |manager| manager.takeback(),
    ),
    (
        "ABOUT",
        "It answers with one line, such as name=\"mine\", version=\"1\".",
        "Gomocup does not ask, but c-gomoku-cli waits for the answer for ever.",
        |manager| manager.about(),
    ),
    (
        "unknown INFO keys",
        "It ignores them, in silence.",
        "Piskvork takes any reply for the next move, and the game is lost.",
        |manager| manager.unknown_keys(),
    ),
    (
        "unknown commands",
        "It says UNKNOWN, and plays on.",
        "A manager that tries an optional command waits for that reply.",
        |manager| manager.unknown_command(),
    ),
    (
        "short turn",
        "With 200 ms for a move, it needs no tolerance.",
        "Managers usually allow 1 s more, and after that the game is lost on time.",
        |manager| manager.short_turn(200),
    ),
    (
        "no time at all",
        "With timeout_turn 0, it moves at once.",
        "Piskvork sends that for \"move now\", and allows only its tolerance.",
        |manager| manager.short_turn(0),
    ),
    (
        "short match clock",
        "With 2 s for the game and 30 s for a move, it goes by time_left.",
        "The game is lost on time.",
        |manager| manager.short_match(),
    ),
    (
        "unlimited and negative limits",
        "It takes 0 and 2147483647 for no limit, and a negative time_left for no time.",
        "Piskvork and the Gomocup Judge send these, and a crash loses the game.",
        |manager| manager.odd_limits(),
    ),
    (
        "memory limit",
        "It stays within a max_memory of 350 MB.",
        "Piskvork and the Gomocup Judge measure it after each move, and the game is lost.",
        |manager| manager.memory(350 << 20),
    ),
    (
        "small memory limit",
        "It stays within a max_memory of 70 MB.",
        "Gomocup has lately given 350 MB, but promises only 70.",
        |manager| manager.memory(70 << 20).map_err(Failure::allowed),
    ),
    ("nearly full board", "It finds the last empty cells.", LOSES, |manager| manager.full_board()),
    (
        "a five",
        "It makes five in a row when it can.",
        "Gomocup's own tester rejects the entry.",
        |manager| manager.fives(),
    ),
    (
        "END",
        "It exits within a second, and prints nothing more.",
        "Piskvork and the Judge kill it, but c-gomoku-cli may wait for ever.",
        |manager| manager.end(),
    ),
];

/// A brain that could not be run has shown nothing, so this fails.
pub fn not_run(cause: &anyhow::Error) -> Check {
    let expected = "The brain is run through the other checks.";
    let requirement = Requirement::new("running it", expected, "Nothing is known of how it plays.");
    requirement.with(Some(Failure::fault(format!("nothing was run, because {cause:#}"))))
}

fn bytes_in(folder: &Path) -> u64 {
    let size = |entry: std::fs::DirEntry| match entry.metadata() {
        Ok(metadata) if metadata.is_dir() => bytes_in(&entry.path()),
        metadata => metadata.map_or(0, |metadata| metadata.len()),
    };
    folder.read_dir().into_iter().flatten().flatten().map(size).sum()
}

fn check_written(bytes: u64) -> Check {
    let failure = Failure::fault(format!("it wrote {} MB", bytes.div_ceil(1 << 20)));
    let failure = Failure { is_allowed: bytes <= MOST_WRITTEN_BYTES, ..failure };
    let consequence =
        "Gomocup's rules allow 20 MB, and over 70 MB its Judge gives the game to the opponent.";
    Requirement::new("files written", "It keeps at most 20 MB in its folder.", consequence)
        .with((bytes > ALLOWED_WRITTEN_BYTES).then_some(failure))
}

/// `folder` is the brain's `INFO folder`. It lies in `scratch`, as does a brain that came in a zip.
pub fn run(
    launch: &Launch,
    rules: &[Rule],
    size: Size,
    [folder, scratch]: [&Path; 2],
    report: &mut dyn FnMut(Check),
) {
    let (mut stray, mut has_line_feed, has_moved) = (None, true, Cell::new(false));
    let (bytes_before, mut most_bytes) = (bytes_in(scratch), 0);
    let mut attempt = |requirement: Requirement, rule, trial: Trial| {
        let outcome = Probe::spawn(launch).and_then(|probe| {
            let mut manager = Manager::new(probe, Game::new(rule, size), folder);
            let outcome = trial(&mut manager);
            has_moved.set(has_moved.get() || manager.has_moved());
            most_bytes = most_bytes.max(bytes_in(scratch));
            has_line_feed &= outcome.is_err() || manager.probe.wire.has_line_feed;
            stray = stray.take().or(manager.probe.stray);
            outcome
        });
        let has_passed = outcome.is_ok();
        (!interrupt::has_come())
            .then(|| report(requirement.with(outcome.err())))
            .map(|()| has_passed)
    };
    let start = Requirement::new(
        "start-up",
        "It answers START with OK, and flushes its output.",
        "No manager can play it, so the other checks are left out. If it plays only on another board, give --size.",
    );
    if attempt(start, rules[0], |manager| manager.start()) != Some(true) {
        return;
    }
    let general = TRIALS.map(|(name, expected, consequence, trial)| {
        (Requirement::new(name, expected, consequence), rules[0], trial)
    });
    let of_rule = |&rule: &Rule| {
        let trial: Trial = |manager| manager.rule();
        (
            Requirement::new(
                format!("rule {rule}"),
                "It plays only what that rule allows, and knows whether six in a row wins.",
                LOSES,
            ),
            rule,
            trial,
        )
    };
    let trials = general.into_iter().chain(rules.iter().map(of_rule));
    for (done, (requirement, rule, trial)) in (1..).zip(trials) {
        if attempt(requirement, rule, trial).is_none() || (done == BASIC_TRIALS && !has_moved.get())
        {
            return;
        }
    }
    report(check_written(most_bytes.saturating_sub(bytes_before)));
    let consequence =
        "Piskvork reads stderr too, and takes any other line for a bad move, which loses.";
    report(
        Requirement::new(
            "stray output",
            "All free text begins with MESSAGE or DEBUG.",
            consequence,
        )
        .with(stray),
    );
    let failure = (!has_line_feed).then(|| Failure::fault("its lines end in CR alone"));
    report(
        Requirement::new(
            "its own line ends",
            "They end in LF or CRLF.",
            "The Gomocup Judge waits for LF until the game is lost on time.",
        )
        .with(failure),
    );
}
