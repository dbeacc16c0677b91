//! A session on a thread of its own, whose replies wait to be taken.

use std::collections::VecDeque;
use std::ffi::CString;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;
use std::thread::{Builder, JoinHandle};
use std::time::Duration;

use outflank::protocol::{Remote, Session};
use outflank::{Engine, Options};
use parking_lot::{Condvar, Mutex};

use crate::OutflankStatus as Status;

/// What a main thread usually has. A phone gives its other threads far less.
const STACK_BYTES: usize = 8 << 20;

pub(crate) struct Running {
    remote: Remote,
    outbox: Arc<Outbox>,
    thread: Option<JoinHandle<()>>,
}

#[derive(Default)]
struct Outbox {
    replies: Mutex<Replies>,
    changed: Condvar,
}

#[derive(Default)]
struct Replies {
    lines: VecDeque<CString>,
    /// Why no more will come.
    end: Option<Status>,
}

impl Outbox {
    fn update(&self, change: impl FnOnce(&mut Replies)) {
        change(&mut self.replies.lock());
        self.changed.notify_all();
    }
}

impl Running {
    pub(crate) fn start() -> Option<Self> {
        Self::start_with(Session::serve)
    }

    fn start_with(serve: fn(Session)) -> Option<Self> {
        let outbox = Arc::<Outbox>::default();
        let (for_lines, for_end) = (outbox.clone(), outbox.clone());
        let session = Session::new(Engine::new(Options::default()).ok()?, move |line, _| {
            // A loaded game's comment could hold a zero byte.
            let line = CString::new(line.replace('\0', " "));
            for_lines.update(|replies| replies.lines.extend(line));
        });
        let remote = session.remote();
        let work = move || {
            let outcome = catch_unwind(AssertUnwindSafe(|| serve(session)));
            let end = outcome.map_or(Status::Failed, |()| Status::Ended);
            for_end.update(|replies| replies.end = Some(end));
        };
        let thread = Builder::new().name("outflank".into()).stack_size(STACK_BYTES).spawn(work);
        Some(Self { remote, outbox, thread: Some(thread.ok()?) })
    }

    pub(crate) fn send(&self, lines: &str) -> Status {
        let end = self.outbox.replies.lock().end;
        self.remote.send(lines);
        end.unwrap_or(Status::Ok)
    }

    pub(crate) fn receive(&self, timeout: Option<Duration>) -> Result<CString, Status> {
        let Outbox { replies, changed } = &*self.outbox;
        let mut replies = replies.lock();
        let is_silent = |replies: &mut Replies| replies.lines.is_empty() && replies.end.is_none();
        match timeout {
            Some(timeout) => _ = changed.wait_while_for(&mut replies, is_silent, timeout),
            None => changed.wait_while(&mut replies, is_silent),
        }
        replies.lines.pop_front().ok_or(replies.end.unwrap_or(Status::Timeout))
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        self.remote.abandon();
        self.thread.take().map(JoinHandle::join);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_panic_ends_only_its_own_session_and_keeps_the_replies() {
        let faulty = Running::start_with(|mut session| {
            session.send("isready");
            panic!("a planted fault");
        });
        let (faulty, sound) = (faulty.unwrap(), Running::start().unwrap());
        assert_eq!(faulty.receive(None).as_deref(), Ok(c"readyok"));
        assert_eq!(faulty.receive(None), Err(Status::Failed));
        assert_eq!([&faulty, &sound].map(|it| it.send("isready")), [Status::Failed, Status::Ok]);
        assert_eq!(sound.receive(None).as_deref(), Ok(c"readyok"));
    }
}
