/* Without isolation: too slow the first time, once its twin has started, and quick the second. */
#include <stdio.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

int main(void) {
    char own[4096], twin[4096];
    if (scanf(" %4095[^\n] %4095[^\n]", own, twin) != 2) return 9;
    if (mkdir(own, 0700) == 0) {
        for (int tries = 0; tries < 1000 && access(twin, F_OK); tries++) usleep(10000);
        while (clock() < 9 * CLOCKS_PER_SEC) {}
    }
    puts("done");
}
