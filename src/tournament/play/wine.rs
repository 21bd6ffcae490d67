//! Keeps Wine running while Windows programs play, so that no game pays for its start-up.

use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use super::launch::Launch;
use super::os::Reaper;
use super::wire::{Received, Wire};
use crate::job::interrupt;
use crate::job::progress::note;

/// Wine's first start sets up its whole folder.
const BOOT_LIMIT: Duration = Duration::from_secs(300);
const POLL: Duration = Duration::from_millis(50);
/// Wine's server ends by itself once its last program has. If it does not, another run is using it.
const SHUTDOWN_LIMIT: Duration = Duration::from_secs(8);
/// The server outlives its last program by so many seconds.
const LINGER: &str = "--persistent=1";

/// What a run needs around its engines. When it is dropped, no process that they started is left.
pub struct Host {
    // The fields are dropped in this order.
    _reaper: Reaper,
    _wine: Option<Wine>,
}

impl Host {
    pub fn start<'a>(mut launches: impl Iterator<Item = &'a Launch>) -> Host {
        // Wine starts first, so that its server is not adopted and ended while other runs may use it.
        let wine = launches.find(|launch| launch.uses_wine()).map(Wine::start);
        Host { _reaper: Reaper::start(), _wine: wine }
    }
}

struct Wine {
    /// An idle Windows program, which holds the server open. It ends with the runner, however that ends.
    holder: Option<Wire>,
    is_our_server: bool,
}

impl Wine {
    /// If Wine does not work, the roll call says so for each of its programs.
    fn start(launch: &Launch) -> Wine {
        note("starting Wine");
        let directory = std::env::temp_dir();
        let mut command =
            Launch { args: vec!["cmd".to_owned()], directory, ..launch.clone() }.command();
        // Without this, a first start would offer to download .NET and a browser.
        command.env("WINEDLLOVERRIDES", "mscoree,mshtml,winemenubuilder.exe=d");
        let is_running = server("--kill=0").status().is_ok_and(|status| status.success());
        if !is_running {
            // This fails if Wine has no folder yet. The holder then starts the server.
            let _ = server(LINGER).status();
        }
        let mut holder = Wire::spawn(&mut command, &[], |_| ()).ok();
        if let Some(holder) = &mut holder {
            holder.send("echo ready\n");
            let started = Instant::now();
            while started.elapsed() < BOOT_LIMIT && !interrupt::has_come() {
                match holder.receive(POLL) {
                    Received::Nothing if holder.group.exit().is_none() => {}
                    _ => break,
                }
            }
        }
        Wine { holder, is_our_server: !is_running }
    }
}

impl Drop for Wine {
    fn drop(&mut self) {
        self.holder = None;
        if self.is_our_server
            && let Ok(mut waiter) = Wire::spawn(&mut server("--wait"), &[], |_| ())
        {
            waiter.exit_within(SHUTDOWN_LIMIT);
        }
    }
}

fn server(argument: &str) -> Command {
    let mut command = Command::new("wineserver");
    command.arg(argument).stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::null());
    command
}

/// Whether Wine, and not the program that it runs, wrote this line on stderr.
pub fn is_own_message(line: &str) -> bool {
    line.contains(":err:module:")
}

/// What one of Wine's messages means, in plain words.
pub fn explain(line: &str) -> Option<String> {
    if !is_own_message(line) {
        return None;
    }
    if line.contains("wow64") {
        return Some("it is a 32-bit program, and Wine's 32-bit part is not installed".to_owned());
    }
    let library = line.split_once("Library ")?.1.split_whitespace().next()?;
    Some(format!("it needs {library}, which neither it nor Wine has"))
}
