//! A protocol session behind a C interface. The comments of the public items go into `outflank.h`.

mod running;

use std::ffi::{CStr, CString, c_char, c_int};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::ptr;
use std::time::Duration;

use running::Running;

/// An engine with its own game, options, table and thread. A process may hold any number of them.
pub struct OutflankSession(Running);

/// How a call went.
#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum OutflankStatus {
    /// It did what was asked.
    Ok = 0,
    /// No reply came in time.
    Timeout = 1,
    /// The session has obeyed `quit`.
    Ended = 2,
    /// A pointer is null, or a text is not UTF-8. The call did nothing.
    InvalidArgument = 3,
    /// A fault in Outflank has ended the session. Close it; other sessions are not affected.
    Failed = 4,
}

/// The version, such as "1.2.3". Do not free it.
#[allow(unsafe_code)]
#[unsafe(no_mangle)]
pub extern "C" fn outflank_version() -> *const c_char {
    concat!(env!("CARGO_PKG_VERSION"), "\0").as_ptr().cast()
}

/// Starts a session, whose first line picks the protocol. Gives NULL if there is no memory or
/// thread for it.
#[allow(unsafe_code)]
#[unsafe(no_mangle)]
pub extern "C" fn outflank_open() -> *mut OutflankSession {
    let running = guarded(None, Running::start);
    running.map_or(ptr::null_mut(), |running| Box::into_raw(Box::new(OutflankSession(running))))
}

/// Gives the session a line, or several, and returns at once. The last needs no line ending.
/// What concerns a running search, such as `stop`, is done during that search.
///
/// # Safety
/// `session` is null or open. `lines` is null or ends with a zero byte; it is copied. Any threads
/// may send and receive at the same time.
#[allow(unsafe_code)]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn outflank_send(
    session: *mut OutflankSession,
    lines: *const c_char,
) -> OutflankStatus {
    // SAFETY: the caller vouches for a pointer that is not null.
    let (session, lines) =
        unsafe { (session.as_ref(), (!lines.is_null()).then(|| CStr::from_ptr(lines))) };
    let (Some(session), Some(Ok(lines))) = (session, lines.map(CStr::to_str)) else {
        return OutflankStatus::InvalidArgument;
    };
    guarded(OutflankStatus::Failed, || session.0.send(lines))
}

/// Takes the oldest reply, and waits up to `timeout_ms` for one: 0 does not wait, and a negative
/// time has no limit. A session that has ended says so only when all its replies are taken.
///
/// With OUTFLANK_STATUS_OK, `*line` is one line of UTF-8 without its ending, for
/// `outflank_free_line`. Otherwise it is NULL.
///
/// # Safety
/// `session` is null or open. `line` is null or can be written.
#[allow(unsafe_code)]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn outflank_receive(
    session: *mut OutflankSession,
    timeout_ms: c_int,
    line: *mut *mut c_char,
) -> OutflankStatus {
    if line.is_null() {
        return OutflankStatus::InvalidArgument;
    }
    let timeout = u64::try_from(timeout_ms).ok().map(Duration::from_millis);
    // SAFETY: the caller vouches for a pointer that is not null.
    let reply = match unsafe { session.as_ref() } {
        Some(session) => guarded(Err(OutflankStatus::Failed), || session.0.receive(timeout)),
        None => Err(OutflankStatus::InvalidArgument),
    };
    let status = reply.as_ref().err().copied().unwrap_or(OutflankStatus::Ok);
    // SAFETY: likewise.
    unsafe { line.write(reply.map_or(ptr::null_mut(), CString::into_raw)) };
    status
}

/// Frees a reply, which may outlive its session.
///
/// # Safety
/// `line` is null, or is from `outflank_receive`, has kept its length and is not yet freed.
#[allow(unsafe_code)]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn outflank_free_line(line: *mut c_char) {
    if !line.is_null() {
        // SAFETY: it is from `CString::into_raw`.
        drop(unsafe { CString::from_raw(line) });
    }
}

/// Stops any search, drops the lines and replies that wait, and frees the session.
///
/// # Safety
/// `session` is null or open, and no other call on it is under way or will follow. To wake a
/// thread that waits in `outflank_receive`, send `quit` first.
#[allow(unsafe_code)]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn outflank_close(session: *mut OutflankSession) {
    if !session.is_null() {
        // SAFETY: it is from `Box::into_raw`, and nobody else uses it.
        guarded((), || drop(unsafe { Box::from_raw(session) }));
    }
}

/// A panic that reached the boundary would abort the caller's process.
fn guarded<T>(on_panic: T, work: impl FnOnce() -> T) -> T {
    catch_unwind(AssertUnwindSafe(work)).unwrap_or(on_panic)
}
