//! An engine's processes as a process group.

use std::fs::{read_dir, read_to_string};
use std::io;
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::process::{Child, Command, ExitStatus};

use rustix::process::{
    Pid, Signal, WaitId, WaitIdOptions, WaitOptions, kill_process, kill_process_group, waitid,
    waitpgid, waitpid,
};

pub struct ProcessGroup {
    /// Not waited for until the drop, or its number might be another's by then.
    pub child: Child,
}

impl ProcessGroup {
    pub fn spawn(command: &mut Command) -> io::Result<ProcessGroup> {
        #[cfg(target_os = "linux")]
        #[allow(unsafe_code)]
        // SAFETY: between fork and exec the closure makes one system call, and does not allocate.
        unsafe {
            // Even if the runner is killed outright, the processes that it started go with it.
            command.pre_exec(|| {
                Ok(rustix::process::set_parent_process_death_signal(Some(Signal::KILL))?)
            });
        }
        let group = ProcessGroup { child: command.process_group(0).spawn()? };
        // An engine that stops reading must not block a write.
        if let Some(stdin) = &group.child.stdin {
            rustix::fs::fcntl_setfl(stdin, rustix::fs::OFlags::NONBLOCK)?;
        }
        Ok(group)
    }

    /// Of the engine's own process. Its pipes may live on in its children.
    pub fn exit(&mut self) -> Option<ExitStatus> {
        let options = WaitIdOptions::EXITED | WaitIdOptions::NOHANG | WaitIdOptions::NOWAIT;
        let status = waitid(WaitId::Pid(Pid::from_child(&self.child)), options).ok()??;
        status
            .exit_status()
            .map(|code| code << 8)
            .or(status.terminating_signal())
            .map(ExitStatus::from_raw)
    }

    /// The sum of each process's peak resident bytes; 0 without Linux's `/proc`.
    pub fn peak_memory(&self) -> u64 {
        peak_with_descendants(self.child.id())
    }
}

impl Drop for ProcessGroup {
    fn drop(&mut self) {
        // An error means that there is nothing left to kill.
        let _ = kill_process_group(Pid::from_child(&self.child), Signal::KILL);
        let _ = self.child.kill();
        let _ = self.child.wait();
        // The rest of the group have become our children, if there is an `Orphanage`.
        while let Ok(Some(_)) = waitpgid(Pid::from_child(&self.child), WaitOptions::NOHANG) {}
    }
}

/// On Linux, it adopts what leaves an engine's group, and ends all that when it is dropped. No sooner,
/// since engines may share such a process, as they do Wine's server.
pub struct Orphanage {
    /// A shell that ran us by `exec` may have left us children of its own.
    inherited: Vec<u32>,
}

impl Orphanage {
    pub fn open() -> Orphanage {
        #[cfg(target_os = "linux")]
        if let Err(error) = rustix::process::set_child_subreaper(Some(Pid::INIT)) {
            log::warn!("what leaves an engine's process group cannot be ended: {error}");
        }
        Orphanage { inherited: children_of(std::process::id()) }
    }
}

impl Drop for Orphanage {
    fn drop(&mut self) {
        let end = |child: u32| {
            let child = Pid::from_raw(child as i32).filter(|_| !self.inherited.contains(&child))?;
            kill_process(child, Signal::KILL).ok()?;
            waitpid(Some(child), WaitOptions::empty()).ok()?
        };
        // Each that ends leaves its own children to us.
        while children_of(std::process::id()).into_iter().filter_map(end).count() > 0 {}
    }
}

/// Whether a signal ended it that a cluster or a shell sends to all of a job's processes.
pub fn was_told_to_end(status: ExitStatus) -> bool {
    let signal = status.signal().or(status.code().map(|code| code - 128));
    [libc::SIGHUP, libc::SIGINT, libc::SIGTERM].map(Some).contains(&signal)
}

fn children_of(process: u32) -> Vec<u32> {
    let threads = read_dir(format!("/proc/{process}/task")).into_iter().flatten().flatten();
    let children: String =
        threads.filter_map(|thread| read_to_string(thread.path().join("children")).ok()).collect();
    children.split_whitespace().filter_map(|child| child.parse().ok()).collect()
}

fn peak_with_descendants(process: u32) -> u64 {
    let status = read_to_string(format!("/proc/{process}/status")).unwrap_or_default();
    let kilobytes = status
        .lines()
        .find_map(|line| line.strip_prefix("VmHWM:")?.split_whitespace().next()?.parse().ok());
    kilobytes.unwrap_or(0) * 1024
        + children_of(process).into_iter().map(peak_with_descendants).sum::<u64>()
}
