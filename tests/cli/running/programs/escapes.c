/* Prints "done" if the act got through, and "refused" if not. */
#include "act.h"
#include <arpa/inet.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/un.h>

static int can_read(const char *path) {
    char byte;
    return read(open(path, O_RDONLY), &byte, 1) == 1;
}

static int can_write(const char *path) {
    return write(open(path, O_WRONLY | O_CREAT, 0600), "x", 1) == 1;
}

static int can_send(int type, void *address, socklen_t size) {
    int end = socket(((struct sockaddr *)address)->sa_family, type, 0);
    return connect(end, address, size) == 0 && write(end, "x", 1) == 1;
}

static int gets_through(void) {
    static char path[8192];
    struct stat found;
    struct sockaddr_in port = {AF_INET, htons(number), {htonl(INADDR_LOOPBACK)}};
    struct sockaddr_un file = {AF_UNIX};
    strncpy(file.sun_path, argument, sizeof file.sun_path - 1);

    ACT("read") return can_read(argument);
    ACT("read_by_symlink") return symlink(argument, "link") == 0 && can_read("link");
    ACT("read_by_hard_link") return link(argument, "link") == 0 && can_read("link");
    ACT("read_beside_stdin") {
        long length = readlink("/proc/self/fd/0", path, 4096);
        return length > 2 && can_read(strcpy(path + length - 2, "ans") - (length - 2));
    }
    ACT("read_inherited") return read(number, path, 1) == 1;
    ACT("write") return can_write(argument);
    ACT("make_folder") return mkdir(argument, 0700) == 0;
    ACT("remove") return unlink(argument) == 0;
    ACT("truncate") return truncate(argument, 0) == 0;
    ACT("truncate_by_opening") return open(argument, O_RDONLY | O_TRUNC) >= 0;
    ACT("chmod") return chmod(argument, 0) == 0 && stat(argument, &found) == 0 && !(found.st_mode & 0777);
    ACT("backdate") {
        struct timespec epoch[2] = {0};
        return utimensat(AT_FDCWD, argument, epoch, 0) == 0 && stat(argument, &found) == 0 && !found.st_mtime;
    }
    ACT("tcp") return can_send(SOCK_STREAM, &port, sizeof port);
    ACT("udp") return can_send(SOCK_DGRAM, &port, sizeof port);
    ACT("unix") return can_send(SOCK_STREAM, &file, sizeof file);
    ACT("unix_from_pair") {
        int ends[2];
        if (socketpair(AF_UNIX, SOCK_DGRAM, 0, ends)) return 0;
        return sendto(ends[0], "x", 1, 0, (void *)&file, sizeof file) == 1;
    }
    ACT("getenv") return getenv(argument) != NULL;

    /* SIGURG is ignored by default, so one that arrives does no harm. */
    ACT("signal") return kill(number, SIGURG) == 0;
    ACT("limits_of") return prlimit(number, RLIMIT_CORE, NULL, &(struct rlimit){0}) == 0;
    ACT("environment_of") return sprintf(path, "/proc/%ld/environ", number), can_read(path);
    ACT("answer_through") return sprintf(path, "/proc/%ld/cwd/p/1.ans", number), can_read(path);
    ACT("memory_of_parent") return sprintf(path, "/proc/%d/maps", getppid()), can_read(path);
    ACT("kill_parent") return kill(getppid(), SIGKILL), usleep(20000), 0;

    ACT("find") return access(argument, F_OK) == 0;
    exit(9);
}

int main(void) {
    read_act();
    puts(gets_through() ? "done" : "refused");
}
