//! The way into a session that is busy, and the way out for its replies.

use std::cell::RefCell;
use std::fmt;
use std::io::BufRead;
use std::sync::Arc;

use parking_lot::{Condvar, Mutex, MutexGuard, ReentrantMutex};

use super::inbox::Inbox;
use super::selection::Protocol;
use crate::formats::lines::Lines;

type Listener = Box<dyn FnMut(&str, &Remote) + Send>;

/// Gives lines to a [`Session`](super::Session) from another thread, or from within its callback.
///
/// What concerns a running search, such as UCI's `stop`, `ponderhit` and `isready`, is done at once.
/// Other lines wait for the session to get to them. Where there are no threads, as in a browser's
/// worker, the callback is the place to stop a search: UCI calls it every 15 ms there.
///
/// ```
/// use outflank::protocol::Session;
/// use outflank::{Engine, Options};
///
/// let mut session = Session::new(Engine::new(Options::default())?, |line, remote| {
///     if line.starts_with("info depth 10 ") {
///         remote.send("stop");
///     }
/// });
/// session.send("go infinite");
/// # Ok::<(), outflank::EngineError>(())
/// ```
#[derive(Clone)]
pub struct Remote(Arc<Channel>);

struct Channel {
    inbox: Mutex<Inbox>,
    inbox_changed: Condvar,
    /// Reentrant, because the listener may send a line that is answered at once.
    listener: ReentrantMutex<RefCell<Listener>>,
}

impl Remote {
    pub(super) fn new(listener: Listener) -> Self {
        Self(Arc::new(Channel {
            inbox: Mutex::default(),
            inbox_changed: Condvar::new(),
            listener: ReentrantMutex::new(RefCell::new(listener)),
        }))
    }

    /// Gives the session a line, or several, and does not wait for it to be obeyed.
    pub fn send(&self, text: &str) {
        for line in text.strip_suffix('\n').unwrap_or(text).split('\n') {
            self.update(|inbox| inbox.receive(Ok(line.to_owned())));
        }
    }

    /// Sends each line of `input` as it comes, and then [closes](Self::close). A line that is over
    /// 1 MiB or not UTF-8 gets an error reply. Reading pauses while 16 MiB of lines wait.
    pub fn send_all(&self, input: impl BufRead) {
        /// Even a panic must not leave the session waiting for lines.
        struct Closing<'a>(&'a Remote);
        impl Drop for Closing<'_> {
            fn drop(&mut self) {
                self.0.close();
            }
        }
        let _closing = Closing(self);
        for line in Lines::new(input) {
            self.update(|inbox| inbox.receive(line));
            if self.wait_until(|inbox| !inbox.backlog.is_full()).has_ended {
                break;
            }
        }
    }

    /// Ends the input. The lines that wait are still obeyed, and later ones are dropped.
    pub fn close(&self) {
        self.update(Inbox::end);
    }

    /// Ends the input, drops the lines that wait and stops any search, as when the client has gone.
    pub fn abandon(&self) {
        self.update(Inbox::abandon);
    }

    /// What the session speaks; none until it was told, or a line has shown it.
    pub fn protocol(&self) -> Option<Protocol> {
        self.0.inbox.lock().protocol
    }

    /// Changes the inbox, and passes on the replies that come of it.
    pub(super) fn update<T>(&self, change: impl FnOnce(&mut Inbox) -> T) -> T {
        let mut inbox = self.0.inbox.lock();
        let earlier_replies = inbox.replies.len();
        let result = change(&mut inbox);
        let has_news = inbox.replies.len() > earlier_replies;
        drop(inbox);
        self.0.inbox_changed.notify_all();
        if has_news {
            self.deliver();
        }
        result
    }

    pub(super) fn say(&self, text: &str) {
        self.update(|inbox| inbox.replies.extend(text.split('\n').map(str::to_owned)));
    }

    pub(super) fn wait_until(&self, is_ready: fn(&Inbox) -> bool) -> MutexGuard<'_, Inbox> {
        let mut inbox = self.0.inbox.lock();
        self.0.inbox_changed.wait_while(&mut inbox, |inbox| !is_ready(inbox));
        inbox
    }

    fn deliver(&self) {
        let listener = self.0.listener.lock();
        // Within the listener, the loop that called it will come to the new replies.
        let Ok(mut listener) = listener.try_borrow_mut() else { return };
        // The inbox is not locked while the listener runs, so a slow client can still interrupt.
        let next_reply = || self.0.inbox.lock().replies.pop_front();
        while let Some(line) = next_reply() {
            log::debug!("< {line}");
            listener(&line, self);
        }
    }
}

impl fmt::Debug for Remote {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Remote").finish_non_exhaustive()
    }
}
