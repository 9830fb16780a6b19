/* The usual solver for a bordered board: row by row, with candidates looked up by the two neighbours' labels.
 *
 * Reads the side of a square board, then four labels for each piece, where label 0 is the border and equal
 * labels fit. Prints solutions (a whole board's four turns count once), placements and seconds.
 */
#include <stdio.h>
#include <time.h>

enum { TOP, RIGHT, BOTTOM, LEFT, MOST_PIECES = 64, MOST_LABELS = 16 };

typedef struct { unsigned char piece, right, bottom; } Tile;
typedef struct { int count; Tile tiles[4 * MOST_PIECES]; } Candidates;

/* By whether the cell is in the last row and the last column, then by its top and left labels. */
static Candidates table[2][2][MOST_LABELS][MOST_LABELS];
static Tile board[MOST_PIECES];
static char used[MOST_PIECES];
static int side;
static long solutions, placements;

static void fill(int row, int col) {
    if (row == side) {
        solutions++;
        return;
    }
    int cell = row * side + col, last = col == side - 1;
    const Candidates *fitting =
        &table[row == side - 1][last][row ? board[cell - side].bottom : 0][col ? board[cell - 1].right : 0];
    for (int at = 0; at < fitting->count; at++) {
        Tile tile = fitting->tiles[at];
        if (used[tile.piece])
            continue;
        placements++;
        used[tile.piece] = 1;
        board[cell] = tile;
        fill(row + last, last ? 0 : col + 1);
        used[tile.piece] = 0;
    }
}

int main(void) {
    if (scanf("%d", &side) != 1 || side * side > MOST_PIECES)
        return 2;
    for (int piece = 0; piece < side * side; piece++) {
        int labels[4];
        for (int at = 0; at < 4; at++)
            if (scanf("%d", &labels[at]) != 1 || labels[at] >= MOST_LABELS)
                return 2;
        for (int turns = 0; turns < 4; turns++) {
            int right = labels[(RIGHT + turns) % 4], bottom = labels[(BOTTOM + turns) % 4];
            Candidates *list = &table[!bottom][!right][labels[(TOP + turns) % 4]][labels[(LEFT + turns) % 4]];
            list->tiles[list->count++] = (Tile){piece, right, bottom};
        }
    }
    clock_t start = clock();
    fill(0, 0);
    printf("%ld %ld %.3f\n", solutions / 4, placements, (double)(clock() - start) / CLOCKS_PER_SEC);
}
