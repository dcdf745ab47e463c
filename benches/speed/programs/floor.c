/* floor PROGRAM FOLDER TESTS JOBS: starts PROGRAM on each FOLDER/N.in and waits. It checks and limits nothing. */
#include <fcntl.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

int main(int count, char **words) {
    if (count != 5) return 2;
    int tests = atoi(words[3]), jobs = atoi(words[4]), job = 0, status;
    while (job + 1 < jobs && fork() == 0) job++;
    char *arguments[] = {words[1], NULL}, *environment[] = {NULL}, input[4096];
    for (int test = job; test < tests; test += jobs) {
        snprintf(input, sizeof input, "%s/%d.in", words[2], test);
        posix_spawn_file_actions_t actions;
        posix_spawn_file_actions_init(&actions);
        posix_spawn_file_actions_addopen(&actions, 0, input, O_RDONLY, 0);
        pid_t child;
        if (posix_spawn(&child, words[1], &actions, NULL, arguments, environment)) return 1;
        if (waitpid(child, &status, 0) < 0 || status) return 1;
        posix_spawn_file_actions_destroy(&actions);
    }
    return wait(&status) > 0 && status;
}
