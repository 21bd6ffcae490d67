//! What differs between systems: keeping hold of an engine's processes, and measuring them.
//!
//! A `ProcessGroup` is an engine's process and all that it starts. Ctrl-C does not reach it, and dropping
//! it ends them all.

#[cfg(unix)]
mod unix;
#[cfg(windows)]
#[allow(unsafe_code)]
mod windows;

#[cfg(unix)]
pub use unix::{Orphanage, ProcessGroup, was_told_to_end};
#[cfg(windows)]
pub use windows::{Orphanage, ProcessGroup, was_told_to_end};

pub const MEASURES_MEMORY: bool = cfg!(any(target_os = "linux", windows));
