/* Prints a hash of the results of many seeded calls, a line for each topic. Every target must print the same.
   An argument moves the stack down by that many bytes first. */

#include <stdio.h>
#include <stdlib.h>

#include "hash.h"

#define FNV_START 2166136261u

static unsigned seed = 1, hash = FNV_START;
static int coarse, answers;

int drawBelow(int limit) {
  seed ^= seed << 13;
  seed ^= seed >> 17;
  seed ^= seed << 5;
  return (int)((seed >> 8) % (unsigned)limit);
}

void beginCase(void) { coarse = drawBelow(4) == 0; }

float draw(float low, float high) {
  int steps = coarse ? 4 : 65536;
  float value = low + (high - low) * (float)drawBelow(steps + 1) / (float)steps;
  return value == 0 && drawBelow(2) ? -value : value;
}

void drawMany(float *values, int count, float low, float high) {
  while (count--) *values++ = draw(low, high);
}

void feed(const void *bytes, size_t size) {
  const unsigned char *byte = bytes;
  while (size--) hash = (hash ^ *byte++) * 16777619u;
}

static void fail(const char *where, const char *why) {
  fprintf(stderr, "%s: %s\n", where, why);
  exit(EXIT_FAILURE);
}

int feedAnswer(int answer) {
  if (answer < 0) fail("after the last topic printed", klErrorText(answer));
  feed(&answer, sizeof answer);
  answers += answer > 0;
  return answer;
}

void report(const char *topic, int dimension) {
  if (answers == 0) fail(topic, "every answer was zero");
  printf("%dD %-20s %6d answers  %08x\n", dimension, topic, answers, hash);
  /* Each topic starts afresh, so that a difference shows in its own line alone. */
  seed = 1;
  hash = FNV_START;
  answers = 0;
}

static void failOnBadInput(const char *routine, int error, void *user) {
  (void)user;
  fail(routine, klErrorText(error));
}

int main(int argc, char **argv) {
  volatile char *padding = __builtin_alloca_with_align(4 + (size_t)(argc > 1 ? atoi(argv[1]) : 0), 8);
  padding[0] = 0;

  klSetErrorCallback(failOnBadInput, NULL);
  hashLegacy2D();
  hashLegacy3D();
  hashQueries2D();
  hashQueries3D();
  hashScene2D();
  hashScene3D();
  hashLayouts2D();
  hashLayouts3D();
  hashJoints2D();
  hashJoints3D();
  hashCharacters2D();
  hashCharacters3D();
  return 0;
}
