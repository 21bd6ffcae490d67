//! Weight files: a header, the weights, and a checksum. The format is in `docs/training.md`.

use std::path::Path;

use anyhow::{Context, Result, ensure};

use super::features;
use super::network::layout::{VECTORS, VECTORS_WITHOUT_CONTEXT};
use super::weights::Weights;
use crate::binary::{Format, sealed, take_rule};
use crate::game::Rule;
use crate::simd::LANES;
use crate::text;

pub const FORMAT: Format =
    Format { magic: *b"5FWEIGHT", name: "weight file", newest: TABLES_AND_NETWORK };
/// The versions of the format.
const TABLES: u8 = 1;
const NETWORK_WITHOUT_CONTEXT: u8 = 2;
const TABLES_AND_NETWORK: u8 = 3;
const MAX_FILE_BYTES: u64 = 1 << 20;

/// How many of the network's vectors a side has in a file.
fn vectors_in(version: u8) -> usize {
    match version {
        TABLES => 0,
        NETWORK_WITHOUT_CONTEXT => VECTORS_WITHOUT_CONTEXT,
        _ => VECTORS,
    }
}

impl Weights {
    pub fn embedded(rule: Rule) -> Weights {
        let bytes: &[u8] = match rule {
            Rule::Freestyle => include_bytes!("../../weights/freestyle.weights"),
            Rule::Standard => include_bytes!("../../weights/standard.weights"),
            Rule::Renju => include_bytes!("../../weights/renju.weights"),
            Rule::Caro => include_bytes!("../../weights/caro.weights"),
            Rule::CaroOverline => include_bytes!("../../weights/caro-overline.weights"),
        };
        Weights::from_bytes(bytes).expect("the embedded weights are tested")
    }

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

    /// The oldest that will do, so that weights keep the checksum by which other files know them.
    fn version(&self) -> u8 {
        let Some(sides) = self.network() else { return TABLES };
        let mut newer = sides.iter().flat_map(|side| &side[VECTORS_WITHOUT_CONTEXT..]).flatten();
        if newer.all(|&weight| weight == 0) { NETWORK_WITHOUT_CONTEXT } else { TABLES_AND_NETWORK }
    }

    fn body(&self) -> Vec<u8> {
        let version = self.version();
        let sides = self.network().unwrap_or_default().iter();
        let network = sides.flat_map(|side| &side[..vectors_in(version)]).flatten();
        let weights = self.sides().as_flattened().iter().chain(network);
        let header = FORMAT.header(version).into_iter().chain([self.rule().number()]);
        header.chain(weights.flat_map(|weight| weight.to_le_bytes())).collect()
    }

    pub fn from_bytes(bytes: &[u8]) -> Result<Weights> {
        let (version, mut weights) = FORMAT.open_sealed(bytes)?;
        let rule = take_rule(&mut weights)?;
        let (sides, vectors) = (Weights::side_count(rule), vectors_in(version));
        ensure!(
            weights.len() == sides * (features::COUNT + vectors * LANES) * size_of::<i16>(),
            "it has the wrong number of weights"
        );
        let weight = |index: usize| i16::from_le_bytes(weights.as_chunks().0[index]);
        let tables =
            Weights::from_fn(rule, |side, feature| weight(side * features::COUNT + feature));
        if version == TABLES {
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

    #[test]
    fn every_embedded_file_is_for_its_rule_and_round_trips() {
        for rule in Rule::ALL {
            let weights = Weights::embedded(rule);
            assert_eq!(weights.rule(), rule);
            assert!(Weights::from_bytes(&weights.to_bytes()).unwrap() == weights);
        }
    }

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
        assert!(weights.version() == 3 && weights.to_bytes() == bytes);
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
