/* Sends each number back, doubled, until it gets a negative one. */
#include <stdio.h>

int main(void) {
    for (long number; scanf("%ld", &number) == 1 && number >= 0; fflush(stdout)) printf("%ld\n", 2 * number);
}
