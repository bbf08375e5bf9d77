/* Exits with the number of SIMD lanes in use. It needs no C runtime. */

#include <kolari.h>

int main(void) { return klSimdWidth(); }
