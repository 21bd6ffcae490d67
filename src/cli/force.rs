//! `--force`, for every command that writes a file.

use std::path::Path;

use anyhow::{Result, anyhow};

use crate::io::output::{AlreadyThere, Output, Replace};

#[derive(clap::Args, Clone, Copy)]
pub struct Force {
    /// Replace the output file if it is there already
    #[arg(long)]
    force: bool,
}

impl Force {
    /// An output that may hold someone's work, and so is replaced only with `--force`.
    pub fn output(
        self,
        path: &Path,
        inputs: impl IntoIterator<Item = impl AsRef<Path>>,
    ) -> Result<Output> {
        Output::new(path, Replace::if_forced(self.force), inputs).map_err(with_advice)
    }

    /// An output for a page. It replaces a file that `is_ours` recognises even without `--force`.
    pub fn page(
        self,
        path: &Path,
        is_ours: fn(&[u8]) -> bool,
        inputs: impl IntoIterator<Item = impl AsRef<Path>>,
    ) -> Result<Output> {
        let replace = if self.force { Replace::Anything } else { Replace::Generated(is_ours) };
        Output::new(path, replace, inputs).map_err(with_advice)
    }
}

fn with_advice(error: anyhow::Error) -> anyhow::Error {
    if error.is::<AlreadyThere>() {
        anyhow!("{error:#}; name another file, or add --force to replace it")
    } else {
        error
    }
}
