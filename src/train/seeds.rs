//! Random numbers for seeded jobs.

use rand::prelude::*;

/// The generator of item `number` of a seeded job, whatever order the items are made in.
pub fn rng_for(seed: u64, number: u64) -> StdRng {
    StdRng::from_seed(bytemuck::cast([seed.to_le(), number.to_le(), 0, 0]))
}
