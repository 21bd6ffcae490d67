//! Weight files: a header, the weights, and a checksum. The format is in `docs/training.md`.

use std::path::Path;

use anyhow::{Context, Result, ensure};

use super::features::{self, WeightTable};
use super::network::layout::{BY_THREAT, TABLES, TO_VALUE};
use super::weights::Weights;
use crate::io::binary::{Format, sealed, take, take_rule};
use crate::io::text;
use crate::simd::LANES;

const FORMAT: Format = Format { magic: *b"5FWEIGHT", name: "weight file", newest: WITH_SHAPE };
/// The versions of the format: tables alone, networks of two fixed shapes, and one that says its shape.
const TABLES_ALONE: u8 = 1;
const WITHOUT_CONTEXT: u8 = 2;
const WITH_CONTEXT: u8 = 3;
const WITH_SHAPE: u8 = 4;
const MAX_FILE_BYTES: u64 = 64 << 20;

/// How many of the network's vectors a side has in a file of a version with a fixed shape.
pub fn vectors_in(version: u8) -> usize {
    match version {
        TABLES_ALONE => 0,
        WITHOUT_CONTEXT => TO_VALUE.end(),
        _ => BY_THREAT.end(),
    }
}

/// Checks the rows and columns of each of the file's tables against ours, and counts its vectors.
fn read_shape(bytes: &mut &[u8]) -> Result<usize> {
    let [count] = take(bytes)?;
    let ours = TABLES.get(..count.into());
    let ours = ours.with_context(|| {
        format!("its network has {count} tables, and this program's has {}", TABLES.len())
    })?;
    for (number, table) in (1..).zip(ours) {
        let [rows, columns] =
            [take(bytes)?, take(bytes)?].map(|side| u32::from_le_bytes(side) as usize);
        ensure!(
            (rows, columns) == (table.rows, table.columns),
            "table {number} of its network is {rows} by {columns}, and this program's is {} by {}",
            table.rows,
            table.columns
        );
    }
    Ok(ours.last().map_or(0, |table| table.end()))
}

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

    pub fn from_bytes(bytes: &[u8]) -> Result<Weights> {
        let (version, mut weights) = FORMAT.open_sealed(bytes)?;
        let rule = take_rule(&mut weights)?;
        let vectors =
            if version == WITH_SHAPE { read_shape(&mut weights)? } else { vectors_in(version) };
        let sides = Weights::side_count(rule);
        ensure!(
            weights.len() == sides * (features::COUNT + vectors * LANES) * size_of::<i16>(),
            "it has the wrong number of weights"
        );
        let weight = |index: usize| i16::from_le_bytes(weights.as_chunks().0[index]);
        let tables =
            Weights::from_fn(rule, |side, feature| weight(side * features::COUNT + feature));
        if version == TABLES_ALONE {
            return Ok(tables);
        }
        Ok(tables.with_network(|side, vector, lane| {
            let index = sides * features::COUNT + (side * vectors + vector) * LANES + lane;
            if vector < vectors { weight(index) } else { 0 }
        }))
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
