#include "act.h"

/* A child that does its best to stay behind, with stdout open. */
static void leave_child(void) {
    if (!in_child()) return;
    setsid();
    signal(SIGTERM, SIG_IGN);
    signal(SIGHUP, SIG_IGN);
    pause();
    _exit(0);
}

static void *rest(void *unused) {
    usleep(50000);
    return unused;
}

int main(void) {
    sigset_t release;
    sigemptyset(&release);
    sigaddset(&release, SIGUSR1);
    sigprocmask(SIG_BLOCK, &release, NULL);
    read_act();
    /* The test finds these processes by this name. */
    prctl(PR_SET_NAME, argument);

    ACT("leave_child") leave_child();
    ACT("leave_child_and_spin") leave_child(), spin(9000);
    ACT("leave_child_and_wait") leave_child(), sigwaitinfo(&release, NULL);
    ACT("start_200") {
        for (int i = 0; i < 200; i++) leave_child();
        pause();
    }
    ACT("leave_200_zombies") {
        for (int i = 0; i < 200; i++)
            if (in_child()) _exit(0);
        pause();
    }
    ACT("run_300_in_turn") {
        for (int i = 0; i < 300; i++) {
            if (in_child()) _exit(0);
            if (wait(NULL) < 0) return 1;
        }
    }
    ACT("tune_own_thread") {
        cpu_set_t cores;
        struct sched_param usual = {0};
        if (pthread_getaffinity_np(pthread_self(), sizeof cores, &cores)) return 1;
        if (pthread_setaffinity_np(pthread_self(), sizeof cores, &cores)) return 2;
        if (pthread_setschedparam(pthread_self(), SCHED_OTHER, &usual)) return 3;
    }
    ACT("use_64_threads") {
        pthread_t threads[64];
        for (int i = 0; i < 64; i++)
            if (pthread_create(&threads[i], NULL, rest, NULL)) return 1;
        for (int i = 0; i < 64; i++) pthread_join(threads[i], NULL);
    }
    puts("done");
}
