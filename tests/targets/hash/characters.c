/* Characters that run and jump over rough ground among moving bodies, rays that pierce those, and hulls from planes. */

#include <string.h>

#include "hash.h"

enum { BODIES = 25, CHARACTERS = 12, STEPS = 200, PLANES = 2 * DIM + 6 };

#define TIME_STEP (1.0f / 64)

typedef NAMED(KlCharacter) Character;

static NAMED(KlBody) bodies[BODIES];

/* A mesh, with props, turning platforms and one-way bodies over it. */
static void drawLevel(void) {
  Shape shape;
  int i;
  for (i = 0; i < BODIES; i++) {
    beginCase();
    drawShape(&shape, i == 0 ? KL_MESH : i % 8 == 0 ? KL_COMPOUND : drawConvexKind());
    feedAnswer(NAMED(klBodyInit)(&bodies[i], &shape, i % 3 == 1 ? 1.0f : 0.0f));
    if (i == 0) continue;
    drawMany(bodies[i].position, DIM, -6, 6);
    bodies[i].position[1] = draw(0, 1);
    drawTurn((float *)&bodies[i].orientation);
    if (i % 3 == 2) drawMany((float *)&bodies[i].angularVelocity, DIM == 2 ? 1 : 3, -1, 1);
    if (i % 6 == 3) bodies[i].flags = KL_ONE_WAY;
  }
}

static void drawCharacter(Character *character) {
  Shape shape;
  drawShape(&shape, drawConvexKind());
  feedAnswer(NAMED(klCharacterInit)(character, sizeof *character, &shape, 1));
  drawMany(character->position, DIM, -5, 5);
  character->position[1] = draw(1, 3);
  character->maxSlope = draw(0.5f, 1);
}

static void hashMove(const NAMED(KlScene) *scene, Character *character, int step) {
  Hit hits[KL_MAX_CHARACTER_HITS];
  int count;
  if (step % 8 == 0) drawMany(character->velocity, DIM, -4, 4);
  if (step % 32 != 0) character->velocity[1] = -2;
  count = feedAnswer(NAMED(klMoveCharacter)(scene, bodies, BODIES, character, TIME_STEP, hits, KL_MAX_CHARACTER_HITS));
  feed(hits, sizeof hits[0] * count);
  feed(character->position, offsetof(Character, reserved) - offsetof(Character, position));
}

static void hashRay(const NAMED(KlScene) *scene) {
  float origin[DIM], direction[DIM];
  Hit hits[4];
  KlIgnore ignore;
  int count;
  memset(&ignore, 0, sizeof ignore);
  ignore.flags = drawBelow(2) ? KL_STARTED_INSIDE : 0;
  drawMany(origin, DIM, -1, 1);
  drawMany(direction, DIM, -1, 1);
  count = feedAnswer(NAMED(klSceneRayCastAll)(scene, bodies, BODIES, origin, direction, 16, &ignore, hits, 4));
  feed(hits, sizeof hits[0] * (count < 4 ? count : 4));
}

/* A box, with random planes cutting its corners. */
static void hashBrush(void) {
  float planes[PLANES][DIM + 1], points[4 * PLANES][DIM];
  NAMED(KlGeometry) *hull;
  int i;
  memset(planes, 0, sizeof planes);
  for (i = 0; i < PLANES; i++) {
    if (i >= 2 * DIM) drawMany(planes[i], DIM, -1, 1);
    planes[i][i % DIM] = i / DIM % 2 ? -1.0f : 1.0f;
    planes[i][DIM] = draw(1, 2);
  }
  feedAnswer(NAMED(klHullFromPlanes)(&hull, planes[0], PLANES));
  i = feedAnswer(NAMED(klHullPoints)(hull, points[0], 4 * PLANES));
  feed(points, sizeof points[0] * (i < 4 * PLANES ? i : 4 * PLANES));
  NAMED(klGeometryDestroy)(hull);
}

void NAMED(hashCharacters)(void) {
  Character characters[CHARACTERS];
  NAMED(KlSettings) settings;
  NAMED(KlScene) *scene;
  int step, i;
  feedAnswer(NAMED(klDefaultSettings)(&settings, sizeof settings));
  feedAnswer(NAMED(klSceneCreate)(&scene, &settings));
  drawLevel();
  for (i = 0; i < CHARACTERS; i++) drawCharacter(&characters[i]);
  for (step = 0; step < STEPS; step++) {
    beginCase();
    feedAnswer(NAMED(klStep)(scene, bodies, BODIES, TIME_STEP));
    for (i = 0; i < CHARACTERS; i++) hashMove(scene, &characters[i], step);
    hashRay(scene);
    hashBrush();
  }
  NAMED(klSceneDestroy)(scene);
  destroyShapes();
  report("characters", DIM);
}
