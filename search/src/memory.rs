//! Making large tables cheap to reach. A search spends a fifth of its time waiting for them otherwise.
#![allow(unsafe_code, reason = "docs/performance.md has the gain")]

use std::collections::TryReserveError;
use std::ops::{Deref, DerefMut};

const HUGE_PAGE: usize = 2 << 20;

/// `vec![value; len]`, with an error where that would abort.
pub fn filled<T: Clone>(value: T, len: usize) -> Result<Vec<T>, TryReserveError> {
    let mut items = Vec::new();
    items.try_reserve_exact(len)?;
    items.resize(len, value);
    Ok(items)
}

/// A slice that lies on huge pages where the system gives them, so that few addresses need translating.
pub struct HugeSlice<T> {
    items: Vec<T>,
    /// The items before this only pad to a page boundary.
    first: usize,
}

impl<T: Default> HugeSlice<T> {
    pub fn new(len: usize) -> Result<HugeSlice<T>, TryReserveError> {
        // No allocation may be larger, so the cap is still refused.
        let bytes = len.saturating_mul(size_of::<T>()).min(isize::MAX as usize);
        let pages = if bytes > HUGE_PAGE / 2 { bytes.next_multiple_of(HUGE_PAGE) } else { 0 };
        let mut items: Vec<T> = Vec::new();
        items.try_reserve_exact(if pages > 0 { (pages + HUGE_PAGE) / size_of::<T>() + 1 } else { len })?;
        let padding = if pages > 0 { items.as_ptr().addr().wrapping_neg() % HUGE_PAGE } else { 0 };
        #[cfg(target_os = "linux")]
        if pages > 0 {
            // SAFETY: the range is page-aligned and within the capacity, which has a page to spare.
            // The advice changes no contents, and does no harm if it is refused.
            unsafe {
                libc::madvise(
                    items.as_mut_ptr().wrapping_byte_add(padding).cast(),
                    pages,
                    libc::MADV_HUGEPAGE,
                )
            };
        }
        let first = padding / size_of::<T>();
        items.resize_with(first + len, T::default);
        Ok(HugeSlice { items, first })
    }
}

impl<T> Deref for HugeSlice<T> {
    type Target = [T];

    #[inline(always)]
    fn deref(&self) -> &[T] {
        &self.items[self.first..]
    }
}

impl<T> DerefMut for HugeSlice<T> {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut [T] {
        &mut self.items[self.first..]
    }
}

/// Starts loading `item` into the cache.
#[inline(always)]
pub fn prefetch<T>(item: &T) {
    #[cfg(target_arch = "x86_64")]
    // SAFETY: a prefetch is only a hint, and every x86-64 processor has it.
    unsafe {
        std::arch::x86_64::_mm_prefetch(std::ptr::from_ref(item).cast(), std::arch::x86_64::_MM_HINT_T0);
    }
    #[cfg(not(target_arch = "x86_64"))]
    let _ = item;
}
