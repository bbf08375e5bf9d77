/* The smallest program that needs both the header and the library. */
#include <stdio.h>

#include "kolari.h"

int main(void) {
    printf("%d %d\n", KOLARI_VERSION, klVersion());
    return 0;
}
