/* As sum.c, but takes 100 ms of CPU time. */
#include <stdio.h>
#include <time.h>

int main(void) {
    int a, b;
    if (scanf("%d %d", &a, &b) != 2) return 1;
    while (clock() < CLOCKS_PER_SEC / 10) {}
    printf("%d\n", a + b);
}
