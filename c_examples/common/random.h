/* Random numbers that are the same on every platform, which those of rand() are not. */
#ifndef RANDOM_H
#define RANDOM_H

/* Set state to any seed. */
typedef struct {
    unsigned long state;
} Random;

float randomBetween(Random *random, float least, float most);

/* A unit vector of this many components, every direction as likely as any other. Four make a quaternion. */
void randomDirection(Random *random, float *direction, int components);

#endif
