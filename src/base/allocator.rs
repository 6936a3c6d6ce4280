//! The program's allocator, which can also stop a library that has no limit of its own.

#![expect(unsafe_code, reason = "an allocation that fails aborts the process")]

use std::alloc::{GlobalAlloc, Layout};
use std::cell::Cell;
use std::ops::Range;

use corosensei::stack::DefaultStack;
use corosensei::{ScopedCoroutine, Yielder};
use mimalloc::MiMalloc;

/// Smaller requests are never refused, and so pay for no test but this.
pub const LEAST_CEILING: usize = 1 << 20;

/// mimalloc takes large pages and reuses them. With the system's allocator, a quarter of the time went to page faults.
#[global_allocator]
static ALLOCATOR: Watched = Watched;

struct Watched;

#[derive(Clone, Copy)]
struct Ceiling {
    bytes: usize,
    exit: *const Yielder<(), ()>,
}

thread_local! {
    static CEILING: Cell<Option<Ceiling>> = const { Cell::new(None) };
}

/// Lifts the ceiling, also on a panic.
struct Lift;

impl Drop for Lift {
    fn drop(&mut self) {
        CEILING.set(None);
    }
}

/// Runs `work` on `stack`, and abandons it when it asks for a new block of more than `bytes`. What its frames own is
/// then leaked, so it must hold no lock and start no thread, and its large values should belong to the caller.
pub fn with_ceiling<T>(
    bytes: usize,
    stack: &mut DefaultStack,
    work: impl FnOnce() -> T,
) -> Option<T> {
    let coroutine = ScopedCoroutine::with_stack(stack, |exit: &Yielder<(), ()>, ()| {
        let _lift = Lift;
        CEILING.set(Some(Ceiling { bytes, exit }));
        work()
    });
    coroutine.scope(|mut running| {
        let result = running.resume(()).as_return();
        if result.is_none() {
            // SAFETY: nothing outside refers to the abandoned frames, and their values need no destructor but to free memory.
            unsafe { running.force_reset() };
        }
        result
    })
}

#[cold]
fn leave_if_above_ceiling(bytes: usize) {
    if let Some(ceiling) = CEILING.get().filter(|ceiling| bytes > ceiling.bytes) {
        CEILING.set(None);
        // SAFETY: a ceiling is set only while its coroutine runs, on this thread.
        unsafe { &*ceiling.exit }.suspend(());
    }
}

/// mimalloc gives each of these sizes half a megabyte for each thread, and a huge page is cleared whole. With a quarter
/// as many sizes, a small package takes 8 MB less and a twentieth less time.
fn rounded(bytes: usize) -> usize {
    const MEDIUM_BYTES: Range<usize> = 8 << 10..64 << 10;
    if MEDIUM_BYTES.contains(&bytes) {
        bytes.next_power_of_two()
    } else {
        bytes
    }
}

fn rounded_layout(layout: Layout) -> Layout {
    Layout::from_size_align(rounded(layout.size()), layout.align()).unwrap_or(layout)
}

// SAFETY: each call is passed on with its sizes rounded up in the one way, or never returns.
unsafe impl GlobalAlloc for Watched {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        if layout.size() > LEAST_CEILING {
            leave_if_above_ceiling(layout.size());
        }
        unsafe { MiMalloc.alloc(rounded_layout(layout)) }
    }

    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        unsafe { MiMalloc.alloc_zeroed(rounded_layout(layout)) }
    }

    unsafe fn realloc(&self, block: *mut u8, layout: Layout, bytes: usize) -> *mut u8 {
        unsafe { MiMalloc.realloc(block, rounded_layout(layout), rounded(bytes)) }
    }

    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        unsafe { MiMalloc.dealloc(block, rounded_layout(layout)) }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn work_is_abandoned_only_above_the_ceiling_and_only_inside_it() {
        let capacity = |bytes| std::hint::black_box(Vec::<u8>::with_capacity(bytes)).capacity();
        let under_ceiling = |bytes| {
            with_ceiling(LEAST_CEILING, &mut DefaultStack::default(), || {
                capacity(bytes)
            })
        };
        assert_eq!(under_ceiling(LEAST_CEILING + 1), None);
        assert_eq!(under_ceiling(LEAST_CEILING), Some(LEAST_CEILING));
        assert_eq!(capacity(LEAST_CEILING + 1), LEAST_CEILING + 1);
    }
}
