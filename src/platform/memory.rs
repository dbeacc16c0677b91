//! Large zeroed blocks of memory, on huge pages where the system offers them.
//!
//! Searches read these blocks at random, and with ordinary pages most reads would also miss the
//! CPU's cache of page addresses. The system zeroes each page when it is first touched, so a block
//! of any size is ready at once.
#![allow(unsafe_code)]

use std::io;

use bytemuck::Zeroable;

#[cfg(not(target_family = "wasm"))]
pub(crate) use self::mapped::{Block, limit_in_bytes};
#[cfg(target_family = "wasm")]
pub(crate) use self::on_the_heap::{Block, limit_in_bytes};

/// A mapped block of this size or more starts on a boundary of it.
pub(crate) const HUGE_PAGE: usize = 2 << 20;

#[cfg(not(target_family = "wasm"))]
mod mapped {
    use std::marker::PhantomData;
    use std::ops::{Deref, DerefMut};

    use memmap2::MmapMut;
    use sysinfo::{ProcessRefreshKind, ProcessesToUpdate, System};

    use super::{HUGE_PAGE, Zeroable, io};

    const SMALLEST_PAGE: usize = 4096;

    /// A slice of `T` that starts as zeros.
    pub(crate) struct Block<T> {
        pages: MmapMut,
        /// The bytes before the first item. What lay before a boundary would get small pages.
        skipped: usize,
        len: usize,
        items: PhantomData<T>,
    }

    impl<T: Zeroable> Block<T> {
        pub(crate) fn zeroed(len: usize) -> io::Result<Self> {
            const { assert!(align_of::<T>() <= SMALLEST_PAGE && !std::mem::needs_drop::<T>()) };
            let bytes = len.checked_mul(size_of::<T>()).ok_or(io::ErrorKind::OutOfMemory)?;
            let spare = if bytes >= HUGE_PAGE { HUGE_PAGE } else { 0 };
            let pages = MmapMut::map_anon(bytes.saturating_add(spare))?;
            let skipped = pages.as_ptr().addr().wrapping_neg().checked_rem(spare).unwrap_or(0);
            #[cfg(target_os = "linux")]
            if let Err(error) = pages.advise(memmap2::Advice::HugePage) {
                log::debug!("no huge pages: {error}");
            }
            Ok(Self { pages, skipped, len, items: PhantomData })
        }
    }

    impl<T> Deref for Block<T> {
        type Target = [T];

        #[inline(always)]
        fn deref(&self) -> &[T] {
            let first = self.pages.as_ptr().wrapping_add(self.skipped);
            // SAFETY: from `first` on the mapping is writable, page-aligned and holds `len` items, which
            // began as the zeros that `Zeroable` allows. It lives as long as `self`, and no other view of
            // it is kept.
            unsafe { std::slice::from_raw_parts(first.cast(), self.len) }
        }
    }

    impl<T> DerefMut for Block<T> {
        #[inline(always)]
        fn deref_mut(&mut self) -> &mut [T] {
            let first = self.pages.as_mut_ptr().wrapping_add(self.skipped);
            // SAFETY: as for `deref`, and `&mut self` rules out any other reference.
            unsafe { std::slice::from_raw_parts_mut(first.cast(), self.len) }
        }
    }

    /// The most memory that this process can have: the machine's, or less if its control group or
    /// one above that has a limit. None if it is unknown.
    pub(crate) fn limit_in_bytes() -> Option<u64> {
        let (mut system, own) = (System::new().ok()?, sysinfo::get_current_pid().ok()?);
        system.refresh_memory();
        let nothing = ProcessRefreshKind::nothing().without_tasks();
        system.refresh_processes_specifics(ProcessesToUpdate::Some(&[own]), false, nothing);
        let group = system.process(own).and_then(sysinfo::Process::cgroup_limits);
        let limit = group.map_or(u64::MAX, |limits| limits.total_memory);
        Some(system.total_memory().min(limit)).filter(|&bytes| bytes > 0)
    }
}

#[cfg(target_family = "wasm")]
mod on_the_heap {
    use std::ops::{Deref, DerefMut};

    use super::{Zeroable, io};

    /// A slice of `T` that starts as zeros.
    pub(crate) struct Block<T>(Box<[T]>);

    impl<T: Zeroable> Block<T> {
        pub(crate) fn zeroed(len: usize) -> io::Result<Self> {
            let items = bytemuck::allocation::try_zeroed_slice_box(len);
            items.map(Self).map_err(|()| io::ErrorKind::OutOfMemory.into())
        }
    }

    impl<T> Deref for Block<T> {
        type Target = [T];

        fn deref(&self) -> &[T] {
            &self.0
        }
    }

    impl<T> DerefMut for Block<T> {
        fn deref_mut(&mut self) -> &mut [T] {
            &mut self.0
        }
    }

    /// The heap refuses at once what it cannot give.
    pub(crate) fn limit_in_bytes() -> Option<u64> {
        None
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_block_behaves_as_a_zeroed_vector() {
        let (mut block, mut twin) = (Block::<u32>::zeroed(5000).unwrap(), vec![0; 5000]);
        for index in [0, 1023, 1024, 4999] {
            (block[index], twin[index]) = (7, 7);
        }
        assert_eq!(*block, *twin);
        assert!(Block::<u32>::zeroed(usize::MAX).is_err());
        assert!(Block::<u8>::zeroed(usize::MAX).is_err());
    }

    #[test]
    fn a_large_block_starts_on_a_huge_page_and_is_whole() {
        for len in [HUGE_PAGE, HUGE_PAGE + 12_345, 3 * HUGE_PAGE - 1] {
            let mut block = Block::<u8>::zeroed(len).unwrap();
            block.fill(1);
            assert_eq!((block.as_ptr().addr() % HUGE_PAGE, block.len()), (0, len));
        }
    }
}
