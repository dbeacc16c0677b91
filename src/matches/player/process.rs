//! An engine's process, which ends with the match however the match ends.

use std::io;
use std::path::{self, Path, PathBuf};
use std::process::{Child, Command, ExitStatus, Stdio};
use std::thread;
use std::time::{Duration, Instant};

const EXIT_POLL: Duration = Duration::from_millis(1);

/// Dropping it kills the engine, and on Unix whatever the engine has started.
pub(super) struct Process {
    pub child: Child,
    _guard: Option<Guard>,
}

impl Process {
    /// Starts `program` with all three of its streams piped.
    pub(super) fn spawn<'a>(
        program: &str,
        arguments: impl Iterator<Item = &'a String>,
        folder: Option<&Path>,
    ) -> io::Result<Self> {
        let mut command = Command::new(locate(program, folder)?);
        command.args(arguments).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        if let Some(folder) = folder {
            if !folder.is_dir() {
                return Err(io::Error::other(format!("dir={}: no such folder", folder.display())));
            }
            command.current_dir(folder);
        }
        let guard = Guard::over(&mut command);
        Ok(Self { child: command.spawn()?, _guard: guard })
    }

    /// How the process ended, if it does so within `timeout`.
    pub(super) fn wait_for_exit(&mut self, timeout: Duration) -> Option<ExitStatus> {
        let deadline = Instant::now() + timeout;
        loop {
            match self.child.try_wait() {
                Ok(None) if Instant::now() < deadline => thread::sleep(EXIT_POLL),
                status => return status.ok().flatten(),
            }
        }
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        // Either call fails only if the process is gone already.
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

/// A program is sought in the engine's folder first, and then as a shell would seek it.
fn locate(program: &str, folder: Option<&Path>) -> io::Result<PathBuf> {
    match folder.map(|folder| folder.join(program)) {
        Some(inside) if inside.is_file() => path::absolute(inside),
        Some(_) if program.contains(path::is_separator) => path::absolute(program),
        _ => Ok(program.into()),
    }
}

/// A shell that leads the engine's process group, and kills the group when its stdin closes.
///
/// The system closes that pipe even if the match dies of SIGKILL, when no code of ours can run.
/// A group of its own also keeps a terminal's Ctrl-C from the engine, where it would look like
/// a crash.
struct Guard(Child);

impl Guard {
    #[cfg(unix)]
    fn over(engine: &mut Command) -> Option<Self> {
        use std::os::unix::process::CommandExt;

        let shell = Command::new("/bin/sh")
            .args(["-c", "trap '' HUP INT TERM; read -r line; kill -s KILL 0"])
            .stdin(Stdio::piped())
            .stdout(Stdio::null())
            .stderr(Stdio::null())
            .process_group(0)
            .spawn()
            .ok()?;
        engine.process_group(shell.id().cast_signed());
        Some(Self(shell))
    }

    #[cfg(not(unix))]
    fn over(_: &mut Command) -> Option<Self> {
        None
    }
}

impl Drop for Guard {
    fn drop(&mut self) {
        // Waiting closes the shell's stdin first.
        let _ = self.0.wait();
    }
}
