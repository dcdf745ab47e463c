#include "act.h"

static void flood(int stream) {
    static char line[1 << 16];
    memset(line, 'x', sizeof line);
    for (long sent = 0; sent < number * MIB; sent += sizeof line)
        if (write(stream, line, sizeof line) < 0) break;
}

static void fill_files(long count, long bytes) {
    static char block[4096];
    for (long i = 0; i < count; i++) {
        char name[32];
        sprintf(name, "file%ld", i);
        int file = creat(name, 0600);
        if (file < 0) exit(1);
        for (long written = 0; written < bytes; written += sizeof block)
            if (write(file, block, sizeof block) < 0) exit(1);
        close(file);
    }
}

int main(void) {
    read_act();
    ACT("flood_stdout") flood(1);
    ACT("flood_stdout_ignoring_signals") signal(SIGPIPE, SIG_IGN), signal(SIGXFSZ, SIG_IGN), flood(1);
    ACT("flood_stderr") flood(2);
    ACT("flood_stderr_and_fail") return flood(2), 1;
    ACT("reopen_streams") {
        FILE *input = fopen("/dev/stdin", "r"), *output = fopen("/dev/stdout", "w");
        return !input || !output || fgetc(input) != 'r' || fputs("done\n", output) < 0;
    }
    ACT("write_files") fill_files(number, MIB);
    ACT("keep_one_file") fill_files(1, number * MIB), pause();
    ACT("keep_files") fill_files(number, MIB), pause();
    ACT("keep_empty_files") fill_files(number, 0), pause();
    ACT("nest_folders") {
        for (long i = 0; i < number; i++)
            if (mkdir("deep", 0700) || chdir("deep")) return 1;
        mkdir("locked", 0);
        fill_files(80, MIB);
        pause();
    }
    puts("done");
    fflush(stdout);
    ACT("exit") return number;
    ACT("raise") raise(number);
    ACT("signal_group") kill(0, number);
}
