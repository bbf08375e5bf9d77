/* Prints a hash of the results of many seeded calls, a line for each topic. Every target must print the same.
   It makes them again in an unusual floating-point mode, and fails if a hash differs or a call takes too much stack.
   An argument moves the stack down by that many bytes first. */

#include <stdio.h>
#include <stdlib.h>

#include "hash.h"
#include "host.h"

#define FNV_START 2166136261u

enum { MOST_TOPICS = 100, STACK_LIMIT = 32 * 1024 };

static unsigned seed = 1, hash = FNV_START, hashes[MOST_TOPICS];
static int coarse, answers, topics, isRepeat;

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
  setMode(0);
  fprintf(stderr, "%s: %s\n", where, why);
  exit(EXIT_FAILURE);
}

int feedAnswer(int answer) {
  if (answer < 0) fail("after the last topic printed", klErrorText(answer));
  checkMode("after the last topic printed");
  feed(&answer, sizeof answer);
  answers += answer > 0;
  return answer;
}

void report(const char *topic, int dimension) {
  if (answers == 0) fail(topic, "every answer was zero");
  if (topics == MOST_TOPICS) fail(topic, "there are too many topics");
  if (isRepeat && hash != hashes[topics]) fail(topic, "another floating-point mode gave other bits");
  if (!isRepeat) printf("%dD %-20s %6d answers  %08x\n", dimension, topic, answers, hash);
  hashes[topics++] = hash;
  /* Each topic starts afresh, so that a difference shows in its own line alone. */
  seed = 1;
  hash = FNV_START;
  answers = 0;
}

static void failOnBadInput(const char *routine, int error, void *user) {
  (void)user;
  fail(routine, klErrorText(error));
}

static void hashAll(void) {
  topics = 0;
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
  hashWorkers2D();
  hashWorkers3D();
  hashDeepCalls2D();
  hashDeepCalls3D();
  hashSnapshots2D();
  hashSnapshots3D();
}

int main(int argc, char **argv) {
  volatile char *padding = __builtin_alloca_with_align(4 + (size_t)(argc > 1 ? atoi(argv[1]) : 0), 8);
  int stack;
  padding[0] = 0;

  checkModes();
  klSetErrorCallback(failOnBadInput, NULL);
  stack = stackUsedBy(hashAll);
  fprintf(stderr, "The deepest call took %d bytes of stack.\n", stack);
  if (stack > STACK_LIMIT) fail("that call", "the limit is 32 KB");

  isRepeat = 1;
  setMode(TRAPS | TOWARD_ZERO | FLUSH);
  hashAll();
  setMode(0);
  return 0;
}
