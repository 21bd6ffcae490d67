//! Zeroed memory for the transposition table.

pub use system::Memory;

#[cfg(not(target_family = "wasm"))]
mod system {
    /// Fresh pages are zero and cost nothing until touched, so a large table starts at once.
    pub struct Memory(memmap2::MmapMut);

    impl Memory {
        pub fn zeroed(bytes: usize) -> Option<Memory> {
            memmap2::MmapMut::map_anon(bytes).ok().map(Memory)
        }

        pub fn prefer_huge_pages(&self) {
            #[cfg(target_os = "linux")]
            if let Err(error) = self.0.advise(memmap2::Advice::HugePage) {
                log::debug!("no huge pages: {error}");
            }
        }

        /// Writable, and aligned for atomic words.
        #[inline(always)]
        pub fn bytes(&self) -> *const [u8] {
            &raw const *self.0
        }
    }
}

#[cfg(target_family = "wasm")]
mod system {
    use std::sync::atomic::AtomicU64;

    pub struct Memory(Vec<AtomicU64>);

    impl Memory {
        pub fn zeroed(bytes: usize) -> Option<Memory> {
            let (mut words, count) = (Vec::new(), bytes / size_of::<AtomicU64>());
            words.try_reserve_exact(count).ok()?;
            words.resize_with(count, AtomicU64::default);
            Some(Memory(words))
        }

        pub fn prefer_huge_pages(&self) {}

        /// Writable, and aligned for atomic words.
        #[inline(always)]
        pub fn bytes(&self) -> *const [u8] {
            std::ptr::slice_from_raw_parts(self.0.as_ptr().cast(), size_of_val(&self.0[..]))
        }
    }
}
