//! Ctrl-C and the other signals by which a run would end without a word.

use std::io;
use std::sync::atomic::{AtomicBool, Ordering::SeqCst};
use std::sync::{Arc, LazyLock};
use std::thread;
use std::time::Duration;

use signal_hook::consts::{SIGINT, SIGTERM};

use crate::Control;

/// What a shell reports for a program that Ctrl-C ended.
pub(crate) const INTERRUPTED_STATUS: u8 = 130;
const POLL: Duration = Duration::from_millis(20);

static REQUESTED: LazyLock<Arc<AtomicBool>> = LazyLock::new(Arc::default);

/// From now on Ctrl-C and SIGTERM only set [`is_requested`], so that the command can give what it
/// has. A hangup is left alone, so that `nohup` keeps a run going.
pub(crate) fn catch() -> io::Result<()> {
    [SIGINT, SIGTERM].into_iter().try_for_each(note)
}

/// Like [`catch`], with a handle that those signals stop, for the library's long runs.
pub(crate) fn control() -> io::Result<Control> {
    catch()?;
    let control = Control::new();
    let stopper = control.clone();
    when_requested(move || stopper.stop())?;
    Ok(control)
}

pub(crate) fn is_requested() -> bool {
    REQUESTED.load(SeqCst)
}

/// For a command that waits for a person and cannot poll: Ctrl-C, SIGTERM or a hangup has another
/// thread call `farewell`, and then ends the program.
pub(crate) fn exit_after(farewell: impl FnOnce() + Send + 'static) -> io::Result<()> {
    catch()?;
    #[cfg(unix)]
    note(signal_hook::consts::SIGHUP)?;
    when_requested(|| {
        farewell();
        std::process::exit(INTERRUPTED_STATUS.into())
    })
}

fn when_requested(act: impl FnOnce() + Send + 'static) -> io::Result<()> {
    let watch = || {
        while !is_requested() {
            thread::sleep(POLL);
        }
        act();
    };
    thread::Builder::new().spawn(watch).map(drop)
}

/// Makes a write past `ulimit -f` fail like one to a full disk, where it would kill the program
/// before that can tidy up and say what was lost.
pub(crate) fn survive_file_size_limit() -> io::Result<()> {
    #[cfg(unix)]
    signal_hook::flag::register(signal_hook::consts::SIGXFSZ, Arc::default())?;
    Ok(())
}

fn note(signal: i32) -> io::Result<()> {
    signal_hook::flag::register(signal, Arc::clone(&REQUESTED)).map(drop)
}
