/* Reads the name of an act and its argument, performs it with POSIX calls alone, and prints "done". */
#include <fcntl.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#define MIB (1L << 20)
#define ACT(name) if (!strcmp(act, name))

/* Every process ends by itself after this many seconds, even if the judge fails to stop it. */
#define LIFETIME 150

static char act[64], argument[4096], block[MIB];
static long number;

static int in_child(void) {
    if (fork() != 0) return 0;
    alarm(LIFETIME);
    return 1;
}

static void *spin(void *unused) {
    struct timespec used;
    do {
        for (volatile int i = 0; i < 20000; i++) {}
        clock_gettime(CLOCK_THREAD_CPUTIME_ID, &used);
    } while (used.tv_sec * 1000 + used.tv_nsec / 1000000 < number);
    return unused;
}

static void touch(void) {
    volatile char *memory = malloc(number * MIB);
    for (long i = 0; i < number * MIB; i += 4096) memory[i] = 1;
}

static void flood(int file) {
    for (long i = 0; i < number && write(file, block, MIB) > 0; i++) {}
}

static int descend(long frames) {
    volatile char frame[1024];
    frame[0] = 1;
    return frames ? descend(frames - 1) + frame[0] : 0;
}

/* Leaves a child in a group or session of its own. It holds a lock on the argument, and then writes to that. */
static void leave_child(int has_own_session) {
    int ready[2];
    if (pipe(ready)) exit(8);
    if (!in_child()) {
        if (read(ready[0], block, 1) != 1) exit(8);
        return;
    }
    has_own_session ? setsid() : setpgid(0, 0);
    signal(SIGTERM, SIG_IGN);
    signal(SIGHUP, SIG_IGN);
    int file = open(argument, O_WRONLY);
    if (!flock(file, LOCK_SH) && write(file, "x", 1) == 1 && write(ready[1], "x", 1) == 1) pause();
    _exit(0);
}

int main(void) {
    alarm(LIFETIME);
    if (scanf("%63s%*[ ]%4095[^\n]", act, argument) < 1) return 9;
    number = atol(argument);
    ACT("babble") puts("babble");
    ACT("exit") return number;
    ACT("abort") abort();
    ACT("sleep") pause();
    ACT("spin") spin(NULL);
    ACT("spin_in_thread") {
        pthread_t thread;
        pthread_create(&thread, NULL, spin, NULL);
        pthread_join(thread, NULL);
    }
    ACT("spin_in_two_children") {
        for (int i = 0; i < 2; i++)
            if (in_child()) spin(NULL), _exit(0);
        while (wait(NULL) > 0) {}
    }
    ACT("touch") touch();
    ACT("hold") touch(), pause();
    ACT("hold_in_child") {
        if (in_child()) touch();
        pause();
    }
    ACT("share_with_four_children") {
        touch();
        for (int i = 0; i < 4; i++)
            if (in_child()) usleep(100000), _exit(0);
        while (wait(NULL) > 0) {}
    }
    ACT("recurse") descend(number * 1024);
    ACT("flood") flood(1);
    ACT("fill_file") flood(creat("file", 0600)), pause();
    ACT("fill_two_files") flood(creat("one", 0600)), flood(creat("two", 0600)), pause();
    ACT("make_new_file") if (open("file", O_CREAT | O_EXCL, 0) < 0) return 1;
    ACT("look_for_leaks") {
        for (int file = 3; file < 256; file++)
            if (fcntl(file, F_GETFD) >= 0) return file;
        if (signal(SIGPIPE, SIG_DFL) != SIG_DFL || getenv("ACCOLADE_CACHE_DIR")) return 1;
    }
    ACT("leave_group") leave_child(0);
    ACT("leave_session") leave_child(1);
    ACT("leave_session_and_sleep") leave_child(1), pause();
    ACT("leave_group_and_sleep") leave_child(0), pause();
    ACT("leave_200") {
        for (int i = 0; i < 200; i++) leave_child(0);
        pause();
    }
    puts("done");
}
