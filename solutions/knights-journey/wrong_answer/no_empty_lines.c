// Mistake: leaves out the empty line after each scenario.
#include <stdio.h>

static const int RIGHT[8] = {-2, -2, -1, -1, 1, 1, 2, 2};
static const int DOWN[8] = {-1, 1, -2, 2, -2, 2, -1, 1};
static int rows, columns, path[26];

static int extend(int x, int y, int length, unsigned visited) {
    if (x < 0 || x >= columns || y < 0 || y >= rows) return 0;
    int square = x * rows + y;
    if (visited >> square & 1) return 0;
    path[length++] = square;
    if (length == rows * columns) return 1;
    for (int i = 0; i < 8; i++) {
        if (extend(x + RIGHT[i], y + DOWN[i], length, visited | 1u << square)) return 1;
    }
    return 0;
}

int main(void) {
    int count;
    if (scanf("%d", &count) != 1) return 1;
    for (int scenario = 1; scenario <= count; scenario++) {
        if (scanf("%d %d", &rows, &columns) != 2) return 1;
        printf("Scenario #%d:\n", scenario);
        if (extend(0, 0, 0, 0)) {
            for (int i = 0; i < rows * columns; i++) {
                printf("%c%d", 'A' + path[i] / rows, path[i] % rows + 1);
            }
        } else {
            printf("impossible");
        }
        printf("\n");
    }
    return 0;
}
