//! `fivefold bench`.

use std::io::{Write, stdout};

use anyhow::Result;

use crate::engine::{Limits, bench, board_bench};
use crate::simd::Backend;

#[derive(clap::Args)]
pub struct Arguments {
    /// Use the portable code even where AVX2 or NEON is available
    #[arg(long)]
    scalar: bool,
    /// Search threads; the signature is only repeatable with one
    #[arg(long, value_name = "N", default_value_t = 1)]
    threads: usize,
    /// Nodes for each position
    #[arg(long, value_name = "N", default_value_t = bench::DEFAULT_NODES)]
    nodes: u64,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
}

impl Arguments {
    pub fn run(self) -> Result<()> {
        let backend = if self.scalar { Backend::Scalar } else { Backend::fastest() };
        let bench = bench::run(backend, self.threads, Limits::nodes(self.nodes));
        let figures = [
            ("signature", serde_json::json!(bench.signature)),
            ("simd", backend.name().into()),
            ("nodes", bench.nodes.into()),
            ("nodes_per_second", bench.nodes_per_second.into()),
            ("make_undo_per_second", board_bench::make_undo_per_second(backend).into()),
        ];
        if self.json {
            writeln!(stdout(), "{}", serde_json::Value::from_iter(figures))?;
        } else {
            for (name, value) in figures {
                writeln!(stdout(), "{name:<22}{}", value.to_string().trim_matches('"'))?;
            }
        }
        Ok(())
    }
}
