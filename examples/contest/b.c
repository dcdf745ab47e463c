// Prints a list backwards. It has a bug on purpose: it crashes on more than ten numbers.
#include <stdio.h>
#include <stdlib.h>

int *slots[10];

int main(void) {
    int count;
    if (scanf("%d", &count) != 1) return 1;
    for (int i = 0; i < 10; i++) slots[i] = malloc(sizeof(int));
    for (int i = 0; i < count; i++) {
        if (scanf("%d", slots[i]) != 1) return 1;
    }
    while (count--) printf("%d%c", *slots[count], count ? ' ' : '\n');
}
