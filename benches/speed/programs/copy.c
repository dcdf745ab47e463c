#include <unistd.h>

static char buffer[1 << 17];

int main(void) {
    ssize_t count;
    while ((count = read(0, buffer, sizeof buffer)) > 0)
        if (write(1, buffer, count) != count) return 1;
}
