/* Two sessions play a whole game over GTP, at levels 6 and 3. docs/c.md says how to compile it. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "outflank.h"

enum { BLACK, WHITE, TEXT_BYTES = 64 };

static void fail(const char *what, const char *command) {
    fprintf(stderr, "%s: %s\n", command, what);
    exit(EXIT_FAILURE);
}

/* A GTP reply is "= TEXT" or "? CAUSE", and then an empty line. */
static void ask(OutflankSession *session, const char *command, char text[TEXT_BYTES]) {
    char *reply, *empty;
    if (outflank_send(session, command) != OUTFLANK_STATUS_OK ||
        outflank_receive(session, -1, &reply) != OUTFLANK_STATUS_OK ||
        outflank_receive(session, -1, &empty) != OUTFLANK_STATUS_OK) {
        fail("no reply", command);
    }
    if (reply[0] != '=') fail(reply, command);
    snprintf(text, TEXT_BYTES, "%s", reply + strlen("= "));
    outflank_free_line(reply);
    outflank_free_line(empty);
}

int main(void) {
    const char *colours[] = {"black", "white"};
    OutflankSession *players[] = {outflank_open(), outflank_open()};
    char command[2 * TEXT_BYTES], move[TEXT_BYTES], text[TEXT_BYTES];

    printf("Outflank %s\n", outflank_version());
    ask(players[BLACK], "outflank-option level 6", text);
    ask(players[WHITE], "outflank-option level 3", text);

    for (int mover = BLACK, passes = 0; passes < 2; mover = !mover) {
        snprintf(command, sizeof command, "genmove %s", colours[mover]);
        ask(players[mover], command, move);
        snprintf(command, sizeof command, "play %s %s", colours[mover], move);
        ask(players[!mover], command, text);
        passes = strcmp(move, "pass") == 0 ? passes + 1 : 0;
        if (passes == 0) printf("%s", move);
    }
    ask(players[BLACK], "final_score", text);
    printf("\n%s\n", text);

    outflank_close(players[BLACK]);
    outflank_close(players[WHITE]);
    return EXIT_SUCCESS;
}
