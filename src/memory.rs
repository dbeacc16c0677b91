//! Large zeroed blocks of memory, on huge pages where the system offers them.
//!
//! Searches read these blocks at random, and with ordinary pages most reads would also miss the
//! CPU's cache of page addresses. The system zeroes each page when it is first touched, so a block
//! of any size is ready at once.
#![allow(unsafe_code)]

use std::io;
use std::marker::PhantomData;
use std::ops::{Deref, DerefMut};

use bytemuck::Zeroable;
use memmap2::MmapMut;

const SMALLEST_PAGE: usize = 4096;

/// A slice of `T` that starts as zeros.
pub(crate) struct Block<T> {
    pages: MmapMut,
    len: usize,
    items: PhantomData<T>,
}

impl<T: Zeroable> Block<T> {
    pub(crate) fn zeroed(len: usize) -> io::Result<Self> {
        const { assert!(align_of::<T>() <= SMALLEST_PAGE && !std::mem::needs_drop::<T>()) };
        let bytes = len.checked_mul(size_of::<T>()).ok_or(io::ErrorKind::OutOfMemory)?;
        let pages = MmapMut::map_anon(bytes)?;
        #[cfg(target_os = "linux")]
        if let Err(error) = pages.advise(memmap2::Advice::HugePage) {
            log::debug!("no huge pages: {error}");
        }
        Ok(Self { pages, len, items: PhantomData })
    }
}

impl<T> Deref for Block<T> {
    type Target = [T];

    #[inline(always)]
    fn deref(&self) -> &[T] {
        // SAFETY: the mapping is writable, page-aligned and holds `len` items, which began as the
        // zeros that `Zeroable` allows. It lives as long as `self`, and no other view of it is kept.
        unsafe { std::slice::from_raw_parts(self.pages.as_ptr().cast(), self.len) }
    }
}

impl<T> DerefMut for Block<T> {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut [T] {
        // SAFETY: as for `deref`, and `&mut self` rules out any other reference.
        unsafe { std::slice::from_raw_parts_mut(self.pages.as_mut_ptr().cast(), self.len) }
    }
}

/// The memory of this machine, or of this process's container, in bytes; none if it is unknown.
pub(crate) fn installed_bytes() -> Option<u64> {
    let mut system = sysinfo::System::new().ok()?;
    system.refresh_memory();
    let container = system.cgroup_limits().map_or(u64::MAX, |limits| limits.total_memory);
    Some(system.total_memory().min(container)).filter(|&bytes| bytes > 0)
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
    }
}
