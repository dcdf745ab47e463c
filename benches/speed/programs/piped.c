/* piped SOLUTION INTERACTOR INPUT FILE: runs both on one core, joined by pipes, and writes the solution's CPU seconds. */
#define _GNU_SOURCE
#include <fcntl.h>
#include <sched.h>
#include <stdio.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

static pid_t start(char *program, char *argument, int input, int output) {
    pid_t child = fork();
    if (child == 0) {
        dup2(input, 0);
        dup2(output, 1);
        execl(program, program, argument, NULL);
        _exit(127);
    }
    return child;
}

int main(int count, char **words) {
    cpu_set_t cores;
    CPU_ZERO(&cores);
    CPU_SET(sched_getcpu(), &cores);
    int down[2], up[2], status, verdict;
    if (count < 5 || sched_setaffinity(0, sizeof cores, &cores) || pipe2(down, O_CLOEXEC) || pipe2(up, O_CLOEXEC)) return 2;
    pid_t solution = start(words[1], NULL, down[0], up[1]), interactor = start(words[2], words[3], up[0], down[1]);
    struct rusage usage;
    wait4(solution, &status, 0, &usage);
    waitpid(interactor, &verdict, 0);
    double seconds = usage.ru_utime.tv_sec + usage.ru_stime.tv_sec + (usage.ru_utime.tv_usec + usage.ru_stime.tv_usec) / 1e6;
    fprintf(fopen(words[4], "w"), "%f", seconds);
    return status || verdict;
}
