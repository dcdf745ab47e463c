/* A test program reads the name of an act and its argument, performs it, and prints "done". */
#define _GNU_SOURCE
#include <fcntl.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#define MIB (1L << 20)
#define ACT(name) if (!strcmp(act, name))

/* Every process ends by itself after this many seconds, even if the judge fails to stop it. */
#define LIFETIME 60

static char act[64], argument[4096];
static long number;

static void read_act(void) {
    alarm(LIFETIME);
    if (scanf("%63s%*[ ]%4095[^\n]", act, argument) < 1) exit(9);
    number = atol(argument);
}

static int in_child(void) {
    if (fork() != 0) return 0;
    alarm(LIFETIME);
    return 1;
}

static void spin(long milliseconds) {
    struct timespec used;
    do {
        for (volatile int i = 0; i < 20000; i++) {}
        clock_gettime(CLOCK_THREAD_CPUTIME_ID, &used);
    } while (used.tv_sec * 1000 + used.tv_nsec / 1000000 < milliseconds);
}

static void touch(volatile char *memory, long bytes) {
    for (long i = 0; i < bytes; i += 4096) memory[i] = 1;
}
