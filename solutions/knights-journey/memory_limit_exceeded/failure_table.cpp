// Mistake: keeps a word for all 2^25 sets of squares beside A1, 128 MiB, though few sets occur.
#include <cstdio>
#include <cstdlib>
#include <vector>

static std::vector<unsigned> tried(1 << 25);
static std::vector<unsigned> used_sets;
static int rows, columns, path[26];

static bool extend(int square, int length, unsigned visited) {
    if ((visited | tried[visited >> 1]) >> square & 1) return false;
    tried[visited >> 1] |= 1u << square;
    used_sets.push_back(visited >> 1);
    path[length++] = square;
    for (int to = 0; to < rows * columns; to++) {
        bool is_move = std::abs((square / rows - to / rows) * (square % rows - to % rows)) == 2;
        if (is_move && extend(to, length, visited | 1u << square)) return true;
    }
    return length == rows * columns;
}

int main() {
    int count;
    if (std::scanf("%d", &count) != 1) return 1;
    for (int scenario = 1; scenario <= count; scenario++) {
        if (std::scanf("%d %d", &rows, &columns) != 2) return 1;
        std::printf("Scenario #%d:\n", scenario);
        if (extend(0, 0, 0)) {
            for (int i = 0; i < rows * columns; i++) {
                std::printf("%c%d", 'A' + path[i] / rows, path[i] % rows + 1);
            }
        } else {
            std::printf("impossible");
        }
        std::printf("\n\n");
        for (unsigned set : used_sets) tried[set] = 0;
        used_sets.clear();
    }
}
