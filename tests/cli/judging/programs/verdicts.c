/* Earns the verdict that its input names. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

int main(void) {
    char verdict[8];
    if (scanf("%7s", verdict) != 1) return 9;
    if (!strcmp(verdict, "TLE"))
        while (clock() < 9 * CLOCKS_PER_SEC) {}
    if (!strcmp(verdict, "MLE")) memset(malloc(200 << 20), 1, 200 << 20);
    if (!strcmp(verdict, "OLE"))
        for (int i = 0; i < 1 << 22; i++) puts("ok");
    if (!strcmp(verdict, "RTE")) abort();
    puts(strcmp(verdict, "WA") ? "ok" : "no");
}
