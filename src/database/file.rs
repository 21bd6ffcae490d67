//! The `.db` file of Rapfi and Yixin-Board: a count, and then a key and an entry for each position,
//! each after its length. All of that may be in one LZ4 frame.

use std::io::{self, BufRead, BufReader, Read, Write};

use anyhow::{Context, Result, bail, ensure};
use lz4_flex::frame::{BlockMode, BlockSize, FrameDecoder, FrameEncoder, FrameInfo};

use super::key::{HEAD_BYTES, in_file_order};

pub const LZ4_FRAME: [u8; 4] = [0x04, 0x22, 0x4d, 0x18];
/// The size limit, which applies after decompression.
pub const MAX_BYTES: usize = 1 << 30;
const MAX_RECORDS: u32 = 30_000_000;
/// A key and an entry, each after its two bytes of length.
const MIN_RECORD_BYTES: usize = 2 + HEAD_BYTES + 2;
const MAX_RECORD_BYTES: usize = 2 * (2 + u16::MAX as usize);

/// The records as a file has them, which is also the smallest way to hold them.
#[derive(Clone, Default, PartialEq, Eq)]
pub struct Packed {
    bytes: Vec<u8>,
    /// Where each record begins, in the order of the keys.
    starts: Vec<u32>,
}

#[derive(Debug, thiserror::Error)]
#[error("it needs more than the {} MB that it may take", .0 >> 20)]
pub struct TooLarge(pub usize);

/// Makes the end of input an error, since the LZ4 decoder would take a frame that is cut short for a
/// whole one.
struct FailsAtEnd<R>(R);

impl<R: Read> Read for FailsAtEnd<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        match self.0.read(buffer)? {
            0 if !buffer.is_empty() => Err(io::Error::other("it is cut short")),
            read => Ok(read),
        }
    }
}

fn fill(input: &mut impl Read, buffer: &mut [u8]) -> Result<()> {
    match input.read_exact(buffer) {
        Err(error) if error.kind() == io::ErrorKind::UnexpectedEof => bail!("it is cut short"),
        read => Ok(read?),
    }
}

fn field(bytes: &[u8]) -> (&[u8], &[u8]) {
    bytes[2..].split_at(u16::from_le_bytes([bytes[0], bytes[1]]).into())
}

impl Packed {
    /// The records, and whether they were compressed. They may take `max_bytes` bytes of memory.
    pub fn read(input: impl Read, max_bytes: usize) -> Result<(Packed, bool)> {
        let mut input = BufReader::new(input);
        let is_compressed = input.fill_buf()?.starts_with(&LZ4_FRAME);
        let packed = match is_compressed {
            true => {
                let mut frame = BufReader::new(FrameDecoder::new(FailsAtEnd(&mut input)));
                Packed::read_plain(&mut frame, max_bytes)?
            }
            false => Packed::read_plain(&mut input, max_bytes)?,
        };
        ensure!(input.fill_buf()?.is_empty(), "it is damaged: it goes on after its LZ4 frame");
        Ok((packed, is_compressed))
    }

    fn read_plain(input: &mut impl BufRead, max_bytes: usize) -> Result<Packed> {
        let (mut packed, mut count, max_bytes) =
            (Packed::default(), [0; 4], max_bytes.min(MAX_BYTES));
        fill(input, &mut count).context("it is damaged")?;
        let count = u32::from_le_bytes(count);
        ensure!(
            count <= MAX_RECORDS,
            "it is no database, or is past the limit: it claims {count} records, of {MAX_RECORDS} at most"
        );
        // A vector that doubles could pass the caller's limit while it is copied, so all the room is
        // reserved at once. The pages that stay unused take no memory, and are given back below.
        if max_bytes < MAX_BYTES {
            packed.bytes.try_reserve_exact(max_bytes + MAX_RECORD_BYTES)?;
            packed
                .starts
                .try_reserve_exact((count as usize).min(max_bytes / MIN_RECORD_BYTES + 1))?;
        }
        for number in 1..=count {
            let read = packed.read_record(input);
            read.with_context(|| format!("it is damaged at record {number} of {count}"))?;
            ensure!(packed.memory() <= max_bytes, TooLarge(max_bytes));
        }
        let rest = input.fill_buf().context("it is damaged at its end")?;
        ensure!(rest.is_empty(), "it is damaged: it goes on after its {count} records");

        let Packed { bytes, starts } = &mut packed;
        let key = |&start: &u32| field(&bytes[start as usize..]).0;
        if !starts.is_sorted_by(|a, b| in_file_order(key(a), key(b)).is_lt()) {
            // Of two records with one key the later counts, as in the programs that write them.
            starts.sort_unstable_by(|a, b| in_file_order(key(a), key(b)).then(b.cmp(a)));
            starts.dedup_by(|a, b| key(a) == key(b));
        }
        bytes.shrink_to_fit();
        starts.shrink_to_fit();
        Ok(packed)
    }

    fn read_record(&mut self, input: &mut impl Read) -> Result<()> {
        let start = self.bytes.len();
        let mut take_field = |bytes: &mut Vec<u8>| {
            let mut length = [0; 2];
            fill(input, &mut length)?;
            bytes.extend(length);
            let (from, length) = (bytes.len(), usize::from(u16::from_le_bytes(length)));
            bytes.resize(from + length, 0);
            fill(input, &mut bytes[from..]).map(|()| length)
        };
        match take_field(&mut self.bytes)? {
            0 => self.bytes.truncate(start),
            length if length < HEAD_BYTES || length % 2 == 0 => bail!("no key has {length} bytes"),
            _ => {
                take_field(&mut self.bytes)?;
                self.starts.push(start as u32);
            }
        }
        Ok(())
    }

    /// Keys must come in the order of a file.
    pub fn push(&mut self, key: &[u8], entry: &[u8]) -> Result<()> {
        self.starts.push(self.bytes.len() as u32);
        for field in [key, entry] {
            self.bytes.extend((field.len() as u16).to_le_bytes());
            self.bytes.extend(field);
        }
        ensure!(self.memory() <= MAX_BYTES, TooLarge(MAX_BYTES));
        ensure!(self.starts.len() <= MAX_RECORDS as usize, "it has over {MAX_RECORDS} records");
        Ok(())
    }

    /// This writes the bytes in the order that they lie in, so it is only for records that were pushed.
    pub fn write(&self, output: impl Write, compresses: bool) -> io::Result<()> {
        let write = |output: &mut dyn Write| {
            output.write_all(&(self.starts.len() as u32).to_le_bytes())?;
            output.write_all(&self.bytes)
        };
        let info = FrameInfo::new().block_size(BlockSize::Max64KB).block_mode(BlockMode::Linked);
        let mut frame = FrameEncoder::with_frame_info(info.content_checksum(true), output);
        if !compresses {
            return write(frame.get_mut());
        }
        write(&mut frame)?;
        Ok(frame.try_finish()?)
    }

    pub fn memory(&self) -> usize {
        self.bytes.len() + size_of_val(&self.starts[..])
    }

    fn record(&self, start: u32) -> (&[u8], &[u8]) {
        let (key, rest) = field(&self.bytes[start as usize..]);
        (key, field(rest).0)
    }

    pub fn get(&self, key: &[u8]) -> Option<&[u8]> {
        let found = self.starts.binary_search_by(|&start| in_file_order(self.record(start).0, key));
        Some(self.record(self.starts[found.ok()?]).1)
    }

    /// Each key with its entry, in order.
    pub fn records(&self) -> impl Iterator<Item = (&[u8], &[u8])> {
        self.starts.iter().map(|&start| self.record(start))
    }
}
