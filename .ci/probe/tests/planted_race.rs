//! A fault on purpose: a race checker that lets it pass is not checking.

#[test]
fn two_threads_write_without_a_lock() {
    static mut SHARED: u64 = 0;
    // Unsound, which is the point.
    let write = || unsafe { (&raw mut SHARED).write_volatile(1) };
    std::thread::scope(|scope| {
        scope.spawn(write);
        write();
    });
}
