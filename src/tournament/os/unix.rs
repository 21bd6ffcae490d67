//! An engine's processes as a process group.

use std::fs::{read_dir, read_to_string};
use std::io;
use std::os::unix::process::CommandExt;
use std::process::{Child, Command};

use rustix::process::{Pid, Signal, WaitId, WaitIdOptions, kill_process_group, waitid};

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
    pub fn has_ended(&mut self) -> bool {
        let options = WaitIdOptions::EXITED | WaitIdOptions::NOHANG | WaitIdOptions::NOWAIT;
        matches!(waitid(WaitId::Pid(Pid::from_child(&self.child)), options), Ok(Some(_)))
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
    }
}

fn peak_with_descendants(process: u32) -> u64 {
    let status = read_to_string(format!("/proc/{process}/status")).unwrap_or_default();
    let kilobytes = status
        .lines()
        .find_map(|line| line.strip_prefix("VmHWM:")?.split_whitespace().next()?.parse().ok());
    let threads = read_dir(format!("/proc/{process}/task")).into_iter().flatten().flatten();
    let children: String =
        threads.filter_map(|thread| read_to_string(thread.path().join("children")).ok()).collect();
    let children = children.split_whitespace().filter_map(|child| child.parse().ok());
    kilobytes.unwrap_or(0) * 1024 + children.map(peak_with_descendants).sum::<u64>()
}
