//! A fault on purpose: a race checker that lets it pass is not checking.

use std::sync::atomic::AtomicU32;
use std::sync::atomic::Ordering::Relaxed;

/// The threads take turns by a relaxed counter, which orders nothing for the checker. It would miss
/// two writes at the same instant, and one that follows the end of the other thread.
#[test]
fn two_threads_write_without_a_lock() {
    static mut SHARED: u64 = 0;
    let writes = AtomicU32::new(0);
    let wait_for = |count| {
        while writes.load(Relaxed) < count {
            std::thread::yield_now();
        }
    };
    let write_in_turn = |turn| {
        wait_for(turn);
        // Unsound, which is the point.
        unsafe { (&raw mut SHARED).write_volatile(1) };
        writes.fetch_add(1, Relaxed);
        wait_for(2);
    };
    std::thread::scope(|scope| {
        scope.spawn(|| write_in_turn(0));
        write_in_turn(1);
    });
}
