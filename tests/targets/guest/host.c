/* Exits with 0 if the static library is a good guest in a program that has a routine of its own under one of the
   article's names, uses the C library's maths, and links another Rust library. */

#include <errno.h>
#include <math.h>
#include <stdio.h>

#include <kolari_legacy.h>

int otherCatchesItsPanic(void);

void extractXAxisFromAngle(float x[2], float a) { x[0] = x[1] = a; }

static int check(int holds, const char *claim) {
  if (!holds) fprintf(stderr, "not so: %s\n", claim);
  return holds;
}

int main(void) {
  volatile double negative = -1;
  float own[2], ours[2];
  int good = 1;

  extractXAxisFromAngle(own, 7);
  extractYAxisFromAngle(ours, 0);
  good &= check(own[0] == 7, "the engine's own routine is the one that runs");
  good &= check(ours[0] == 0 && ours[1] == 1, "the library supplies the others");

  errno = 0;
  negative = sqrt(negative);
  good &= check(errno == EDOM, "sqrt is the C library's, which unlike Rust's sets errno");

  good &= check(otherCatchesItsPanic(), "the other Rust library still unwinds");
  return !good;
}
