#include "random.h"

#include <math.h>

#define LOW_32_BITS 0xffffffffUL

/* A counter, scrambled by the finaliser of Austin Appleby's MurmurHash3. */
static unsigned long nextBits(Random *random) {
    unsigned long bits = random->state = (random->state + 0x9e3779b9UL) & LOW_32_BITS;
    bits = ((bits ^ (bits >> 16)) * 0x85ebca6bUL) & LOW_32_BITS;
    bits = ((bits ^ (bits >> 13)) * 0xc2b2ae35UL) & LOW_32_BITS;
    return bits ^ (bits >> 16);
}

float randomBetween(Random *random, float least, float most) {
    return (float)(least + (most - least) * (nextBits(random) / 4294967296.0));
}

void randomDirection(Random *random, float *direction, int components) {
    double squaredLength;
    int i;

    do {
        squaredLength = 0;
        for (i = 0; i < components; i++) {
            direction[i] = randomBetween(random, -1, 1);
            squaredLength += direction[i] * direction[i];
        }
    } while (squaredLength > 1 || squaredLength < 0.01);
    for (i = 0; i < components; i++) direction[i] = (float)(direction[i] / sqrt(squaredLength));
}
