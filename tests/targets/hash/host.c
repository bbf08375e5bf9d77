#include "host.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "kolari.h"
#include "kolari_legacy.h"

static void require(int condition, const char *where, const char *why) {
  if (condition) return;
  setMode(0);
  fprintf(stderr, "%s: %s\n", where, why);
  exit(EXIT_FAILURE);
}

/* ---- The control registers. TRAPS unmasks every exception, the inexact result too. ---- */

#if defined(__i386__) || defined(__x86_64__)

/* The wait traps if an exception of the x87's is pending. */
static unsigned readControl(void) {
  unsigned sse;
  unsigned short x87;
  __asm__ volatile("fwait; fnstcw %0; stmxcsr %1" : "=m"(x87), "=m"(sse));
  return (unsigned)x87 << 16 | (sse & ~0x3fu);
}

static void writeControl(int mode) {
  unsigned sse = (mode & TRAPS ? 0 : 0x1f80) | (mode & TOWARD_ZERO ? 0x6000 : 0) | (mode & FLUSH ? 0x8040 : 0);
  unsigned short x87 = (unsigned short)((mode & (TRAPS | X87_TRAPS) ? 0x40 : 0x7f) | (mode & TOWARD_ZERO ? 0xc00 : 0) |
                                        (mode & X87_SINGLE ? 0 : 0x300));
  __asm__ volatile("fnclex; fldcw %0; ldmxcsr %1" : : "m"(x87), "m"(sse) : "memory");
}

#elif defined(__aarch64__)

static unsigned readControl(void) {
  size_t control;
  __asm__ volatile("mrs %0, fpcr" : "=r"(control));
  return (unsigned)control;
}

static void writeControl(int mode) {
  size_t control = (mode & TRAPS ? 0x9f00u : 0) | (mode & TOWARD_ZERO ? 3u << 22 : 0) | (mode & FLUSH ? 1u << 24 : 0);
  __asm__ volatile("msr fpcr, %0" : : "r"(control) : "memory");
}

#else

static unsigned readControl(void) { return 0; }
static void writeControl(int mode) { (void)mode; }

#endif

static int hostMode;
static unsigned control;

void setMode(int mode) {
  writeControl(hostMode = mode);
  control = readControl();
}

void checkMode(const char *where) { require(readControl() == control, where, "the mode is not the host's"); }

/* ---- Callbacks ---- */

static int allocations, releases, hooks, errors;

static void *KL_CDECL allocate(size_t size, void *user) {
  (void)user;
  checkMode("in the allocator");
  allocations++;
  return malloc(size);
}

static void KL_CDECL release(void *block, size_t size, void *user) {
  (void)size, (void)user;
  checkMode("in the allocator's free");
  releases++;
  free(block);
}

/* It leaves another mode behind, which must not reach the rest of the step. */
static void KL_CDECL hook(const KlContact3D *contact, KlContactRule3D *rule, void *user) {
  (void)contact, (void)rule, (void)user;
  checkMode("in the hook");
  hooks++;
  writeControl(hostMode ^ FLUSH);
}

static void KL_CDECL hear(const char *routine, int error, void *user) {
  (void)error, (void)user;
  checkMode(routine);
  errors++;
}

/* ---- Calls ---- */

/* A crate lands on the ground, and a ball falls from a place that has a denormal. */
static void play(KlBody3D bodies[3]) {
  static const unsigned denormal = 0x00400000;
  KlSettings3D settings;
  KlScene3D *scene;
  KlShape3D shape;
  int i;
  memset(&shape, 0, sizeof shape);
  shape.size[0] = shape.size[1] = shape.size[2] = 0.5f;
  for (i = 0; i < 3; i++) {
    shape.kind = i == 0 ? KL_PLANE : i == 1 ? KL_BOX : KL_SPHERE;
    require(klBodyInit3D(&bodies[i], &shape, (float)(3 * i)) == 0, "klBodyInit3D", "it failed");
    bodies[i].position[1] = (float)(i * i * i * i);
  }
  bodies[1].flags = KL_HOOK;
  bodies[1].angularVelocity[0] = 1;
  memcpy(&bodies[2].position[0], &denormal, sizeof denormal);
  klDefaultSettings3D(&settings, sizeof settings);
  settings.contactHook = hook;
  require(klSceneCreate3D(&scene, &settings) == 0, "klSceneCreate3D", "it failed");
  for (i = 0; i < 40; i++) {
    require(klStep3D(scene, bodies, 3, 1.0f / 64) == 0, "klStep3D", "it failed");
    checkMode("after klStep3D");
  }
  klSceneDestroy3D(scene);
}

/* Flush boxes, and then a NaN that signals. */
static void useDropIn(void) {
  static const unsigned signalling = 0x7fa00000;
  static const float origin[3] = {0, 0, 0}, above[3] = {0, 1.5f, 0}, half[3] = {1, 1, 1}, upright[4] = {1, 0, 0, 0};
  float bad[3] = {0, 0, 0}, first[24], second[24], normal[3];
  int count;
  boxBoxIntersection(above, half, upright, origin, half, upright, first, second, normal, &count);
  require(count == 4, "boxBoxIntersection", "flush boxes must touch at four points");
  memcpy(bad, &signalling, sizeof signalling);
  require(!sphereSphereIntersection(bad, 1, origin, 1, first, second, normal), "sphereSphereIntersection", "it hit");
  checkMode("after the drop-in");
}

void checkModes(void) {
  static const int modes[] = {0, TRAPS, TOWARD_ZERO, FLUSH, X87_TRAPS, X87_SINGLE, TRAPS | TOWARD_ZERO | FLUSH};
  static KlBody3D expected[3], bodies[3];
  size_t i;
  require(klSetAllocator(allocate, release, NULL) == 0, "klSetAllocator", "it failed");
  klSetErrorCallback(hear, NULL);
  for (i = 0; i < sizeof modes / sizeof *modes; i++) {
    allocations = releases = hooks = errors = 0;
    setMode(modes[i]);
    play(i == 0 ? expected : bodies);
    useDropIn();
    setMode(0);
    require(allocations && releases && hooks && errors, "checkModes", "a callback was not called");
    require(i == 0 || memcmp(bodies, expected, sizeof bodies) == 0, "checkModes", "another mode gave other bits");
  }
  require(expected[2].position[0] > 0, "checkModes", "the denormal was flushed");
  klSetErrorCallback(NULL, NULL);
  klSetAllocator(NULL, NULL, NULL);
}

/* ---- The stack ---- */

enum { PAINTED = 48 * 1024, PAINT = 0xa7 };

/* Paints the stack under its caller, or counts how much of that has been written over. */
__attribute__((noinline)) static int visitStack(int isPainting) {
  unsigned char area[PAINTED];
  volatile unsigned char *volatile bytes = area;
  int i = 0;
  __asm__ volatile("" : : "r"(area) : "memory");
  for (; isPainting && i < PAINTED; i++) bytes[i] = PAINT;
  while (i < PAINTED && bytes[i] == PAINT) i++;
  return PAINTED - i;
}

int stackUsedBy(void (*calls)(void)) {
  volatile int used;
  visitStack(1);
  calls();
  used = visitStack(0); /* Not a tail call, whose frame would lie elsewhere. */
  return used;
}
