//! What our binary files share: eight bytes that name the format, a version, and CRC-32 checksums.

use anyhow::{Context, Result, ensure};

use crate::game::Rule;

pub struct Format {
    pub magic: [u8; 8],
    pub name: &'static str,
    /// Every version from 1 to this one can be read.
    pub newest: u8,
}

impl Format {
    #[cfg(feature = "tools")]
    pub fn header(&self, version: u8) -> Vec<u8> {
        [&self.magic[..], &[version]].concat()
    }

    /// Takes the header off the front of `bytes`, and returns its version.
    pub fn read_header(&self, bytes: &mut &[u8]) -> Result<u8> {
        let Format { magic, name, newest } = self;
        ensure!(take(bytes).ok() == Some(*magic), "it is not a fivefold {name}");
        let [version] = take(bytes)?;
        ensure!(
            (1..=*newest).contains(&version),
            "it has format version {version}, and this program reads up to {newest}"
        );
        Ok(version)
    }

    /// The version of a file that ends with a checksum, and what lies between the two.
    pub fn open_sealed<'a>(&self, file: &'a [u8]) -> Result<(u8, &'a [u8])> {
        let mut rest = file;
        let version = self.read_header(&mut rest)?;
        let (body, checksum) = rest.split_last_chunk().context(CUT_SHORT)?;
        ensure!(
            crc32fast::hash(&file[..file.len() - checksum.len()]).to_le_bytes() == *checksum,
            "it is damaged or cut short: the checksum is wrong"
        );
        Ok((version, body))
    }
}

const CUT_SHORT: &str = "it is cut short";

/// `bytes`, and then their checksum.
#[cfg(feature = "tools")]
pub fn sealed(mut bytes: Vec<u8>) -> Vec<u8> {
    bytes.extend(crc32fast::hash(&bytes).to_le_bytes());
    bytes
}

pub fn take<const N: usize>(bytes: &mut &[u8]) -> Result<[u8; N]> {
    let (taken, rest) = bytes.split_first_chunk().context(CUT_SHORT)?;
    *bytes = rest;
    Ok(*taken)
}

pub fn take_rule(bytes: &mut &[u8]) -> Result<Rule> {
    let [number] = take(bytes)?;
    Rule::from_number(number).with_context(|| format!("it is for an unknown rule, {number}"))
}
