//! An engine's processes as a process group.

use std::io::{self, Read};
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::process::{Child, ChildStdout, Command, ExitStatus};
use std::time::Duration;

use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::process::{
    Pid, Signal, WaitId, WaitIdOptions, WaitOptions, kill_process, kill_process_group, waitid,
    waitpgid, waitpid,
};

use super::procfs::{self, ProcessorClock, children_of};

pub struct ProcessGroup {
    /// It is not waited for until the drop, or its number might be another's by then.
    pub child: Child,
    /// What the latest survey found.
    clocks: Vec<ProcessorClock>,
    time_of_ended: Duration,
    peak_memory: u64,
    suspended: Vec<u32>,
}

impl ProcessGroup {
    /// If `processors` are given, it and its children run only on those.
    pub fn spawn(command: &mut Command, processors: &[usize]) -> io::Result<ProcessGroup> {
        confine(command, processors);
        let child = command.process_group(0).spawn()?;
        let group = ProcessGroup {
            clocks: Vec::from_iter(ProcessorClock::of(child.id())),
            child,
            time_of_ended: Duration::ZERO,
            peak_memory: 0,
            suspended: Vec::new(),
        };
        // An engine that stops reading must not block a write.
        if let Some(stdin) = &group.child.stdin {
            rustix::fs::fcntl_setfl(stdin, rustix::fs::OFlags::NONBLOCK)?;
        }
        Ok(group)
    }

    /// How the engine's own process ended, if it has. Its pipes may live on in its children.
    pub fn exit(&mut self) -> Option<ExitStatus> {
        let options = WaitIdOptions::EXITED | WaitIdOptions::NOHANG | WaitIdOptions::NOWAIT;
        let status = waitid(WaitId::Pid(Pid::from_child(&self.child)), options).ok()??;
        status
            .exit_status()
            .map(|code| code << 8)
            .or(status.terminating_signal())
            .map(ExitStatus::from_raw)
    }

    fn family(&self) -> Vec<u32> {
        procfs::family_of(self.child.id())
    }

    /// Finds out which processes belong to the engine, and how much memory they have taken. This costs
    /// as much as several moves of an engine that answers at once, so the caller chooses when.
    pub fn survey(&mut self) {
        let family = self.family();
        let each = || family.iter().copied();
        self.clocks = each().filter_map(ProcessorClock::of).collect();
        self.time_of_ended = each().map(procfs::time_of_ended_children).sum();
        self.peak_memory = self.peak_memory.max(each().map(procfs::peak_resident_bytes).sum());
    }

    /// The sum of each process's peak resident bytes, as of the latest survey.
    pub fn peak_memory(&self) -> u64 {
        self.peak_memory
    }

    /// The processor time that the processes of the latest survey have used by now.
    pub fn processor_time(&self) -> Duration {
        self.time_of_ended + self.clocks.iter().map(ProcessorClock::read).sum::<Duration>()
    }

    pub fn is_runnable(&self) -> bool {
        self.family().into_iter().any(procfs::is_runnable)
    }

    pub fn is_in_timed_sleep(&self) -> bool {
        self.family().into_iter().any(procfs::is_in_timed_sleep)
    }

    pub fn suspend(&mut self) {
        // A child may have left the group.
        self.suspended = self.family();
        self.signal(Signal::STOP);
    }

    pub fn resume(&mut self) {
        if !self.suspended.is_empty() {
            self.signal(Signal::CONT);
            self.suspended.clear();
        }
    }

    fn signal(&self, signal: Signal) {
        // An error means that the process has ended, which shows elsewhere.
        let _ = kill_process_group(Pid::from_child(&self.child), signal);
        for process in self.suspended.iter().filter_map(|&process| Pid::from_raw(process as i32)) {
            let _ = kill_process(process, signal);
        }
    }
}

impl Drop for ProcessGroup {
    fn drop(&mut self) {
        self.signal(Signal::KILL);
        let _ = self.child.kill();
        let _ = self.child.wait();
        // The rest of the group have become our children, if there is a `Reaper`.
        while let Ok(Some(_)) = waitpgid(Pid::from_child(&self.child), WaitOptions::NOHANG) {}
    }
}

#[cfg(target_os = "linux")]
#[allow(unsafe_code)]
fn confine(command: &mut Command, processors: &[usize]) {
    use rustix::thread::{CpuSet, sched_setaffinity};

    let mut set = CpuSet::new();
    processors.iter().for_each(|&processor| set.set(processor));
    let set = (!processors.is_empty()).then_some(set);
    // SAFETY: between fork and exec the closure makes only system calls, and does not allocate.
    unsafe {
        command.pre_exec(move || {
            set.iter().try_for_each(|set| sched_setaffinity(None, set))?;
            // Even if the runner is killed outright, the processes that it started go with it.
            Ok(rustix::process::set_parent_process_death_signal(Some(Signal::KILL))?)
        });
    }
}

#[cfg(not(target_os = "linux"))]
fn confine(_: &mut Command, _: &[usize]) {}

/// The processors that this program may run on. There are none where the system does not say.
pub fn allowed_processors() -> Vec<usize> {
    #[cfg(target_os = "linux")]
    if let Ok(set) = rustix::thread::sched_getaffinity(None) {
        let all = 0..rustix::thread::CpuSet::MAX_CPU;
        return all.filter(|&processor| set.is_set(processor)).collect();
    }
    Vec::new()
}

/// An engine's stdout, which the thread that plays the game reads itself.
pub struct OutputPipe(ChildStdout);

impl OutputPipe {
    pub fn new(stdout: ChildStdout) -> io::Result<OutputPipe> {
        Ok(OutputPipe(stdout))
    }

    /// Returns `None` if nothing comes within `wait`, and 0 bytes at the end of the output.
    pub fn read(&mut self, buffer: &mut [u8], wait: Duration) -> Option<usize> {
        let wait = Timespec::try_from(wait).ok();
        let ready = poll(&mut [PollFd::new(&self.0, PollFlags::IN)], wait.as_ref()).ok()?;
        (ready > 0).then(|| self.0.read(buffer).unwrap_or(0))
    }
}

/// On Linux, this adopts the processes that leave an engine's group, and ends them when it is dropped.
/// It does so no sooner, because engines may share such a process.
pub struct Reaper {
    /// Our children from before, such as those that a shell left us when it ran us by `exec`.
    inherited: Vec<u32>,
}

impl Reaper {
    pub fn start() -> Reaper {
        #[cfg(target_os = "linux")]
        if let Err(error) = rustix::process::set_child_subreaper(Some(Pid::INIT)) {
            log::warn!("what leaves an engine's process group cannot be ended: {error}");
        }
        Reaper { inherited: children_of(std::process::id()) }
    }
}

impl Drop for Reaper {
    fn drop(&mut self) {
        let end = |child: u32| {
            let child = Pid::from_raw(child as i32).filter(|_| !self.inherited.contains(&child))?;
            kill_process(child, Signal::KILL).ok()?;
            waitpid(Some(child), WaitOptions::empty()).ok()?
        };
        // Each that ends leaves its own children to us.
        while children_of(std::process::id()).into_iter().filter_map(end).count() > 0 {}
        #[cfg(target_os = "linux")]
        let _ = rustix::process::set_child_subreaper(None);
    }
}

/// Whether it was ended by one of the signals that a cluster or a shell sends to all of a job's processes.
pub fn was_told_to_end(status: ExitStatus) -> bool {
    let signal = status.signal().or(status.code().map(|code| code - 128));
    [libc::SIGHUP, libc::SIGINT, libc::SIGTERM].map(Some).contains(&signal)
}
