//! The brain's use of time, against a clock that the test supplies. That clock moves on by a fixed step
//! each time that it is read, so the load of the machine changes nothing.

use std::cell::Cell;
use std::io::{self, Write};
use std::ops::RangeInclusive;
use std::sync::Arc;
use std::time::Duration;

use super::brain::Brain;
use super::inbox::{self, QueuedCommand, Signals};
use super::settings::Settings;
use crate::engine::Engine;

thread_local! {
    static NOW: Cell<Duration> = const { Cell::new(Duration::ZERO) };
    static STEP: Cell<Duration> = const { Cell::new(Duration::ZERO) };
}

fn stepping_clock() -> Duration {
    NOW.replace(NOW.get() + STEP.get())
}

#[derive(Default)]
struct Replies {
    move_times: Vec<Duration>,
    last_depth: String,
}

impl Write for Replies {
    fn write(&mut self, line: &[u8]) -> io::Result<usize> {
        let text = String::from_utf8_lossy(line);
        assert!(!text.starts_with("ERROR"), "{text}");
        if let Some((depth, _)) =
            text.strip_prefix("MESSAGE depth ").and_then(|rest| rest.split_once(' '))
        {
            self.last_depth = depth.to_owned();
        }
        self.move_times.extend(line[0].is_ascii_digit().then(|| NOW.get()));
        Ok(line.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

#[derive(Clone, Copy)]
enum Manager {
    WaitsForReplies,
    /// The whole script has been read, and the input closed, before the first reply.
    SendsAllAtOnce,
}

/// A quiet opening, in which no search ends early with a proof.
const ASK: &str = "BOARD/2,2,2/12,12,1/2,12,2/DONE";

/// Lines are separated by `/`, and `?` asks for a move.
fn play(manager: Manager, step_micros: u64, script: &str) -> Replies {
    NOW.set(Duration::ZERO);
    STEP.set(Duration::from_micros(step_micros));
    let script = format!("START 15/{script}/").replace('?', ASK).replace('/', "\n");
    let (signals, mut replies) = (Arc::new(Signals::new(stepping_clock)), Replies::default());
    let mut brain = Brain::new(Engine::new(), Settings::default(), &signals, &mut replies);
    let commands = inbox::read(script.as_bytes(), Arc::clone(&signals));
    let handle = |command: QueuedCommand| brain.handle(command);
    match manager {
        Manager::WaitsForReplies => commands.for_each(handle),
        Manager::SendsAllAtOnce => Vec::from_iter(commands).into_iter().for_each(handle),
    }
    replies
}

/// The milliseconds that each move takes.
fn move_times(manager: Manager, step_micros: u64, script: &str) -> Vec<u128> {
    let ends = play(manager, step_micros, script).move_times;
    let starts = [Duration::ZERO].into_iter().chain(ends.clone());
    ends.iter().zip(starts).map(|(&end, start)| (end - start).as_millis()).collect()
}

#[track_caller]
fn assert_each_within(times: &[u128], ranges: &[RangeInclusive<u128>]) {
    let is_within = times.iter().zip(ranges).all(|(time, range)| range.contains(time));
    assert!(times.len() == ranges.len() && is_within, "{times:?} are not within {ranges:?}");
}

#[test]
fn a_move_uses_its_turn_less_the_reserve_and_the_first_leaves_time_for_the_launch() {
    for rule in [0, 4] {
        let times = move_times(
            Manager::WaitsForReplies,
            200,
            &format!("INFO rule {rule}/INFO timeout_turn 100/?/?/?"),
        );
        assert_each_within(&times, &[70..=73, 84..=87, 84..=87]);
    }
    let times = move_times(Manager::WaitsForReplies, 20_000, "INFO timeout_turn 20000/?");
    assert_each_within(&times, &[19_685..=19_900]);
}

#[test]
fn with_no_limit_a_move_takes_two_seconds_less_the_reserve() {
    assert_each_within(&move_times(Manager::WaitsForReplies, 2000, "?"), &[1910..=1930]);
}

#[test]
fn a_request_that_waits_behind_another_gets_its_own_full_time() {
    let times = move_times(Manager::SendsAllAtOnce, 200, "INFO timeout_turn 100/?/?");
    assert_each_within(&times, &[70..=73, 84..=87]);
}

#[test]
fn a_move_takes_a_share_of_the_match_clock_and_next_to_nothing_of_an_empty_one() {
    let time = |left: i32, step| {
        move_times(
            Manager::WaitsForReplies,
            step,
            &format!("INFO timeout_turn 30000/INFO time_left {left}/?"),
        )
    };
    assert_each_within(&time(60_000, 10_000), &[500..=11_200]);
    assert_each_within(&time(900, 50), &[3..=60]);
    for left in [0, -500] {
        assert_each_within(&time(left, 10), &[0..=3]);
    }
}

#[test]
fn the_brain_keeps_the_match_clock_itself_if_the_manager_does_not() {
    let script = format!("INFO timeout_turn 30000/INFO timeout_match 4000{}", "/?".repeat(60));
    let times = move_times(Manager::WaitsForReplies, 500, &script);
    let (early, late): (u128, u128) = (times[..5].iter().sum(), times[55..].iter().sum());
    assert!((2000..4000).contains(&times.iter().sum::<u128>()) && late < early / 2, "{times:?}");
}

#[test]
fn after_end_the_moves_that_were_asked_for_share_a_tenth_of_a_second() {
    let times = move_times(Manager::SendsAllAtOnce, 20, "INFO timeout_turn 600000/?/?/?/END");
    assert_each_within(&times, &[30..=36, 30..=36, 30..=36]);
}

#[test]
fn a_piped_script_with_a_small_depth_limit_reaches_it_before_the_end() {
    let script = "INFO max_depth 5/?/END";
    assert_eq!(play(Manager::SendsAllAtOnce, 100, script).last_depth, "5");
}

#[test]
fn the_end_of_input_leaves_a_search_the_default_time() {
    let times =
        move_times(Manager::SendsAllAtOnce, 2000, "INFO timeout_turn 600000/INFO hash_size 1024/?");
    assert_each_within(&times, &[2000..=2030]);
}

#[test]
fn an_order_to_stop_ends_only_the_searches_before_it() {
    for order in ["yxstop", "INFO timeout_turn 0"] {
        let script = format!("INFO timeout_turn 500/?/{order}/INFO timeout_turn 20/?");
        assert_each_within(&move_times(Manager::SendsAllAtOnce, 20, &script), &[0..=5, 12..=13]);
    }
}
