//! What differs between systems: keeping hold of an engine's processes, and measuring them.

use std::fs::{read_dir, read_to_string};
use std::io;
use std::process::{Child, Command};

/// Starts the engine in a process group of its own, so that Ctrl-C reaches only the runner and one
/// signal reaches all that the engine starts. An engine that stops reading cannot block a write.
#[cfg(unix)]
pub fn spawn(command: &mut Command) -> io::Result<Child> {
    use std::os::unix::process::CommandExt;

    #[cfg(target_os = "linux")]
    #[allow(unsafe_code)]
    // SAFETY: between fork and exec the closure makes one system call, and does not allocate.
    unsafe {
        // Even if the runner is killed outright, the processes that it started go with it.
        command.pre_exec(|| {
            Ok(rustix::process::set_parent_process_death_signal(Some(
                rustix::process::Signal::KILL,
            ))?)
        });
    }
    let child = command.process_group(0).spawn()?;
    if let Some(stdin) = &child.stdin {
        rustix::fs::fcntl_setfl(stdin, rustix::fs::OFlags::NONBLOCK)?;
    }
    Ok(child)
}

#[cfg(not(unix))]
pub fn spawn(command: &mut Command) -> io::Result<Child> {
    command.spawn()
}

/// The child must not have been waited for yet, or its number might be another's by now.
pub fn kill(child: &mut Child) {
    // An error means that there is nothing left to kill.
    #[cfg(unix)]
    let _ = rustix::process::kill_process_group(
        rustix::process::Pid::from_child(child),
        rustix::process::Signal::KILL,
    );
    let _ = child.kill();
}

/// Whether the child has ended, without waiting for it. Its pipes may live on in its own children.
#[cfg(unix)]
pub fn has_ended(child: &mut Child) -> bool {
    use rustix::process::{Pid, WaitId, WaitIdOptions, waitid};

    let options = WaitIdOptions::EXITED | WaitIdOptions::NOHANG | WaitIdOptions::NOWAIT;
    matches!(waitid(WaitId::Pid(Pid::from_child(child)), options), Ok(Some(_)))
}

#[cfg(not(unix))]
pub fn has_ended(child: &mut Child) -> bool {
    matches!(child.try_wait(), Ok(Some(_)))
}

pub const MEASURES_MEMORY: bool = cfg!(target_os = "linux");

/// The peak resident bytes of a process plus those of its descendants; 0 without Linux's `/proc`.
pub fn peak_memory(process: u32) -> u64 {
    let status = read_to_string(format!("/proc/{process}/status")).unwrap_or_default();
    let kilobytes = status
        .lines()
        .find_map(|line| line.strip_prefix("VmHWM:")?.split_whitespace().next()?.parse().ok());
    let threads = read_dir(format!("/proc/{process}/task")).into_iter().flatten().flatten();
    let children: String =
        threads.filter_map(|thread| read_to_string(thread.path().join("children")).ok()).collect();
    let children = children.split_whitespace().filter_map(|child| child.parse().ok());
    kilobytes.unwrap_or(0) * 1024 + children.map(peak_memory).sum::<u64>()
}
