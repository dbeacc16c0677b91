/* Outflank, a Reversi engine. docs/c.md is the guide. MIT or Apache-2.0. */

#ifndef OUTFLANK_H
#define OUTFLANK_H

/* Generated from src/lib.rs by cbindgen. `.ci/run c` says how. */

// How a call went.
typedef enum OutflankStatus {
  // It did what was asked.
  OUTFLANK_STATUS_OK = 0,
  // No reply came in time.
  OUTFLANK_STATUS_TIMEOUT = 1,
  // The session has obeyed `quit`.
  OUTFLANK_STATUS_ENDED = 2,
  // A pointer is null, or a text is not UTF-8. The call did nothing.
  OUTFLANK_STATUS_INVALID_ARGUMENT = 3,
  // A fault in Outflank has ended the session. Close it; other sessions are not affected.
  OUTFLANK_STATUS_FAILED = 4,
} OutflankStatus;

// An engine with its own game, options, table and thread. A process may hold any number of them.
typedef struct OutflankSession OutflankSession;

#ifdef __cplusplus
extern "C" {
#endif // __cplusplus

// The version, such as "1.2.3". Do not free it.
const char *outflank_version(void);

// Starts a session, whose first line picks the protocol. Gives NULL if there is no memory or
// thread for it.
struct OutflankSession *outflank_open(void);

// Gives the session a line, or several, and returns at once. The last needs no line ending.
// What concerns a running search, such as `stop`, is done during that search.
//
// # Safety
// `session` is null or open. `lines` is null or ends with a zero byte; it is copied. Any threads
// may send and receive at the same time.
enum OutflankStatus outflank_send(struct OutflankSession *session, const char *lines);

// Takes the oldest reply, and waits up to `timeout_ms` for one: 0 does not wait, and a negative
// time has no limit. A session that has ended says so only when all its replies are taken.
//
// With OUTFLANK_STATUS_OK, `*line` is one line of UTF-8 without its ending, for
// `outflank_free_line`. Otherwise it is NULL.
//
// # Safety
// `session` is null or open. `line` is null or can be written.
enum OutflankStatus outflank_receive(struct OutflankSession *session, int timeout_ms, char **line);

// Frees a reply, which may outlive its session.
//
// # Safety
// `line` is null, or is from `outflank_receive`, has kept its length and is not yet freed.
void outflank_free_line(char *line);

// Stops any search, drops the lines and replies that wait, and frees the session.
//
// # Safety
// `session` is null or open, and no other call on it is under way or will follow. To wake a
// thread that waits in `outflank_receive`, send `quit` first.
void outflank_close(struct OutflankSession *session);

#ifdef __cplusplus
}  // extern "C"
#endif  // __cplusplus

#endif  /* OUTFLANK_H */
