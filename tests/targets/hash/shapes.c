/* Seeded orientations and shapes of every kind. */

#include <string.h>

#include "hash.h"

enum { MOST_POINTS = 48, CHILDREN = 3, SIDE = 17 };

static NAMED(KlGeometry) *made[1024];
static int madeCount;

void drawTurn(float *orientation) {
#if DIM == 2
  orientation[0] = draw(-8, 8);
#else
  do drawMany(orientation, 4, -1, 1);
  while (orientation[0] == 0 && orientation[1] == 0 && orientation[2] == 0 && orientation[3] == 0);
#endif
}

int drawConvexKind(void) {
  static const int kinds[] = {KL_SPHERE, KL_BOX, KL_CAPSULE, KL_HULL, KL_CYLINDER, KL_CONE};
  return kinds[drawBelow(DIM == 2 ? 4 : 6)];
}

static int createHull(NAMED(KlGeometry) **out) {
  float points[MOST_POINTS * DIM] = {0};
  int count = DIM + 1 + drawBelow(MOST_POINTS - DIM), axis;
  /* The first points are a simplex, so that there is always a volume. */
  for (axis = 0; axis < DIM; axis++) points[axis * DIM + axis] = 0.5f;
  drawMany(points + (DIM + 1) * DIM, (count - DIM - 1) * DIM, -0.5f, 0.5f);
  return NAMED(klHullCreate)(out, points, count);
}

static int createCompound(NAMED(KlGeometry) **out) {
  Shape children[CHILDREN];
  int i;
  for (i = 0; i < CHILDREN; i++) {
    drawShape(&children[i], drawConvexKind());
    drawMany(children[i].offset, DIM, -0.5f, 0.5f);
    drawTurn((float *)&children[i].rotation);
  }
  return NAMED(klCompoundCreate)(out, children, CHILDREN);
}

static int createGround(NAMED(KlGeometry) **out) {
  enum { POINTS = DIM == 2 ? SIDE : SIDE * SIDE };
  static float points[POINTS][DIM];
  static int indices[6 * POINTS];
  int *next = indices, i, faces;
  for (i = 0; i < POINTS; i++) {
    points[i][0] = (float)(i % SIDE - SIDE / 2);
    points[i][1] = draw(-0.25f, 0.25f);
#if DIM == 2
    if (i > 0) *next++ = i, *next++ = i - 1;
#else
    points[i][2] = (float)(i / SIDE - SIDE / 2);
    if (i % SIDE == 0 || i < SIDE) continue;
    *next++ = i, *next++ = i - SIDE, *next++ = i - 1;
    *next++ = i - 1, *next++ = i - SIDE, *next++ = i - SIDE - 1;
#endif
  }
  faces = (int)(next - indices) / DIM;
  if (drawBelow(2)) return NAMED(klMeshCreate)(out, points[0], POINTS, indices, faces);
  return NAMED(klMeshCreateWithFlags)(out, points[0], POINTS, indices, faces, KL_MESH_CLOCKWISE | KL_MESH_TWO_SIDED);
}

void drawShape(Shape *shape, int kind) {
  NAMED(KlGeometry) *geometry = NULL;
  memset(shape, 0, sizeof *shape);
  shape->kind = kind;
  drawMany(shape->size, DIM, 0.25f, 0.75f);
  if (kind == KL_HULL) feedAnswer(createHull(&geometry));
  if (kind == KL_COMPOUND) feedAnswer(createCompound(&geometry));
  if (kind == KL_MESH) feedAnswer(createGround(&geometry));
  if (geometry) shape->geometry = made[madeCount++] = geometry;
}

void destroyShapes(void) {
  while (madeCount > 0) NAMED(klGeometryDestroy)(made[--madeCount]);
}
