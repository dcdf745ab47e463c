// Tries every path, which is fast enough in a compiled language because none exceeds 20 squares.
#include <stdio.h>
#include <string.h>

// Two closed squares on every side stand in for bounds checks.
enum { MARGIN = 2, SIDE = 15 + 2 * MARGIN };

static const int JUMPS[8] = {-2 * SIDE - 1, -2 * SIDE + 1, -SIDE - 2,    -SIDE + 2,
                             SIDE - 2,      SIDE + 2,      2 * SIDE - 1, 2 * SIDE + 1};
static char board[SIDE * SIDE];

static int longest(int square) {
    int best = 0;
    board[square] = '#';
    for (int i = 0; i < 8; i++) {
        if (board[square + JUMPS[i]] == 'O') {
            int length = longest(square + JUMPS[i]);
            if (length > best) best = length;
        }
    }
    board[square] = 'O';
    return best + 1;
}

int main(void) {
    char line[64];
    int rows = 0, more = 1;
    while (more) {
        more = fgets(line, sizeof line, stdin) != NULL;
        size_t width = more ? strspn(line, "O#K") : 0;
        if (width > 0) {
            memcpy(board + (MARGIN + rows++) * SIDE + MARGIN, line, width);
        } else if (rows > 0) {
            char *knight = memchr(board, 'K', sizeof board);
            printf("%d\n", longest((int)(knight - board)));
            memset(board, 0, sizeof board);
            rows = 0;
        }
    }
    return 0;
}
