/* Steps a pile in a host that grants only some threads, and on an engine's threads that round another way.
   It prints how many threads were started and joined, and whether the bodies are those of one worker. */
#define _GNU_SOURCE
#include <dlfcn.h>
#include <errno.h>
#include <fenv.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "kolari.h"

enum { ACROSS = 30, BODIES = 1 + ACROSS * 12, WORKERS = 4 };

static KlBody2D alone[BODIES], shared[BODIES];
static int granted, started, joined;

static void check(int result) {
  if (result == 0) return;
  fprintf(stderr, "%d: %s\n", result, klErrorText(result));
  exit(EXIT_FAILURE);
}

/* These two stand in for the system's, in the library too. */
int pthread_create(pthread_t *thread, const pthread_attr_t *attributes, void *(*start)(void *), void *argument) {
  int (*create)(pthread_t *, const pthread_attr_t *, void *(*)(void *), void *);
  if (started == granted) return EAGAIN;
  started++;
  *(void **)&create = dlsym(RTLD_NEXT, "pthread_create");
  return create(thread, attributes, start, argument);
}

int pthread_join(pthread_t thread, void **result) {
  int (*join)(pthread_t, void **);
  joined++;
  *(void **)&join = dlsym(RTLD_NEXT, "pthread_join");
  return join(thread, result);
}

typedef struct {
  pthread_t thread;
  KlWork work;
  void *context;
  int number;
} Worker;

static void *workRoundingUp(void *argument) {
  Worker *worker = argument;
  fesetround(FE_UPWARD);
  worker->work(worker->context, worker->number);
  check(fegetround() != FE_UPWARD);
  return NULL;
}

static void KL_CDECL runWorkers(KlWork work, void *context, int count, void *user) {
  Worker *workers = user;
  int i;
  for (i = 0; i < count; i++) {
    workers[i].work = work, workers[i].context = context, workers[i].number = i;
    check(pthread_create(&workers[i].thread, NULL, workRoundingUp, &workers[i]));
  }
  for (i = 0; i < count; i++) check(pthread_join(workers[i].thread, NULL));
}

static void play(KlBody2D *bodies, int workers, KlRunWorkers runner) {
  static Worker pool[WORKERS];
  static KlShape2D shape;
  KlSettings2D settings;
  KlScene2D *scene;
  int i;
  for (i = 0; i < BODIES; i++) {
    shape.kind = i == 0 ? KL_PLANE : i % 3 ? KL_BOX : KL_SPHERE;
    shape.size[0] = shape.size[1] = 0.5f;
    check(klBodyInit2D(&bodies[i], &shape, i > 0));
    bodies[i].position[0] = (float)(i % ACROSS) * 1.01f;
    bodies[i].position[1] = (float)((i + ACROSS - 1) / ACROSS) * 0.99f;
  }
  check(klDefaultSettings2D(&settings, sizeof settings));
  settings.workers = workers, settings.runWorkers = runner, settings.runWorkersUser = pool;
  check(klSceneCreate2D(&scene, &settings));
  for (i = 0; i < 5; i++) check(klStep2D(scene, bodies, BODIES, 1.0f / 60));
  klSceneDestroy2D(scene);
}

static void compare(int threads, KlRunWorkers runner) {
  granted = threads, started = joined = 0;
  play(shared, WORKERS, runner);
  printf("%d %d %s\n", started, joined, memcmp(alone, shared, sizeof alone) == 0 ? "same" : "different");
}

int main(void) {
  play(alone, 1, NULL);
  compare(0, NULL);
  compare(1, NULL);
  compare(100, NULL);
  compare(100, runWorkers);
  return 0;
}
