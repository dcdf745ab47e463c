#include "act.h"
#include <sys/socket.h>
#include <sys/un.h>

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
    ACT("talk_through_own_socket") {
        struct sockaddr_un name = {AF_UNIX, "socket"};
        int listener = socket(AF_UNIX, SOCK_STREAM, 0), end = socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0);
        if (bind(listener, (void *)&name, sizeof name) || listen(listener, 1)) return 1;
        if (connect(end, (void *)&name, sizeof name) || write(end, "x", 1) != 1) return 2;
        if (fcntl(end, F_GETFD) != FD_CLOEXEC || fcntl(end, F_GETFL) & O_NONBLOCK) return 3;
        if (read(accept(listener, NULL, NULL), argument, 1) != 1) return 4;
    }
    ACT("make_own_files_executable") {
        if (fchmod(creat("a", 0600), 0700) || access("a", X_OK)) return 1;
        if (mkdir("inner", 0700) || chdir("inner") || creat("b", 0600) < 0) return 2;
        if (chmod("b", 0700) || access("b", X_OK) || chmod("absent", 0700) == 0) return 3;
    }
    ACT("use_64_threads") {
        pthread_t threads[64];
        for (int i = 0; i < 64; i++)
            if (pthread_create(&threads[i], NULL, rest, NULL)) return 1;
        for (int i = 0; i < 64; i++) pthread_join(threads[i], NULL);
    }
    puts("done");
}
