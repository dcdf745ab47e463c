#include <stdio.h>

int main(void) {
    int first, second;
    scanf("%d%d", &first, &second);
    int sum = first + second;
    printf("%d\n", sum);
    return 0;
}
