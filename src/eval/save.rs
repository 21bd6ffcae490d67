//! Weight files on disk, and how one is written.

use std::path::Path;

use anyhow::{Context, Result};

use super::features::WeightTable;
use super::file::{FORMAT, TABLES_ALONE, WITH_CONTEXT, WITH_SHAPE, WITHOUT_CONTEXT, vectors_in};
use super::network::layout::TABLES;
use super::weights::Weights;
use crate::io::binary::sealed;
use crate::io::text;
use crate::simd::LANES;

const MAX_FILE_BYTES: u64 = 64 << 20;

impl Weights {
    pub fn load(path: &Path) -> Result<Weights> {
        let read = || Weights::from_bytes(&text::read_bytes(path, MAX_FILE_BYTES)?);
        read().with_context(|| format!("cannot use the weights {}", path.display()))
    }

    pub fn to_bytes(&self) -> Vec<u8> {
        sealed(self.body())
    }

    pub fn checksum(&self) -> u32 {
        crc32fast::hash(&self.body())
    }

    /// The oldest version of the format that can hold these weights, and the tables that it stores.
    /// Self-play files name their weights by checksum, so saving old weights must not change their
    /// bytes.
    fn version(&self) -> (u8, &'static [WeightTable]) {
        let Some(sides) = self.network() else { return (TABLES_ALONE, &[]) };
        let is_used = |table: &WeightTable| {
            sides
                .iter()
                .any(|side| side[table.vectors()].iter().any(|vector| *vector != [0; LANES]))
        };
        let end = TABLES.into_iter().rfind(is_used).map_or(0, WeightTable::end);
        let fixed =
            [WITHOUT_CONTEXT, WITH_CONTEXT].into_iter().find(|&version| end <= vectors_in(version));
        let end = fixed.map_or(end, vectors_in);
        (fixed.unwrap_or(WITH_SHAPE), &TABLES[..TABLES.partition_point(|table| table.end() <= end)])
    }

    fn body(&self) -> Vec<u8> {
        let (version, tables) = self.version();
        let mut bytes = FORMAT.header(version);
        bytes.push(self.rule().number());
        if version == WITH_SHAPE {
            bytes.push(tables.len() as u8);
            let sides = tables.iter().flat_map(|table| [table.rows, table.columns]);
            bytes.extend(sides.flat_map(|side| (side as u32).to_le_bytes()));
        }
        let vectors = tables.last().map_or(0, |table| table.end());
        let network =
            self.network().unwrap_or_default().iter().flat_map(|side| &side[..vectors]).flatten();
        let weights = self.sides().as_flattened().iter().chain(network);
        bytes.extend(weights.flat_map(|weight| weight.to_le_bytes()));
        bytes
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::game::Rule;

    #[test]
    fn a_file_of_version_1_is_tables_alone_and_is_written_back_unchanged() {
        let bytes = include_bytes!("../../tests/samples/weights/version-1.weights");
        let weights = Weights::from_bytes(bytes).unwrap();
        assert!(weights.network().is_none() && weights.to_bytes() == bytes);
    }

    #[test]
    fn a_file_of_version_2_is_a_network_without_context_and_is_written_back_unchanged() {
        let bytes = include_bytes!("../../tests/samples/weights/version-2.weights");
        let weights = Weights::from_bytes(bytes).unwrap();
        assert!(weights.network().is_some() && weights.to_bytes() == bytes);
    }

    #[test]
    fn a_file_of_version_3_is_written_back_unchanged() {
        let bytes = include_bytes!("../../tests/samples/weights/version-3.weights");
        let weights = Weights::from_bytes(bytes).unwrap();
        assert!(weights.version().0 == 3 && weights.to_bytes() == bytes);
    }

    #[test]
    fn a_file_of_version_4_says_its_shape_and_another_shape_is_refused() {
        let bytes = include_bytes!("../../tests/samples/weights/version-4.weights");
        let weights = Weights::from_bytes(bytes).unwrap();
        assert!(weights.version().0 == 4 && weights.to_bytes() == bytes);
        for (index, cause) in [(10, "has 17 tables"), (15, "table 1 of its network is 16 by 12")] {
            let mut other = weights.body();
            other[index] += 8;
            let error = Weights::from_bytes(&sealed(other)).err().unwrap().to_string();
            assert!(error.contains(cause), "{error}");
        }
    }

    #[test]
    fn a_wrong_file_is_refused_with_the_cause() {
        let good = Weights::seed(Rule::Renju).to_bytes();
        let changed = |index: usize| {
            let mut bytes = good.clone();
            bytes[index] ^= 4;
            bytes
        };
        for (bytes, cause) in [
            (changed(0), "not a fivefold weight file"),
            (changed(8), "format version 5"),
            (changed(5000), "checksum"),
            (good[..5000].to_vec(), "checksum"),
            (good[..11].to_vec(), "cut short"),
        ] {
            assert!(
                Weights::from_bytes(&bytes).err().unwrap().to_string().contains(cause),
                "{cause}"
            );
        }
    }
}
