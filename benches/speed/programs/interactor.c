/* interactor INPUT: makes as many round trips as the file says, and exits with 0 if all replies are right. */
#include <stdio.h>

int main(int count, char **words) {
    long rounds, reply;
    if (count < 2 || fscanf(fopen(words[1], "r"), "%ld", &rounds) != 1) return 3;
    for (long round = 0; round < rounds; round++) {
        printf("%ld\n", round);
        fflush(stdout);
        if (scanf("%ld", &reply) != 1 || reply != 2 * round) return 1;
    }
    puts("-1");
}
