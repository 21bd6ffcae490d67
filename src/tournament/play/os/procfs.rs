//! What Linux tells of a process. Other systems have no such `/proc`, and so tell nothing.

use std::fs::{read_dir, read_to_string};
use std::path::PathBuf;
use std::time::Duration;

fn threads(process: u32) -> impl Iterator<Item = PathBuf> {
    let threads = read_dir(format!("/proc/{process}/task")).into_iter().flatten().flatten();
    threads.map(|thread| thread.path())
}

pub fn children_of(process: u32) -> Vec<u32> {
    let children: String = threads(process)
        .filter_map(|thread| read_to_string(thread.join("children")).ok())
        .collect();
    children.split_whitespace().filter_map(|child| child.parse().ok()).collect()
}

/// The process and all its descendants.
pub fn family_of(process: u32) -> Vec<u32> {
    [process].into_iter().chain(children_of(process).into_iter().flat_map(family_of)).collect()
}

pub fn peak_resident_bytes(process: u32) -> u64 {
    let status = read_to_string(format!("/proc/{process}/status")).unwrap_or_default();
    let kilobytes = status
        .lines()
        .find_map(|line| line.strip_prefix("VmHWM:")?.split_whitespace().next()?.parse().ok());
    kilobytes.unwrap_or(0) * 1024
}

/// The fields of a `stat` file that follow the program's name, which may itself hold spaces.
fn stat_fields(stat: &str) -> impl Iterator<Item = &str> {
    stat.rsplit(')').next().unwrap_or_default().split_whitespace()
}

/// The processor time of the children that have ended and been waited for.
pub fn time_of_ended_children(process: u32) -> Duration {
    /// `/proc` counts in hundredths of a second, and `cutime` and `cstime` are at this place.
    const TICK: Duration = Duration::from_millis(10);
    const CHILDREN_TIMES: usize = 13;

    let stat = read_to_string(format!("/proc/{process}/stat")).unwrap_or_default();
    let ticks = stat_fields(&stat).skip(CHILDREN_TIMES).take(2);
    TICK * ticks.filter_map(|ticks| ticks.parse::<u32>().ok()).sum()
}

/// Whether one of its threads is running, or waits only for a processor or a disk.
pub fn is_runnable(process: u32) -> bool {
    let mut stats = threads(process).filter_map(|thread| read_to_string(thread.join("stat")).ok());
    stats.any(|stat| matches!(stat_fields(&stat).next(), Some("R" | "D")))
}

/// Whether one of its threads sleeps for a set time, after which it may well go on.
pub fn is_in_timed_sleep(process: u32) -> bool {
    let mut places =
        threads(process).filter_map(|thread| read_to_string(thread.join("wchan")).ok());
    places.any(|place| place.contains("nanosleep"))
}

/// The clock that counts the processor time of all the threads of one process.
pub struct ProcessorClock(libc::clockid_t);

impl ProcessorClock {
    #[cfg(target_os = "linux")]
    pub fn of(process: u32) -> Option<ProcessorClock> {
        let mut clock = 0;
        // SAFETY: the call writes only to `clock`.
        let error = unsafe { libc::clock_getcpuclockid(process as libc::pid_t, &mut clock) };
        (error == 0).then_some(ProcessorClock(clock))
    }

    #[cfg(not(target_os = "linux"))]
    pub fn of(_: u32) -> Option<ProcessorClock> {
        None
    }

    /// This is zero once the process has gone.
    pub fn read(&self) -> Duration {
        let mut time = libc::timespec::default();
        // SAFETY: the call writes only to `time`, and leaves it as it is if the clock has gone.
        unsafe { libc::clock_gettime(self.0, &mut time) };
        Duration::new(time.tv_sec as u64, time.tv_nsec as u32)
    }
}
