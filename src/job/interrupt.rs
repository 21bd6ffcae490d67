//! Ctrl-C, for a job that ends by itself once it is asked to.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

static INTERRUPTED: AtomicBool = AtomicBool::new(false);

/// For Ctrl-C, a request to end, and a hang-up unless the program was started to ignore that, as by `nohup`.
pub fn on_signal(handler: impl FnMut() + Send + 'static) -> Result<(), ctrlc::Error> {
    let was_ignored = ignore_hang_up();
    ctrlc::set_handler(handler)?;
    if was_ignored {
        ignore_hang_up();
    }
    Ok(())
}

/// Returns whether it was ignored already.
#[allow(unsafe_code)]
fn ignore_hang_up() -> bool {
    #[cfg(unix)]
    // SAFETY: ignoring a signal installs no code of ours.
    return unsafe { libc::signal(libc::SIGHUP, libc::SIG_IGN) == libc::SIG_IGN };
    #[cfg(not(unix))]
    false
}

/// If the system grants no thread for the handler, Ctrl-C ends the program as usual.
pub fn watch() {
    if let Err(error) = on_signal(|| INTERRUPTED.store(true, Relaxed)) {
        log::warn!("Ctrl-C cannot be caught: {error}");
    }
}

/// The program's one flag, for code that takes its order to stop from its caller.
pub fn flag() -> &'static AtomicBool {
    &INTERRUPTED
}

pub fn has_come() -> bool {
    INTERRUPTED.load(Relaxed)
}
