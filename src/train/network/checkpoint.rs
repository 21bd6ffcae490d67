//! The optimiser's state on disk, so that a stopped run goes on to the very same weights.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use crate::eval::network::layout::VECTORS;
use crate::eval::vectors_in;
use crate::io::binary::{Format, sealed, take};
use crate::io::draft;
use crate::io::text;
use crate::simd::LANES;
use crate::train::adam::Adam;

const FORMAT: Format = Format { magic: *b"5FCHKPNT", name: "checkpoint", newest: 3 };
const MAX_FILE_BYTES: u64 = 256 << 20;

pub struct Checkpoint {
    path: PathBuf,
    /// A checksum of the games and settings that determine the run.
    run: u32,
}

impl Checkpoint {
    pub fn beside(out: &Path, run: u32) -> Checkpoint {
        let mut path = out.as_os_str().to_owned();
        path.push(".checkpoint");
        Checkpoint { path: path.into(), run }
    }

    pub fn save(&self, adam: &Adam) -> Result<()> {
        let mut bytes = FORMAT.header(FORMAT.newest);
        bytes.extend([VECTORS as u32, self.run, adam.steps].map(u32::to_le_bytes).as_flattened());
        let numbers = adam.parameters.iter().chain(adam.moments.as_flattened());
        bytes.extend(numbers.flat_map(|number| number.to_le_bytes()));
        draft::replace(&self.path, &sealed(bytes))
    }

    /// Leaves `adam` alone if there is no checkpoint.
    pub fn restore(&self, adam: &mut Adam) -> Result<()> {
        if !self.path.exists() {
            return Ok(());
        }
        text::read_bytes(&self.path, MAX_FILE_BYTES)
            .and_then(|bytes| self.parse(&bytes, adam))
            .with_context(|| {
                format!("cannot resume from {}; delete it to start afresh", self.path.display())
            })
    }

    fn parse(&self, bytes: &[u8], adam: &mut Adam) -> Result<()> {
        let (version, mut body) = FORMAT.open_sealed(bytes)?;
        let vectors = match version {
            // Checkpoint versions 1 and 2 hold the vectors of weight file versions 2 and 3.
            1 | 2 => vectors_in(version + 1),
            _ => u32::from_le_bytes(take(&mut body)?) as usize,
        };
        ensure!(vectors <= VECTORS, "it is of a larger network than this program's");
        let (run, steps, numbers) = (take(&mut body)?, take(&mut body)?, body.as_chunks().0);
        ensure!(
            u32::from_le_bytes(run) == self.run
                && numbers.len() * VECTORS == 3 * adam.parameters.len() * vectors,
            "it was started with other games, weights or settings"
        );
        adam.steps = u32::from_le_bytes(steps);
        let (whole, stored) = (VECTORS * LANES, vectors * LANES);
        let parameters = adam.parameters.chunks_mut(whole).flat_map(|side| &mut side[..stored]);
        let moments = adam.moments.chunks_mut(whole).flat_map(|side| &mut side[..stored]);
        let slots = parameters.chain(moments.flatten());
        slots.zip(numbers).for_each(|(slot, &number)| *slot = f32::from_le_bytes(number));
        Ok(())
    }

    pub fn remove(&self) -> Result<()> {
        std::fs::remove_file(&self.path)
            .with_context(|| format!("cannot remove {}", self.path.display()))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn version_1_fills_the_start_of_each_side() {
        let (whole, stored) = (VECTORS * LANES, vectors_in(2) * LANES);
        let mut bytes = b"5FCHKPNT\x01\x07\0\0\0\x09\0\0\0".to_vec();
        bytes.extend((0..6 * stored).flat_map(|index| (index as f32).to_le_bytes()));
        bytes.extend(crc32fast::hash(&bytes).to_le_bytes());
        let mut adam = Adam::new(vec![0.0; 2 * whole]);
        Checkpoint::beside(Path::new("out"), 7).parse(&bytes, &mut adam).unwrap();
        assert_eq!(adam.steps, 9);
        assert_eq!(adam.parameters[stored - 1..=stored], [stored as f32 - 1.0, 0.0]);
        assert_eq!(adam.parameters[whole], stored as f32);
        assert_eq!(adam.moments[whole], [4 * stored, 4 * stored + 1].map(|index| index as f32));
    }
}
