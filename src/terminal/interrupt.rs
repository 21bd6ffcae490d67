//! Ctrl-C, for a job that ends by itself once it is asked to.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

static INTERRUPTED: AtomicBool = AtomicBool::new(false);

/// If the system grants no thread for the handler, Ctrl-C ends the program as usual.
pub fn watch() {
    if let Err(error) = ctrlc::set_handler(|| INTERRUPTED.store(true, Relaxed)) {
        log::warn!("Ctrl-C cannot be caught: {error}");
    }
}

pub fn has_come() -> bool {
    INTERRUPTED.load(Relaxed)
}
