/* A pile that is large enough to be shared among workers. Where a build has no threads, it runs on one. */

#include "hash.h"

enum { ACROSS = 40, BODIES = 1 + ACROSS * 8, STEPS = 30 };

static NAMED(KlBody) bodies[BODIES];

static void KL_CDECL lastFirst(KlWork work, void *context, int count, void *user) {
  (void)user;
  while (count--) work(context, count);
}

static void hashPile(const char *topic, KlRunWorkers runner) {
  NAMED(KlSettings) settings;
  NAMED(KlScene) *scene;
  Shape shape;
  int i, k;
  feedAnswer(NAMED(klDefaultSettings)(&settings, sizeof settings));
  settings.workers = 3;
  settings.runWorkers = runner;
  feedAnswer(NAMED(klSceneCreate)(&scene, &settings));
  for (i = 0; i < BODIES; i++) {
    beginCase();
    drawShape(&shape, i == 0 ? KL_PLANE : drawConvexKind());
    feedAnswer(NAMED(klBodyInit)(&bodies[i], &shape, i == 0 ? 0.0f : 1.0f));
    bodies[i].position[0] = (float)(i % ACROSS);
    bodies[i].position[1] = (float)((i + ACROSS - 1) / ACROSS);
  }
  for (i = 0; i < STEPS; i++) {
    feedAnswer(NAMED(klStep)(scene, bodies, BODIES, 1.0f / 64));
    feedAnswer(NAMED(klSceneContacts)(scene, NULL, 0));
    for (k = 0; k < BODIES; k++) feed(&bodies[k], offsetof(NAMED(KlBody), inverseMass));
  }
  NAMED(klSceneDestroy)(scene);
  destroyShapes();
  report(topic, DIM);
}

void NAMED(hashWorkers)(void) {
  hashPile("the scene's threads", NULL);
  hashPile("the engine's workers", lastFirst);
}
