#include "act.h"

static void *work(void *unused) {
    spin(number);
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
