/* The calls that go deepest into the stack: every kind of shape sunk into meshes and compounds, in each kind of call. */

#include <string.h>

#include "hash.h"

enum { SIDE = 33, POINTS = DIM == 2 ? SIDE : SIDE * SIDE, CHILDREN = 40, BODIES = 14, STEPS = 4, CROWD = 3000 };

static NAMED(KlBody) bodies[CROWD];
static NAMED(KlContact) contacts[1];
static Manifold manifolds[BODIES * BODIES];
static Hit hit;

/* Rough ground with cells of this width. The finer it is, the more triangles a shape meets. */
static NAMED(KlGeometry) *createGround(float cell) {
  static float points[POINTS][DIM];
  static int indices[6 * POINTS];
  NAMED(KlGeometry) *mesh;
  int *next = indices, i;
  for (i = 0; i < POINTS; i++) {
    points[i][0] = (float)(i % SIDE - SIDE / 2) * cell;
    points[i][1] = draw(-0.5f, 0.5f) * cell;
#if DIM == 2
    if (i > 0) *next++ = i, *next++ = i - 1;
#else
    points[i][2] = (float)(i / SIDE - SIDE / 2) * cell;
    if (i % SIDE == 0 || i < SIDE) continue;
    *next++ = i, *next++ = i - SIDE, *next++ = i - 1;
    *next++ = i - 1, *next++ = i - SIDE, *next++ = i - SIDE - 1;
#endif
  }
  feedAnswer(NAMED(klMeshCreate)(&mesh, points[0], POINTS, indices, (int)(next - indices) / DIM));
  return mesh;
}

/* More children than are compared for seams at once, all overlapping. */
static NAMED(KlGeometry) *createCluster(void) {
  static Shape children[CHILDREN];
  NAMED(KlGeometry) *compound;
  int i;
  for (i = 0; i < CHILDREN; i++) {
    drawShape(&children[i], drawConvexKind());
    drawMany(children[i].offset, DIM, -0.25f, 0.25f);
  }
  feedAnswer(NAMED(klCompoundCreate)(&compound, children, CHILDREN));
  return compound;
}

/* Two static bodies and the rest, which are sunk into those or are about to be. */
static void drawBodies(const NAMED(KlGeometry) *ground, const NAMED(KlGeometry) *cluster) {
  Shape shape;
  int i;
  for (i = 0; i < BODIES; i++) {
    beginCase();
    drawShape(&shape, i < 2 ? KL_BOX : i % 2 ? KL_COMPOUND : drawConvexKind());
    if (i < 2) shape.kind = i ? KL_COMPOUND : KL_MESH, shape.geometry = i ? cluster : ground;
    feedAnswer(NAMED(klBodyInit)(&bodies[i], &shape, i < 2 ? 0.0f : 1.0f));
    if (i < 2) continue;
    drawMany(bodies[i].position, DIM, -1.5f, 1.5f);
    bodies[i].position[1] = draw(-0.25f, 2);
    drawTurn((float *)&bodies[i].orientation);
    drawMany(bodies[i].velocity, DIM, -8, 8);
    bodies[i].velocity[1] = i % 3 ? -64.0f : 0.0f;
    if (i % 4 < 2) drawMany((float *)&bodies[i].angularVelocity, 2 * DIM - 3, 48, 64);
  }
}

#define POSED(body) &(body)->shape, (body)->position, TURN((float *)&(body)->orientation)
#define MOVING(body) POSED(body), (body)->velocity, TURN((float *)&(body)->angularVelocity)

static void query(NAMED(KlScene) *scene) {
  static NAMED(KlSeparation) separation;
  static NAMED(KlCharacter) character;
  static int pairs[2 * BODIES][2];
  int i, k, count = 0;
  feedAnswer(NAMED(klSceneUpdate)(scene, bodies, BODIES));
  for (i = 2; i < BODIES; i++) {
    const NAMED(KlBody) *body = &bodies[i];
    for (k = 0; k < 2; k++) {
      feedAnswer(NAMED(klCollide)(POSED(&bodies[k]), POSED(body), 0.125f, manifolds, 1));
      feedAnswer(NAMED(klDistance)(POSED(&bodies[k]), POSED(body), &separation));
      feedAnswer(NAMED(klSweep)(MOVING(&bodies[k]), MOVING(body), 0.0625f, &hit));
      pairs[count][0] = k, pairs[count++][1] = i;
    }
    feedAnswer(NAMED(klSceneSweep)(scene, bodies, BODIES, POSED(body), body->velocity, 1, NULL, &hit));
    feedAnswer(NAMED(klSceneOverlap)(scene, bodies, BODIES, POSED(body), NULL, NULL, 0));
    if (body->shape.kind == KL_COMPOUND) continue;
    feedAnswer(NAMED(klCharacterInit)(&character, sizeof character, &body->shape, 1));
    memcpy(character.position, body->position, sizeof character.position);
    for (k = 0; k < STEPS; k++) {
      drawMany(character.velocity, DIM, -8, 2);
      feedAnswer(NAMED(klMoveCharacter)(scene, bodies, BODIES, &character, 0.125f, NULL, 0));
    }
  }
  feedAnswer(NAMED(klCollidePairs)(scene, bodies, BODIES, pairs[0], count, 0.125f, manifolds));
  feedAnswer(NAMED(klFindContacts)(scene, bodies, BODIES, 0.125f, contacts, 1));
}

/* Bodies at every scale of distance, which makes their tree deep. */
static void stepCrowd(NAMED(KlScene) *scene) {
  Shape shape;
  int i;
  drawShape(&shape, KL_SPHERE);
  for (i = 0; i < CROWD; i++) {
    feedAnswer(NAMED(klBodyInit)(&bodies[i], &shape, 1));
    bodies[i].position[0] = i < 20 ? (float)(2048 << i) : (float)(i % 64 * 2);
    bodies[i].position[1] = (float)(i / 64 * 2);
  }
  feedAnswer(NAMED(klStep)(scene, bodies, CROWD, 1.0f / 64));
}

void NAMED(hashDeepCalls)(void) {
  static NAMED(KlSettings) settings;
  NAMED(KlScene) *scene;
  int fineness, step;
  feedAnswer(NAMED(klDefaultSettings)(&settings, sizeof settings));
  feedAnswer(NAMED(klSceneCreate)(&scene, &settings));
  for (fineness = 1; fineness <= 8; fineness *= 2) {
    NAMED(KlGeometry) *ground = createGround(1.0f / (float)fineness), *cluster = createCluster();
    drawBodies(ground, cluster);
    query(scene);
    for (step = 0; step < STEPS; step++) feedAnswer(NAMED(klStep)(scene, bodies, BODIES, 1.0f / 64));
    for (step = 0; step < BODIES; step++) feed(&bodies[step], offsetof(NAMED(KlBody), inverseMass));
    NAMED(klSceneReset)(scene);
    NAMED(klGeometryDestroy)(ground);
    NAMED(klGeometryDestroy)(cluster);
    destroyShapes();
  }
  stepCrowd(scene);
  NAMED(klSceneDestroy)(scene);
  report("deep calls", DIM);
}
