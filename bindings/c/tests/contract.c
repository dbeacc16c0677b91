/* What the header promises, tried from C. */
#undef NDEBUG
#include <assert.h>
#include <pthread.h>
#include <string.h>

#include "outflank.h"

/* Only a hang takes this long, however busy the machine is. */
enum { TIMEOUT_MS = 60000, SESSIONS = 4 };

static void say(OutflankSession *session, const char *lines) {
    assert(outflank_send(session, lines) == OUTFLANK_STATUS_OK);
}

static void read_through(OutflankSession *session, const char *start) {
    for (int found = 0; !found;) {
        char *line;
        assert(outflank_receive(session, TIMEOUT_MS, &line) == OUTFLANK_STATUS_OK);
        found = strncmp(line, start, strlen(start)) == 0;
        outflank_free_line(line);
    }
}

static void bad_arguments_change_nothing(void) {
    OutflankSession *session = outflank_open();
    char other, *line = &other;
    assert(outflank_send(NULL, "isready") == OUTFLANK_STATUS_INVALID_ARGUMENT);
    assert(outflank_send(session, NULL) == OUTFLANK_STATUS_INVALID_ARGUMENT);
    assert(outflank_send(session, "isready\n\xff") == OUTFLANK_STATUS_INVALID_ARGUMENT);
    assert(outflank_receive(session, 0, NULL) == OUTFLANK_STATUS_INVALID_ARGUMENT);
    assert(outflank_receive(NULL, 0, &line) == OUTFLANK_STATUS_INVALID_ARGUMENT && !line);
    assert(outflank_receive(session, 0, &line) == OUTFLANK_STATUS_TIMEOUT && !line);
    assert(outflank_receive(session, 50, &line) == OUTFLANK_STATUS_TIMEOUT && !line);
    outflank_free_line(NULL);
    outflank_close(NULL);
    say(session, "position startpos moves a1\r\nisready\r\n");
    read_through(session, "info string error: ");
    read_through(session, "readyok");
    outflank_close(session);
}

static void *stop_and_close_during_a_search(void *unused) {
    OutflankSession *session = outflank_open();
    say(session, "setoption name Threads value 2\ngo solve");
    read_through(session, "info depth 9 ");
    say(session, "isready");
    read_through(session, "readyok");
    say(session, "stop");
    read_through(session, "bestmove ");
    say(session, "go solve");
    read_through(session, "info depth 9 ");
    outflank_close(session);
    return unused;
}

static void sessions_work_side_by_side(void) {
    pthread_t threads[SESSIONS];
    for (int i = 0; i < SESSIONS; i++) {
        assert(pthread_create(&threads[i], NULL, stop_and_close_during_a_search, NULL) == 0);
    }
    for (int i = 0; i < SESSIONS; i++) assert(pthread_join(threads[i], NULL) == 0);
}

static void *read_to_the_end(void *session) {
    char *line;
    read_through(session, "bestmove ");
    assert(outflank_receive(session, -1, &line) == OUTFLANK_STATUS_ENDED && !line);
    return NULL;
}

static void quit_wakes_a_reader_after_the_last_reply(void) {
    OutflankSession *session = outflank_open();
    pthread_t reader;
    assert(pthread_create(&reader, NULL, read_to_the_end, session) == 0);
    say(session, "go infinite");
    say(session, "quit");
    assert(pthread_join(reader, NULL) == 0);
    assert(outflank_send(session, "isready") == OUTFLANK_STATUS_ENDED);
    outflank_close(session);
}

int main(void) {
    bad_arguments_change_nothing();
    sessions_work_side_by_side();
    quit_wakes_a_reader_after_the_last_reply();
    return 0;
}
