/* usage COMMAND...: runs it, and prints the peak KiB of its largest process and the CPU seconds of all.
   A child inherits its parent's peak, so the parent has to be this small. */
#include <fcntl.h>
#include <stdio.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

int main(int count, char **words) {
    if (count < 2) return 2;
    if (fork() == 0) {
        dup2(open("/dev/null", O_WRONLY), 1);
        execvp(words[1], words + 1);
        _exit(127);
    }
    int status;
    struct rusage usage;
    wait3(&status, 0, &usage);
    double seconds = usage.ru_utime.tv_sec + usage.ru_stime.tv_sec + (usage.ru_utime.tv_usec + usage.ru_stime.tv_usec) / 1e6;
    printf("%ld %f\n", usage.ru_maxrss, seconds);
    return status != 0;
}
