//! What differs between systems: keeping hold of an engine's processes, and measuring them.
//!
//! A `ProcessGroup` is an engine's process and all that it starts. Ctrl-C does not reach it, and dropping
//! it ends them all.

#[cfg(unix)]
#[allow(unsafe_code)]
mod procfs;
#[cfg(unix)]
mod unix;
#[cfg(windows)]
#[allow(unsafe_code)]
mod windows;

#[cfg(unix)]
pub use unix::{OutputPipe, ProcessGroup, Reaper, allowed_processors, was_told_to_end};
#[cfg(windows)]
pub use windows::{OutputPipe, ProcessGroup, Reaper, allowed_processors, was_told_to_end};

/// Whether memory and processor time are measured here, and an engine can be held to some processors.
pub const MEASURES: bool = cfg!(any(target_os = "linux", windows));
