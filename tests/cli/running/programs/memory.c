#include "act.h"

static volatile char global[800 * MIB];

static char *map(long bytes, int flags) {
    char *memory = mmap(NULL, bytes, PROT_READ | PROT_WRITE, MAP_ANONYMOUS | flags, -1, 0);
    if (memory == MAP_FAILED) abort();
    return memory;
}

static void *hold(void *unused) {
    touch(map(number * MIB, MAP_PRIVATE), number * MIB);
    pause();
    return unused;
}

static int descend(long frames) {
    volatile char frame[1024];
    frame[0] = 1;
    return frames ? descend(frames - 1) + frame[0] : 0;
}

int main(void) {
    read_act();
    long bytes = number * MIB;
    ACT("touch") touch(map(bytes, MAP_PRIVATE), bytes);
    ACT("fill_global") touch(global, sizeof global);
    ACT("ask_or_abort") {
        char *memory = malloc(bytes);
        if (!memory) abort();
        touch(memory, 1024 * MIB);
    }
    ACT("reserve") map(bytes, MAP_PRIVATE);
    ACT("recurse") descend(bytes / 1024);
    ACT("hold_in_four_children") {
        for (int i = 0; i < 4; i++)
            if (in_child()) hold(NULL);
        pause();
    }
    ACT("hold_after_main_thread") {
        pthread_t thread;
        pthread_create(&thread, NULL, hold, NULL);
        pthread_exit(NULL);
    }
    ACT("hold_in_shared_map") {
        char *memory = map(bytes, MAP_SHARED);
        for (long start = 0; start < bytes; start += 8 * MIB) {
            touch(memory + start, 8 * MIB);
            madvise(memory + start, 8 * MIB, MADV_DONTNEED);
        }
        pause();
    }
    ACT("hold_in_memfd") {
        int file = memfd_create("hidden", 0);
        if (file < 0 || posix_fallocate(file, 0, bytes)) return 3;
    }
    ACT("share_with_four_children") {
        touch(map(bytes, MAP_PRIVATE), bytes);
        for (int i = 0; i < 4; i++)
            if (in_child()) usleep(100000), _exit(0);
        while (wait(NULL) > 0) {}
    }
    puts("done");
}
