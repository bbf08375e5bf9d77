/* Level 2: each query, on convex shapes and planes, and then on meshes and compounds. */

#include <string.h>

#include "hash.h"

enum { CAPACITY = 64 };

typedef struct {
  Shape shape;
  float position[DIM], turn[4], velocity[DIM], spin[3];
} Mover;

#define POSE(mover) &(mover)->shape, (mover)->position, TURN((mover)->turn)
#define MOTION(mover) POSE(mover), (mover)->velocity, TURN((mover)->spin)

static void drawMover(Mover *mover, int kind) {
  drawShape(&mover->shape, kind);
  if (drawBelow(2)) {
    drawMany(mover->shape.offset, DIM, -0.25f, 0.25f);
    drawTurn((float *)&mover->shape.rotation);
  }
  drawMany(mover->position, DIM, -0.75f, 0.75f);
  drawTurn(mover->turn);
  drawMany(mover->velocity, DIM, -2, 2);
  drawMany(mover->spin, 3, -1, 1);
}

static void askMeasures(const Mover *a, const Mover *b) {
  NAMED(KlMass) mass;
  float bounds[2][DIM];
  feedAnswer(NAMED(klMass)(&a->shape, 1.5f, &mass) == 0);
  feed(&mass, sizeof mass);
  feedAnswer(NAMED(klBounds)(POSE(b), bounds[0], bounds[1]));
  feed(bounds, sizeof bounds);
  if (a->shape.kind == KL_HULL) {
    float points[CAPACITY][DIM];
    int faces[8 * CAPACITY];
    feed(points, sizeof points[0] * feedAnswer(NAMED(klHullPoints)(a->shape.geometry, points[0], CAPACITY)));
    feed(faces, sizeof faces[0] * feedAnswer(NAMED(klHullFaces)(a->shape.geometry, faces, 8 * CAPACITY)));
  }
}

static void askContacts(const Mover *a, const Mover *b) {
  static Manifold manifolds[CAPACITY];
  int count = feedAnswer(NAMED(klCollide)(POSE(a), POSE(b), 0.125f, manifolds, CAPACITY));
  feed(manifolds, sizeof manifolds[0] * (count < CAPACITY ? count : CAPACITY));
}

static void askDistance(const Mover *a, const Mover *b) {
  NAMED(KlSeparation) separation;
  feedAnswer(NAMED(klDistance)(POSE(a), POSE(b), &separation));
  feed(&separation, sizeof separation);
}

static void askRay(const Mover *a, const Mover *b) {
  Hit hit;
  if (feedAnswer(NAMED(klRayCast)(POSE(b), a->position, a->velocity, 4, &hit))) feed(&hit, sizeof hit);
}

static void askSweep(const Mover *a, const Mover *b) {
  Hit hit;
  if (feedAnswer(NAMED(klSweep)(MOTION(a), MOTION(b), 1, &hit))) feed(&hit, sizeof hit);
}

static void hashQuery(const char *topic, void (*ask)(const Mover *, const Mover *)) {
  char compositeTopic[32] = "composite ";
  Mover a, b;
  int i;
  for (i = 0; i < 3000; i++) {
    beginCase();
    drawMover(&a, drawConvexKind());
    drawMover(&b, i % 8 ? drawConvexKind() : KL_PLANE);
    ask(&a, &b);
    destroyShapes();
  }
  report(topic, DIM);

  for (i = 0; i < 300; i++) {
    beginCase();
    drawMover(&a, i % 3 ? drawConvexKind() : KL_COMPOUND);
    drawMover(&b, i % 2 ? KL_MESH : KL_COMPOUND);
    ask(&a, &b);
    destroyShapes();
  }
  report(strcat(compositeTopic, topic), DIM);
}

void NAMED(hashQueries)(void) {
  hashQuery("measures", askMeasures);
  hashQuery("contacts", askContacts);
  hashQuery("distances", askDistance);
  hashQuery("rays", askRay);
  hashQuery("sweeps", askSweep);
}
