//! The allocator, and what it does when the system has no more to give.

use std::alloc::{GlobalAlloc, Layout, System};
use std::io::{self, Write};
use std::sync::Once;
use std::sync::atomic::{AtomicBool, Ordering};

use mimalloc::MiMalloc;
use nqueens::Machine;

use crate::exit::Status;

/// mimalloc, or the system's allocator where addresses are limited. A failure ends the program with an error, where Rust
/// would abort and leave a core dump.
pub struct Allocator;

/// Set before the first allocation, or never.
static ARE_ADDRESSES_LIMITED: AtomicBool = AtomicBool::new(false);

#[inline]
fn chosen() -> &'static dyn GlobalAlloc {
    if ARE_ADDRESSES_LIMITED.load(Ordering::Relaxed) { &System } else { &MiMalloc }
}

// SAFETY: every call is passed on as it is, always to the same allocator, and so is every block.
unsafe impl GlobalAlloc for Allocator {
    #[inline]
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        // SAFETY: the caller keeps the same contract.
        or_exit(unsafe { chosen().alloc(layout) })
    }

    #[inline]
    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        // SAFETY: as above.
        or_exit(unsafe { chosen().alloc_zeroed(layout) })
    }

    #[inline]
    unsafe fn realloc(&self, block: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        // SAFETY: as above.
        or_exit(unsafe { chosen().realloc(block, layout, size) })
    }

    #[inline]
    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        // SAFETY: as above.
        unsafe { chosen().dealloc(block, layout) }
    }
}

#[inline]
fn or_exit(block: *mut u8) -> *mut u8 {
    if block.is_null() { out_of_memory() } else { block }
}

/// Allocates nothing. A journal survives this as it does a kill.
#[cold]
fn out_of_memory() -> ! {
    static REPORTED: Once = Once::new();
    REPORTED.call_once(|| {
        let _ = io::stderr().write_all(b"error: out of memory: raise the limit, or use fewer threads\n");
    });
    signal_hook::low_level::exit(Status::Failed as i32)
}

/// Gives up huge pages if a thread's share of the budget is small. They save the joins up to 7% of their time, but
/// hold several megabytes a thread that no list uses.
pub fn heed_budget(budget: u64, threads: Option<usize>) {
    const MIN_FOR_HUGE_PAGES: u64 = 32 << 20;
    let threads = threads.unwrap_or_else(Machine::threads);
    if budget < MIN_FOR_HUGE_PAGES * threads as u64 {
        // SAFETY: the call takes plain numbers.
        #[cfg(target_os = "linux")]
        unsafe {
            libc::prctl(libc::PR_SET_THP_DISABLE, 1_usize, 0_usize, 0_usize, 0_usize)
        };
    }
}

/// The first allocation comes before `main`, so the loader calls this.
#[cfg(target_os = "linux")]
#[used]
// SAFETY: the section holds functions of this type, and this one needs nothing that starts later.
#[unsafe(link_section = ".init_array.00039")]
static AT_LOAD: extern "C" fn() = heed_address_limit;

/// Under `ulimit -v` or `-d`, keeps the addresses in use close to the bytes in use, which are what a budget counts.
/// mimalloc maps up to 4 MiB for each size of block on each thread, and glibc, unless told, 64 MiB for each thread.
#[cfg(target_os = "linux")]
extern "C" fn heed_address_limit() {
    let is_limited = |resource| {
        let mut limit = libc::rlimit { rlim_cur: libc::RLIM_INFINITY, rlim_max: libc::RLIM_INFINITY };
        // SAFETY: the pointer is to a value of the type that the call fills.
        unsafe { libc::getrlimit(resource, &raw mut limit) };
        limit.rlim_cur != libc::RLIM_INFINITY
    };
    if is_limited(libc::RLIMIT_AS) || is_limited(libc::RLIMIT_DATA) {
        ARE_ADDRESSES_LIMITED.store(true, Ordering::Relaxed);
        // SAFETY: the call takes plain numbers, and no other thread has begun.
        #[cfg(target_env = "gnu")]
        unsafe {
            libc::mallopt(libc::M_ARENA_MAX, 1)
        };
    }
}
