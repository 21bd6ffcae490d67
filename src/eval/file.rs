//! Reads a weight file: a header, the weights, and a checksum. The format is in `docs/training.md`.

use anyhow::{Context, Result, ensure};

use super::features;
use super::network::layout::{BY_THREAT, TABLES, TO_VALUE};
use super::weights::Weights;
use crate::io::binary::{Format, take, take_rule};
use crate::simd::LANES;

pub const FORMAT: Format = Format { magic: *b"5FWEIGHT", name: "weight file", newest: WITH_SHAPE };
/// The versions of the format: tables alone, networks of two fixed shapes, and one that says its shape.
pub const TABLES_ALONE: u8 = 1;
pub const WITHOUT_CONTEXT: u8 = 2;
#[cfg(feature = "tools")]
pub const WITH_CONTEXT: u8 = 3;
pub const WITH_SHAPE: u8 = 4;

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
