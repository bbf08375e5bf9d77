/* Level 1: the article's routines. */

#include <string.h>

#include "hash.h"
#include "kolari_legacy.h"

enum { CASES = 5000 };

#if DIM == 2
#define BALL_BALL(deep) (deep ? circleCircleIntersectionDeep : circleCircleIntersection)
#define BALL_BOX(deep) (deep ? circleRectIntersectionDeep : circleRectIntersection)
#define BOX_BOX(deep) (deep ? rectRectIntersectionDeep : rectRectIntersection)
#else
#define BALL_BALL(deep) (deep ? sphereSphereIntersectionDeep : sphereSphereIntersection)
#define BALL_BOX(deep) (deep ? sphereBoxIntersectionDeep : sphereBoxIntersection)
#define BOX_BOX(deep) (deep ? boxBoxIntersectionDeep : boxBoxIntersection)
#endif

typedef struct {
  float position[DIM], size[DIM], turn[4];
} Box;

static struct {
  float first[8 * DIM], second[8 * DIM], normal[DIM];
  int count;
} out;

static void feedOutputs(int answer) {
  feedAnswer(answer);
  feed(&out, sizeof out);
  memset(&out, 0, sizeof out);
}

static void drawBox(Box *box) {
  drawMany(box->position, DIM, -1, 1);
  drawMany(box->size, DIM, 0.25f, 1.25f);
  drawTurn(box->turn);
}

static void hashIntersections(void) {
  Box a, b;
  int i;
  for (i = 0; i < CASES; i++) {
    beginCase();
    drawBox(&a);
    drawBox(&b);
#define CONTACT out.first, out.second, out.normal
#define BOX(box) box.position, box.size, TURN(box.turn)
    feedOutputs(BALL_BALL(i % 2)(a.position, a.size[0], b.position, b.size[0], CONTACT));
    feedOutputs(BALL_BOX(i % 2)(a.position, a.size[0], BOX(b), CONTACT));
    feedOutputs(BOX_BOX(i % 2)(BOX(a), BOX(b), CONTACT, &out.count));
  }
  report("intersections", DIM);
}

static void drawBody(NAMED(RIGIDBODY) *body) {
  float *inertia = (float *)&body->inverseMomentOfInertia;
  size_t i;
  memset(body, 0, sizeof *body);
  drawMany(body->position, DIM, -2, 2);
  drawMany(body->velocity, DIM, -4, 4);
  drawTurn((float *)&body->orientation);
  drawMany((float *)&body->angularVelocity, sizeof body->angularVelocity / sizeof(float), -4, 4);
  body->inverseMass = draw(0, 2);
  for (i = 0; i < sizeof body->inverseMomentOfInertia / sizeof(float); i += 4) inertia[i] = draw(0, 2);
}

static void hashImpulses(void) {
  NAMED(RIGIDBODY) a, b;
  float point[DIM], turn[4], impulse[DIM];
  int i;
  for (i = 0; i < CASES; i++) {
    beginCase();
    drawBody(&a);
    drawBody(&b);
    drawMany(point, DIM, -2, 2);
    drawTurn(turn);
#if DIM == 2
    extractXAxisFromAngle(out.normal, turn[0]);
#else
    extractXAxisFromQuaternion(out.normal, turn);
#endif
    pointVelocity(out.first, point, &a);
    pointVelocity(out.second, point, &b);
    computeImpulse(impulse, draw(0, 1), out.first, out.second, point, out.normal, &a, &b);
    applyImpulseToBody(&a, impulse, point);
    feed(&a, sizeof a);
    feedOutputs(impulse[0] != 0);
  }
  report("impulses", DIM);
}

/* The routines whose names and parameters differ between the dimensions. */
static void feedOwnGeometry(const Box *box, const float *a, const float *b, const float *c) {
  float x[DIM], y[DIM];
#if DIM == 2
  extractXAxisFromAngle(x, box->turn[0]);
  extractYAxisFromAngle(y, box->turn[0]);
  clipLineSegmentToRect(a, b, box->position, x, y, box->size, out.first);
  feedOutputs(isPointInFrontOfLine(c, box->position, y));
#else
  float z[3], d[3];
  int axis;
  for (axis = 0; axis < 3; axis++) d[axis] = a[axis] - b[axis] + c[axis];
  extractXAxisFromQuaternion(x, box->turn);
  extractYAxisFromQuaternion(y, box->turn);
  extractZAxisFromQuaternion(z, box->turn);
  clipLineSegmentToBox(a, b, box->position, x, y, z, box->size, out.first);
  closestPointOnQuad(out.second, a, b, c, d, box->position);
  feedOutputs(isPointInFrontOfPlane(c, box->position, y));
  closestPointsOnLines(a, b, c, d, out.first, out.second);
  feedOutputs(0);
  clipQuadToBox(a, b, c, d, box->position, x, y, z, box->size, out.first, &out.count);
  feedOutputs(out.count);
#endif
}

static void hashGeometry(void) {
  Box box;
  float a[DIM], b[DIM], c[DIM];
  int i;
  for (i = 0; i < CASES; i++) {
    beginCase();
    drawBox(&box);
    drawMany(a, DIM, -2, 2);
    drawMany(b, DIM, -2, 2);
    drawMany(c, DIM, -2, 2);
    closestPointOnLineSegment(out.normal, a, b, c);
    feedOwnGeometry(&box, a, b, c);
  }
  report("geometry", DIM);
}

void NAMED(hashLegacy)(void) {
  hashIntersections();
  hashImpulses();
  hashGeometry();
}
