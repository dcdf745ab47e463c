#include "act.h"

static void *work(void *unused) {
    spin(number);
    return unused;
}

static pthread_barrier_t start;

static void *work_then_sleep(void *unused) {
    pthread_barrier_wait(&start);
    while (clock() < CLOCKS_PER_SEC / 1000 * number) {}
    pause();
    return unused;
}

int main(void) {
    read_act();
    ACT("spin") spin(number);
    ACT("spin_ignoring_signals") {
        signal(SIGTERM, SIG_IGN);
        signal(SIGXCPU, SIG_IGN);
        spin(number);
    }
    ACT("sleep") pause();
    ACT("crowd_then_sleep") {
        pthread_t thread;
        pthread_barrier_init(&start, NULL, 100);
        for (int i = 0; i < 100; i++) pthread_create(&thread, NULL, work_then_sleep, NULL);
        sleep(8);
    }
    ACT("two_threads") {
        pthread_t thread;
        pthread_create(&thread, NULL, work, NULL);
        work(NULL);
        pthread_join(thread, NULL);
    }
    ACT("two_children") {
        for (int i = 0; i < 2; i++)
            if (in_child()) work(NULL), _exit(0);
        while (wait(NULL) > 0) {}
    }
    ACT("four_unwaited_children") {
        signal(SIGCHLD, SIG_IGN);
        for (int i = 0; i < 4; i++) {
            if (in_child()) work(NULL), _exit(0);
            wait(NULL);
        }
    }
    puts("done");
}
