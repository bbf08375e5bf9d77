/*
 * kolari's drop-in: the routines of Markus Ilmola's "Fysiikkaa peliohjelmoijille, osa 3: Tormaykset" (Physics for
 * game programmers, part 3: Collisions), with the article's names and parameters. MIT licence.
 * Generated from src/ffi. Do not edit.
 *
 * Define any of these before including it:
 *
 *   KOLARI_DIM        2 or 3 (the default): what CONTACTPOINT, computeImpulse, applyImpulseToBody, pointVelocity and
 *                     closestPointOnLineSegment mean.
 *   KOLARI_OWN_TYPES  You have declared RIGIDBODY2D or RIGIDBODY3D, and CONTACTPOINT. The body needs the members of
 *                     KlLegacyBody2D or KlLegacyBody3D, in any order and among any others.
 *   KOLARI_DEEP       The six intersection tests mean their Deep twins.
 *
 * With KOLARI_OWN_TYPES, these too:
 *
 *   KOLARI_REAL       The type of your numbers, such as double. Every routine then takes and gives those, and your
 *                     body's members are those. They are rounded to floats on the way in.
 *   KOLARI_POSITION(body, k), KOLARI_VELOCITY, KOLARI_ORIENTATION, KOLARI_ANGULAR_VELOCITY, KOLARI_INVERSE_MASS,
 *   KOLARI_INVERSE_INERTIA
 *                     For a member that has another name or type: the expression for its number k, given a pointer to
 *                     your body, such as (body)->speed[k]. The two velocities are also assigned to.
 *
 * Tests     They return 1 for a contact: i1 is on the first shape, i2 is on the second, and the unit normal points
 *           from the second to the first. They return 0 when the shapes are apart or, the Deep twins aside, too deep
 *           in each other. Then iCount is 0 and nothing else is written.
 * Turning   Angles are radians, anticlockwise. Quaternions are w, x, y, z, of any non-zero length.
 * Bad input A null pointer, NaN, infinity, negative size or mass, or zero quaternion gives no contact or a zero
 *           result, and leaves a body as it was. So may a number beyond 1e18. klSetErrorCallback lets you hear of it.
 * Threads   Any thread may call any routine. None allocates, and an output may be the same array as an input.
 * Floats    No routine traps, whatever you have unmasked, and your floating-point mode is left as it was.
 * Callback  The error callback runs in your mode, and must return: it may not throw, longjmp or end the thread.
 */
#ifndef KOLARI_LEGACY_H
#define KOLARI_LEGACY_H

#include <stddef.h>

/* The calling convention of every function and callback. Declare your callbacks with it if your compiler has another
   default, as with /Gz or /Gr. */
#ifndef KL_CDECL
#if defined(_WIN32) || defined(__WIN32__)
#define KL_CDECL __cdecl
#else
#define KL_CDECL
#endif
#endif

#ifdef __cplusplus
extern "C" {
#endif

/* ---- Version and errors (kolari.h has this section too) ---- */

#ifndef KOLARI_STATUS_H
#define KOLARI_STATUS_H

/**
 * The version of this header: major * 10000 + minor * 100 + patch.
 */
#define KOLARI_VERSION 200

/**
 * A pointer that is needed is null.
 */
#define KL_ERROR_NULL -1

/**
 * A number is NaN, infinite, or greater in magnitude than 1e18.
 */
#define KL_ERROR_NOT_FINITE -2

/**
 * A number is outside its range: a negative size, count or mass, a zero quaternion, a time step of zero.
 */
#define KL_ERROR_RANGE -3

/**
 * A joint's or a shape's kind is unknown, absent from this dimension, or not that of its geometry.
 */
#define KL_ERROR_KIND -4

/**
 * A reserved word or an unknown flag is set.
 */
#define KL_ERROR_RESERVED -5

/**
 * An index names nothing.
 */
#define KL_ERROR_INDEX -6

/**
 * The geometry has no volume, or no area in 2D.
 */
#define KL_ERROR_DEGENERATE -7

/**
 * The question has no answer for these kinds of shape, such as two planes.
 */
#define KL_ERROR_UNSUPPORTED -8

/**
 * A body that has mass has a mesh for its shape. Give it a compound.
 */
#define KL_ERROR_MOVING_MESH -9

/**
 * A body layout or a structSize cannot be right.
 */
#define KL_ERROR_LAYOUT -10

/**
 * Two bodies, or two joints, have the same id.
 */
#define KL_ERROR_DUPLICATE_ID -11

/**
 * There are more points, triangles, bodies, joints or contacts than the stated limit.
 */
#define KL_ERROR_LIMIT -12

/**
 * The allocator gave no memory.
 */
#define KL_ERROR_MEMORY -13

/**
 * The allocator cannot change while a scene or geometry exists.
 */
#define KL_ERROR_IN_USE -14

/**
 * The library caught a fault of its own. The scene has forgotten its caches, and can be used again.
 */
#define KL_ERROR_INTERNAL -15

/**
 * A snapshot is cut short, damaged, of a newer format, or for other bodies or joints.
 */
#define KL_ERROR_SNAPSHOT -16

/**
 * Hears of bad input to a routine of kolari_legacy.h, on the thread that called it. routine is its name.
 */
typedef void (KL_CDECL *KlErrorCallback)(const char *routine, int error, void *user);

/**
 * The version of the library that is linked, in the form of KOLARI_VERSION. Any at least as new as the header will do.
 */
int KL_CDECL klVersion(void);

/**
 * An error code in English. The text is never null, and lasts as long as the library is loaded.
 */
const char *KL_CDECL klErrorText(int error);

/**
 * Sets the one function that hears of bad input to the routines of kolari_legacy.h, which have no error code to
 * return. Null, the default, hears nothing. Any thread may call this at any time.
 */
void KL_CDECL klSetErrorCallback(KlErrorCallback callback, void *user);

#endif

/* ---- Circles and spheres ---- */

/**
 * Whether two circles, with centres p and radii r, touch or overlap. It is too deep when either centre is inside the
 * other circle.
 */
int KL_CDECL circleCircleIntersection(const float p1[2],
                                      float r1,
                                      const float p2[2],
                                      float r2,
                                      float i1[2],
                                      float i2[2],
                                      float normal[2]);

/**
 * As circleCircleIntersection, but no overlap is too deep. Circles with the same centre part along y.
 */
int KL_CDECL circleCircleIntersectionDeep(const float p1[2],
                                          float r1,
                                          const float p2[2],
                                          float r2,
                                          float i1[2],
                                          float i2[2],
                                          float normal[2]);

/**
 * Whether two spheres, with centres p and radii r, touch or overlap. It is too deep when either centre is inside the
 * other sphere.
 */
int KL_CDECL sphereSphereIntersection(const float p1[3],
                                      float r1,
                                      const float p2[3],
                                      float r2,
                                      float i1[3],
                                      float i2[3],
                                      float normal[3]);

/**
 * As sphereSphereIntersection, but no overlap is too deep. Spheres with the same centre part along y.
 */
int KL_CDECL sphereSphereIntersectionDeep(const float p1[3],
                                          float r1,
                                          const float p2[3],
                                          float r2,
                                          float i1[3],
                                          float i2[3],
                                          float normal[3]);

/**
 * Whether a circle touches or overlaps a rectangle that has centre p2, half extents r2 and angle a. It is too deep
 * when the circle's centre is in the rectangle.
 */
int KL_CDECL circleRectIntersection(const float p1[2],
                                    float r1,
                                    const float p2[2],
                                    const float r2[2],
                                    float a,
                                    float i1[2],
                                    float i2[2],
                                    float normal[2]);

/**
 * As circleRectIntersection, but no overlap is too deep. A centre in the rectangle leaves by the nearest side.
 */
int KL_CDECL circleRectIntersectionDeep(const float p1[2],
                                        float r1,
                                        const float p2[2],
                                        const float r2[2],
                                        float a,
                                        float i1[2],
                                        float i2[2],
                                        float normal[2]);

/**
 * Whether a sphere touches or overlaps a box that has centre p2, half extents r2 and orientation q. It is too deep
 * when the sphere's centre is in the box.
 */
int KL_CDECL sphereBoxIntersection(const float p1[3],
                                   float r1,
                                   const float p2[3],
                                   const float r2[3],
                                   const float q[4],
                                   float i1[3],
                                   float i2[3],
                                   float normal[3]);

/**
 * As sphereBoxIntersection, but no overlap is too deep. A centre in the box leaves by the nearest face.
 */
int KL_CDECL sphereBoxIntersectionDeep(const float p1[3],
                                       float r1,
                                       const float p2[3],
                                       const float r2[3],
                                       const float q[4],
                                       float i1[3],
                                       float i2[3],
                                       float normal[3]);

/* ---- Rectangles and boxes ---- */

/**
 * Whether two rectangles, with centres p, half extents r and angles a, touch or overlap. i1 and i2 need room for 2
 * points (4 floats) each, and iCount says how many there are. It is too deep when more than two corners of one
 * rectangle are behind the other's side of least overlap.
 */
int KL_CDECL rectRectIntersection(const float p1[2],
                                  const float r1[2],
                                  float a1,
                                  const float p2[2],
                                  const float r2[2],
                                  float a2,
                                  float *i1,
                                  float *i2,
                                  float normal[2],
                                  int *iCount);

/**
 * As rectRectIntersection, but no overlap is too deep.
 */
int KL_CDECL rectRectIntersectionDeep(const float p1[2],
                                      const float r1[2],
                                      float a1,
                                      const float p2[2],
                                      const float r2[2],
                                      float a2,
                                      float *i1,
                                      float *i2,
                                      float normal[2],
                                      int *iCount);

/**
 * Whether two boxes, with centres p, half extents r and orientations q, touch or overlap. i1 and i2 need room for 8
 * points (24 floats) each, and iCount says how many there are. It is too deep when the least overlap is along a
 * face's normal, and more than four corners of the other box are behind that face.
 */
int KL_CDECL boxBoxIntersection(const float p1[3],
                                const float r1[3],
                                const float q1[4],
                                const float p2[3],
                                const float r2[3],
                                const float q2[4],
                                float *i1,
                                float *i2,
                                float normal[3],
                                int *iCount);

/**
 * As boxBoxIntersection, but no overlap is too deep.
 */
int KL_CDECL boxBoxIntersectionDeep(const float p1[3],
                                    const float r1[3],
                                    const float q1[4],
                                    const float p2[3],
                                    const float r2[3],
                                    const float q2[4],
                                    float *i1,
                                    float *i2,
                                    float normal[3],
                                    int *iCount);

/* ---- Impulses ---- */

/**
 * A body in the plane, as the impulse routines read it.
 */
typedef struct {
  /**
   * Of the centre of mass.
   */
  float position[2];
  /**
   * Of the centre of mass.
   */
  float velocity[2];
  /**
   * Radians, anticlockwise.
   */
  float orientation;
  /**
   * Radians in unit time, anticlockwise.
   */
  float angularVelocity;
  /**
   * 0 for a body that cannot be moved.
   */
  float inverseMass;
  /**
   * 0 for a body that cannot be turned.
   */
  float inverseMomentOfInertia;
} KlLegacyBody2D;

/**
 * A body in space, as the impulse routines read it.
 */
typedef struct {
  /**
   * Of the centre of mass.
   */
  float position[3];
  /**
   * Of the centre of mass.
   */
  float velocity[3];
  /**
   * A quaternion w, x, y, z. It must not be zero, even in a body that cannot be turned.
   */
  float orientation[4];
  /**
   * In world axes.
   */
  float angularVelocity[3];
  /**
   * 0 for a body that cannot be moved.
   */
  float inverseMass;
  /**
   * A matrix in the body's own axes, row by row. All 0 for a body that cannot be turned.
   */
  float inverseMomentOfInertia[9];
} KlLegacyBody3D;

/**
 * The impulse on b1 that makes two bodies bounce at p with restitution e; b2 takes its negative. v1 and v2 are their
 * velocities at p, and n is the unit normal. It does not ask whether they approach. Two immovable bodies give zero.
 */
void KL_CDECL computeImpulse2D(float impulse[2],
                               float e,
                               const float v1[2],
                               const float v2[2],
                               const float p[2],
                               const float n[2],
                               const KlLegacyBody2D *b1,
                               const KlLegacyBody2D *b2);

/**
 * The impulse on b1 that makes two bodies bounce at p with restitution e; b2 takes its negative. v1 and v2 are their
 * velocities at p, and n is the unit normal. It does not ask whether they approach. Two immovable bodies give zero.
 */
void KL_CDECL computeImpulse3D(float impulse[3],
                               float e,
                               const float v1[3],
                               const float v2[3],
                               const float p[3],
                               const float n[3],
                               const KlLegacyBody3D *b1,
                               const KlLegacyBody3D *b2);

/**
 * Changes a body's velocity and angular velocity by an impulse at the point p.
 */
void KL_CDECL applyImpulseToBody2D(KlLegacyBody2D *b, const float impulse[2], const float p[2]);

/**
 * Changes a body's velocity and angular velocity by an impulse at the point p.
 */
void KL_CDECL applyImpulseToBody3D(KlLegacyBody3D *b, const float impulse[3], const float p[3]);

/**
 * The velocity of the point of a body that is at p.
 */
void KL_CDECL pointVelocity2D(float result[2], const float p[2], const KlLegacyBody2D *b);

/**
 * The velocity of the point of a body that is at p.
 */
void KL_CDECL pointVelocity3D(float result[3], const float p[3], const KlLegacyBody3D *b);

/* ---- Axes, closest points and clipping ---- */

/**
 * The x axis of a body at angle a.
 */
void KL_CDECL extractXAxisFromAngle(float x[2], float a);

/**
 * The y axis of a body at angle a.
 */
void KL_CDECL extractYAxisFromAngle(float y[2], float a);

/**
 * The x axis, of unit length, of a body with orientation q.
 */
void KL_CDECL extractXAxisFromQuaternion(float v[3], const float q[4]);

/**
 * The y axis, of unit length, of a body with orientation q.
 */
void KL_CDECL extractYAxisFromQuaternion(float v[3], const float q[4]);

/**
 * The z axis, of unit length, of a body with orientation q.
 */
void KL_CDECL extractZAxisFromQuaternion(float v[3], const float q[4]);

/**
 * Whether p is on the line, or on the side of it that the normal points to.
 */
int KL_CDECL isPointInFrontOfLine(const float p[2], const float lineOrigin[2], const float lineNormal[2]);

/**
 * Whether p is on the plane, or on the side of it that the normal points to.
 */
int KL_CDECL isPointInFrontOfPlane(const float p[3], const float planeOrigin[3], const float planeNormal[3]);

/**
 * The point of the segment from a to b that is nearest to p.
 */
void KL_CDECL closestPointOnLineSegment2D(float result[2], const float a[2], const float b[2], const float p[2]);

/**
 * The point of the segment from a to b that is nearest to p.
 */
void KL_CDECL closestPointOnLineSegment3D(float result[3], const float a[3], const float b[3], const float p[3]);

/**
 * The point of a flat, convex quad that is nearest to p. The corners go round it in either direction.
 */
void KL_CDECL closestPointOnQuad(float result[3],
                                 const float c1[3],
                                 const float c2[3],
                                 const float c3[3],
                                 const float c4[3],
                                 const float p[3]);

/**
 * The point of each endless line that is nearest to the other. Parallel lines give the first one's origin, and a
 * line whose direction is zero is a point.
 */
void KL_CDECL closestPointsOnLines(const float line1Origin[3],
                                   const float line1Direction[3],
                                   const float line2Origin[3],
                                   const float line2Direction[3],
                                   float result1[3],
                                   float result2[3]);

/**
 * Cuts the segment from a to b to a rectangle, given by its centre, unit axes and half extents. result takes the two
 * new ends (4 floats). A segment that misses the rectangle is not cut by a side that it lies wholly beyond.
 */
void KL_CDECL clipLineSegmentToRect(const float a[2],
                                    const float b[2],
                                    const float rectOrigin[2],
                                    const float rectXAxis[2],
                                    const float rectYAxis[2],
                                    const float rectRadius[2],
                                    float *result);

/**
 * Cuts the segment from a to b to a box, given by its centre, unit axes and half extents. result takes the two new
 * ends (6 floats). A segment that misses the box is not cut by a side that it lies wholly beyond.
 */
void KL_CDECL clipLineSegmentToBox(const float a[3],
                                   const float b[3],
                                   const float boxOrigin[3],
                                   const float boxXAxis[3],
                                   const float boxYAxis[3],
                                   const float boxZAxis[3],
                                   const float boxRadius[3],
                                   float *result);

/**
 * Cuts a flat, convex quad to a box, given by its centre, unit axes and half extents. result needs room for 8
 * corners (24 floats), and count says how many there are. Of 9 or 10, those that add least area are left out.
 */
void KL_CDECL clipQuadToBox(const float c1[3],
                            const float c2[3],
                            const float c3[3],
                            const float c4[3],
                            const float boxOrigin[3],
                            const float boxXAxis[3],
                            const float boxYAxis[3],
                            const float boxZAxis[3],
                            const float boxRadius[3],
                            float *result,
                            int *count);

#ifdef __cplusplus
}
#endif

/* ---- Your own numbers ---- */

#ifdef KOLARI_OWN_TYPES

#if defined(__GNUC__) || defined(__clang__)
#define KOLARI_WRAPPER static __inline__ __attribute__((__unused__))
#elif defined(_MSC_VER)
#define KOLARI_WRAPPER static __inline
#else
#define KOLARI_WRAPPER static
#endif

#ifdef __cplusplus
#define KOLARI_FLOAT(number) static_cast<float>(number)
#else
#define KOLARI_FLOAT(number) ((float)(number))
#endif

#elif defined(KOLARI_REAL)
#error "KOLARI_REAL needs KOLARI_OWN_TYPES"
#endif

#ifdef KOLARI_REAL /* Each routine gets a wrapper, which copies its arguments to floats and its results back. */

typedef KOLARI_REAL KlLegacyReal;
typedef const KlLegacyReal *KlLegacyIn;
typedef KlLegacyReal *KlLegacyOut;

/* The floats of one call, and for each the place of your number if it is a result. A box test has the most. */
typedef struct {
  float floats[71];
  KlLegacyOut results[71];
  int count;
} KlLegacyCall;

/* 2 to the power of 127, which every compiler holds exactly. A result that still has it was not written. */
#define KOLARI_UNWRITTEN 170141183460469231731687303715884105728.0f

/* Gives floats for an input, or room for a result. Null stays null, and the library then reports it. */
KOLARI_WRAPPER float *klLegacyFloats(KlLegacyCall *klCall, KlLegacyIn klInput, KlLegacyOut klResult, int klCount) {
  float *klFloats = klCall->floats + klCall->count;
  int klIndex;
  if (!klInput && !klResult) return NULL;
  for (klIndex = 0; klIndex < klCount; klIndex++) {
    klFloats[klIndex] = klInput ? KOLARI_FLOAT(klInput[klIndex]) : KOLARI_UNWRITTEN;
    klCall->results[klCall->count++] = klResult ? klResult + klIndex : NULL;
  }
  return klFloats;
}

/* Copies back the results that were written, and passes the routine's answer on. */
KOLARI_WRAPPER int klLegacyFinish(const KlLegacyCall *klCall, int klAnswer) {
  int klIndex;
  for (klIndex = 0; klIndex < klCall->count; klIndex++) {
    if (klCall->results[klIndex] && klCall->floats[klIndex] != KOLARI_UNWRITTEN) {
      *klCall->results[klIndex] = klCall->floats[klIndex];
    }
  }
  return klAnswer;
}

#define KOLARI_IN(numbers, count) klLegacyFloats(&klCall, numbers, NULL, count)
#define KOLARI_OUT(numbers, count) klLegacyFloats(&klCall, NULL, numbers, count)
#define KOLARI_CALL(call) { KlLegacyCall klCall; klCall.count = 0; call; klLegacyFinish(&klCall, 0); }

#define KOLARI_ROUTINE(name, parameters, arguments) \
  KOLARI_WRAPPER void klReal_##name parameters KOLARI_CALL(name arguments)
#define KOLARI_TEST(name, parameters, arguments) \
  KOLARI_WRAPPER int klReal_##name parameters { \
    KlLegacyCall klCall; \
    klCall.count = 0; \
    return klLegacyFinish(&klCall, name arguments); \
  }
#define KOLARI_TWINS(name, parameters, arguments) \
  KOLARI_TEST(name, parameters, arguments) KOLARI_TEST(name##Deep, parameters, arguments)

KOLARI_TWINS(circleCircleIntersection,
  (KlLegacyIn p1, KOLARI_REAL r1, KlLegacyIn p2, KOLARI_REAL r2, KlLegacyOut i1, KlLegacyOut i2, KlLegacyOut normal),
  (KOLARI_IN(p1, 2), KOLARI_FLOAT(r1), KOLARI_IN(p2, 2), KOLARI_FLOAT(r2), KOLARI_OUT(i1, 2), KOLARI_OUT(i2, 2),
   KOLARI_OUT(normal, 2)))
KOLARI_TWINS(circleRectIntersection,
  (KlLegacyIn p1, KOLARI_REAL r1, KlLegacyIn p2, KlLegacyIn r2, KOLARI_REAL a, KlLegacyOut i1, KlLegacyOut i2,
   KlLegacyOut normal),
  (KOLARI_IN(p1, 2), KOLARI_FLOAT(r1), KOLARI_IN(p2, 2), KOLARI_IN(r2, 2), KOLARI_FLOAT(a), KOLARI_OUT(i1, 2),
   KOLARI_OUT(i2, 2), KOLARI_OUT(normal, 2)))
KOLARI_TWINS(rectRectIntersection,
  (KlLegacyIn p1, KlLegacyIn r1, KOLARI_REAL a1, KlLegacyIn p2, KlLegacyIn r2, KOLARI_REAL a2, KlLegacyOut i1,
   KlLegacyOut i2, KlLegacyOut normal, int *iCount),
  (KOLARI_IN(p1, 2), KOLARI_IN(r1, 2), KOLARI_FLOAT(a1), KOLARI_IN(p2, 2), KOLARI_IN(r2, 2), KOLARI_FLOAT(a2),
   KOLARI_OUT(i1, 4), KOLARI_OUT(i2, 4), KOLARI_OUT(normal, 2), iCount))
KOLARI_TWINS(sphereSphereIntersection,
  (KlLegacyIn p1, KOLARI_REAL r1, KlLegacyIn p2, KOLARI_REAL r2, KlLegacyOut i1, KlLegacyOut i2, KlLegacyOut normal),
  (KOLARI_IN(p1, 3), KOLARI_FLOAT(r1), KOLARI_IN(p2, 3), KOLARI_FLOAT(r2), KOLARI_OUT(i1, 3), KOLARI_OUT(i2, 3),
   KOLARI_OUT(normal, 3)))
KOLARI_TWINS(sphereBoxIntersection,
  (KlLegacyIn p1, KOLARI_REAL r1, KlLegacyIn p2, KlLegacyIn r2, KlLegacyIn q, KlLegacyOut i1, KlLegacyOut i2,
   KlLegacyOut normal),
  (KOLARI_IN(p1, 3), KOLARI_FLOAT(r1), KOLARI_IN(p2, 3), KOLARI_IN(r2, 3), KOLARI_IN(q, 4), KOLARI_OUT(i1, 3),
   KOLARI_OUT(i2, 3), KOLARI_OUT(normal, 3)))
KOLARI_TWINS(boxBoxIntersection,
  (KlLegacyIn p1, KlLegacyIn r1, KlLegacyIn q1, KlLegacyIn p2, KlLegacyIn r2, KlLegacyIn q2, KlLegacyOut i1,
   KlLegacyOut i2, KlLegacyOut normal, int *iCount),
  (KOLARI_IN(p1, 3), KOLARI_IN(r1, 3), KOLARI_IN(q1, 4), KOLARI_IN(p2, 3), KOLARI_IN(r2, 3), KOLARI_IN(q2, 4),
   KOLARI_OUT(i1, 24), KOLARI_OUT(i2, 24), KOLARI_OUT(normal, 3), iCount))
KOLARI_TEST(isPointInFrontOfLine,
  (KlLegacyIn p, KlLegacyIn origin, KlLegacyIn normal),
  (KOLARI_IN(p, 2), KOLARI_IN(origin, 2), KOLARI_IN(normal, 2)))
KOLARI_TEST(isPointInFrontOfPlane,
  (KlLegacyIn p, KlLegacyIn origin, KlLegacyIn normal),
  (KOLARI_IN(p, 3), KOLARI_IN(origin, 3), KOLARI_IN(normal, 3)))
KOLARI_ROUTINE(extractXAxisFromAngle, (KlLegacyOut x, KOLARI_REAL a), (KOLARI_OUT(x, 2), KOLARI_FLOAT(a)))
KOLARI_ROUTINE(extractYAxisFromAngle, (KlLegacyOut y, KOLARI_REAL a), (KOLARI_OUT(y, 2), KOLARI_FLOAT(a)))
KOLARI_ROUTINE(extractXAxisFromQuaternion, (KlLegacyOut v, KlLegacyIn q), (KOLARI_OUT(v, 3), KOLARI_IN(q, 4)))
KOLARI_ROUTINE(extractYAxisFromQuaternion, (KlLegacyOut v, KlLegacyIn q), (KOLARI_OUT(v, 3), KOLARI_IN(q, 4)))
KOLARI_ROUTINE(extractZAxisFromQuaternion, (KlLegacyOut v, KlLegacyIn q), (KOLARI_OUT(v, 3), KOLARI_IN(q, 4)))
KOLARI_ROUTINE(closestPointOnLineSegment2D,
  (KlLegacyOut result, KlLegacyIn a, KlLegacyIn b, KlLegacyIn p),
  (KOLARI_OUT(result, 2), KOLARI_IN(a, 2), KOLARI_IN(b, 2), KOLARI_IN(p, 2)))
KOLARI_ROUTINE(closestPointOnLineSegment3D,
  (KlLegacyOut result, KlLegacyIn a, KlLegacyIn b, KlLegacyIn p),
  (KOLARI_OUT(result, 3), KOLARI_IN(a, 3), KOLARI_IN(b, 3), KOLARI_IN(p, 3)))
KOLARI_ROUTINE(closestPointOnQuad,
  (KlLegacyOut result, KlLegacyIn c1, KlLegacyIn c2, KlLegacyIn c3, KlLegacyIn c4, KlLegacyIn p),
  (KOLARI_OUT(result, 3), KOLARI_IN(c1, 3), KOLARI_IN(c2, 3), KOLARI_IN(c3, 3), KOLARI_IN(c4, 3), KOLARI_IN(p, 3)))
KOLARI_ROUTINE(closestPointsOnLines,
  (KlLegacyIn origin1, KlLegacyIn direction1, KlLegacyIn origin2, KlLegacyIn direction2, KlLegacyOut result1,
   KlLegacyOut result2),
  (KOLARI_IN(origin1, 3), KOLARI_IN(direction1, 3), KOLARI_IN(origin2, 3), KOLARI_IN(direction2, 3),
   KOLARI_OUT(result1, 3), KOLARI_OUT(result2, 3)))
KOLARI_ROUTINE(clipLineSegmentToRect,
  (KlLegacyIn a, KlLegacyIn b, KlLegacyIn origin, KlLegacyIn x, KlLegacyIn y, KlLegacyIn r, KlLegacyOut result),
  (KOLARI_IN(a, 2), KOLARI_IN(b, 2), KOLARI_IN(origin, 2), KOLARI_IN(x, 2), KOLARI_IN(y, 2), KOLARI_IN(r, 2),
   KOLARI_OUT(result, 4)))
KOLARI_ROUTINE(clipLineSegmentToBox,
  (KlLegacyIn a, KlLegacyIn b, KlLegacyIn origin, KlLegacyIn x, KlLegacyIn y, KlLegacyIn z, KlLegacyIn r,
   KlLegacyOut result),
  (KOLARI_IN(a, 3), KOLARI_IN(b, 3), KOLARI_IN(origin, 3), KOLARI_IN(x, 3), KOLARI_IN(y, 3), KOLARI_IN(z, 3),
   KOLARI_IN(r, 3), KOLARI_OUT(result, 6)))
KOLARI_ROUTINE(clipQuadToBox,
  (KlLegacyIn c1, KlLegacyIn c2, KlLegacyIn c3, KlLegacyIn c4, KlLegacyIn origin, KlLegacyIn x, KlLegacyIn y,
   KlLegacyIn z, KlLegacyIn r, KlLegacyOut result, int *count),
  (KOLARI_IN(c1, 3), KOLARI_IN(c2, 3), KOLARI_IN(c3, 3), KOLARI_IN(c4, 3), KOLARI_IN(origin, 3), KOLARI_IN(x, 3),
   KOLARI_IN(y, 3), KOLARI_IN(z, 3), KOLARI_IN(r, 3), KOLARI_OUT(result, 24), count))

#ifndef KOLARI_DEEP
#define circleCircleIntersection klReal_circleCircleIntersection
#define circleRectIntersection klReal_circleRectIntersection
#define rectRectIntersection klReal_rectRectIntersection
#define sphereSphereIntersection klReal_sphereSphereIntersection
#define sphereBoxIntersection klReal_sphereBoxIntersection
#define boxBoxIntersection klReal_boxBoxIntersection
#endif
#define circleCircleIntersectionDeep klReal_circleCircleIntersectionDeep
#define circleRectIntersectionDeep klReal_circleRectIntersectionDeep
#define rectRectIntersectionDeep klReal_rectRectIntersectionDeep
#define sphereSphereIntersectionDeep klReal_sphereSphereIntersectionDeep
#define sphereBoxIntersectionDeep klReal_sphereBoxIntersectionDeep
#define boxBoxIntersectionDeep klReal_boxBoxIntersectionDeep
#define isPointInFrontOfLine klReal_isPointInFrontOfLine
#define isPointInFrontOfPlane klReal_isPointInFrontOfPlane
#define extractXAxisFromAngle klReal_extractXAxisFromAngle
#define extractYAxisFromAngle klReal_extractYAxisFromAngle
#define extractXAxisFromQuaternion klReal_extractXAxisFromQuaternion
#define extractYAxisFromQuaternion klReal_extractYAxisFromQuaternion
#define extractZAxisFromQuaternion klReal_extractZAxisFromQuaternion
#define closestPointOnLineSegment2D klReal_closestPointOnLineSegment2D
#define closestPointOnLineSegment3D klReal_closestPointOnLineSegment3D
#define closestPointOnQuad klReal_closestPointOnQuad
#define closestPointsOnLines klReal_closestPointsOnLines
#define clipLineSegmentToRect klReal_clipLineSegmentToRect
#define clipLineSegmentToBox klReal_clipLineSegmentToBox
#define clipQuadToBox klReal_clipQuadToBox

#undef KOLARI_UNWRITTEN
#undef KOLARI_ROUTINE
#undef KOLARI_TEST
#undef KOLARI_TWINS

#elif defined(KOLARI_OWN_TYPES)

typedef float KlLegacyReal;

#define KOLARI_IN(numbers, count) numbers
#define KOLARI_OUT(numbers, count) numbers
#define KOLARI_CALL(call) call

#endif /* KOLARI_REAL */

/* ---- The article's names ---- */

#ifdef KOLARI_DEEP
#define circleCircleIntersection circleCircleIntersectionDeep
#define circleRectIntersection circleRectIntersectionDeep
#define rectRectIntersection rectRectIntersectionDeep
#define sphereSphereIntersection sphereSphereIntersectionDeep
#define sphereBoxIntersection sphereBoxIntersectionDeep
#define boxBoxIntersection boxBoxIntersectionDeep
#endif

#ifndef KOLARI_DIM
#define KOLARI_DIM 3
#endif

#if KOLARI_DIM == 2
#define KOLARI_NAMED(name) name##2D
#elif KOLARI_DIM == 3
#define KOLARI_NAMED(name) name##3D
#else
#error "KOLARI_DIM must be 2 or 3"
#endif

#define closestPointOnLineSegment KOLARI_NAMED(closestPointOnLineSegment)

#ifndef KOLARI_OWN_TYPES

/* The article's bodies. */
typedef KlLegacyBody2D RIGIDBODY2D;
typedef KlLegacyBody3D RIGIDBODY3D;

/* For your list of contacts: a point on each body, the normal from body2 to body1, and the mean of the two points. */
typedef struct {
  RIGIDBODY2D *body1, *body2;
  float p1[2], p2[2], normal[2], ap[2];
} CONTACTPOINT2D;

/* The same in space. */
typedef struct {
  RIGIDBODY3D *body1, *body2;
  float p1[3], p2[3], normal[3], ap[3];
} CONTACTPOINT3D;

typedef KOLARI_NAMED(CONTACTPOINT) CONTACTPOINT;

#define computeImpulse KOLARI_NAMED(computeImpulse)
#define applyImpulseToBody KOLARI_NAMED(applyImpulseToBody)
#define pointVelocity KOLARI_NAMED(pointVelocity)

#else /* The impulse routines copy your body's members by name. */

/* The members that your body has, but for those that you give a macro for. */
typedef struct {
  KlLegacyReal position[KOLARI_DIM], velocity[KOLARI_DIM], inverseMass;
#if KOLARI_DIM == 2
  KlLegacyReal orientation, angularVelocity, inverseMomentOfInertia;
#define KOLARI_ANGULAR(member, k) (&(member))[k]
#else
  KlLegacyReal orientation[4], angularVelocity[3], inverseMomentOfInertia[9];
#define KOLARI_ANGULAR(member, k) (member)[k]
#endif
} KlLegacyMembers;

/* Pointers can be subtracted only if their types agree. An error here means that your body's member is missing, or is
   not what KlLegacyMembers has. Define KOLARI_REAL, or the member's own macro: see the top of this file. */
#define KOLARI_SAME_TYPE(member) (void)sizeof(&klBody->member - &klExpected->member)

/* Never called: it checks those members while compiling. */
KOLARI_WRAPPER void klLegacyCheck(KOLARI_NAMED(RIGIDBODY) *klBody, KlLegacyMembers *klExpected) {
  (void)klBody;
  (void)klExpected;
#ifndef KOLARI_POSITION
#define KOLARI_POSITION(body, k) (body)->position[k]
  KOLARI_SAME_TYPE(position);
#endif
#ifndef KOLARI_VELOCITY
#define KOLARI_VELOCITY(body, k) (body)->velocity[k]
  KOLARI_SAME_TYPE(velocity);
#endif
#ifndef KOLARI_ORIENTATION
#define KOLARI_ORIENTATION(body, k) KOLARI_ANGULAR((body)->orientation, k)
  KOLARI_SAME_TYPE(orientation);
#endif
#ifndef KOLARI_ANGULAR_VELOCITY
#define KOLARI_ANGULAR_VELOCITY(body, k) KOLARI_ANGULAR((body)->angularVelocity, k)
  KOLARI_SAME_TYPE(angularVelocity);
#endif
#ifndef KOLARI_INVERSE_MASS
#define KOLARI_INVERSE_MASS(body, k) (body)->inverseMass
  KOLARI_SAME_TYPE(inverseMass);
#endif
#ifndef KOLARI_INVERSE_INERTIA
#define KOLARI_INVERSE_INERTIA(body, k) KOLARI_ANGULAR((body)->inverseMomentOfInertia, k)
  KOLARI_SAME_TYPE(inverseMomentOfInertia);
#endif
}

/* Counts klIndex through the numbers of a member of the copy. */
#define KOLARI_EACH(member) for (klIndex = 0; klIndex < KOLARI_COUNT(klCopy->member); klIndex++)
#ifdef __cplusplus
#define KOLARI_COUNT(member) static_cast<int>(sizeof(member) / sizeof(float))
#else
#define KOLARI_COUNT(member) (int)(sizeof(member) / sizeof(float))
#endif

/* Returns the copy, or null for a null body, which the library then reports. */
KOLARI_WRAPPER KOLARI_NAMED(KlLegacyBody) *klLegacyLoad(KOLARI_NAMED(KlLegacyBody) *klCopy,
                                                        const KOLARI_NAMED(RIGIDBODY) *klBody) {
  int klIndex;
  if (!klBody) return NULL;
  KOLARI_EACH(position) klCopy->position[klIndex] = KOLARI_FLOAT(KOLARI_POSITION(klBody, klIndex));
  KOLARI_EACH(velocity) klCopy->velocity[klIndex] = KOLARI_FLOAT(KOLARI_VELOCITY(klBody, klIndex));
  KOLARI_EACH(orientation) {
    KOLARI_ANGULAR(klCopy->orientation, klIndex) = KOLARI_FLOAT(KOLARI_ORIENTATION(klBody, klIndex));
  }
  KOLARI_EACH(angularVelocity) {
    KOLARI_ANGULAR(klCopy->angularVelocity, klIndex) = KOLARI_FLOAT(KOLARI_ANGULAR_VELOCITY(klBody, klIndex));
  }
  klCopy->inverseMass = KOLARI_FLOAT(KOLARI_INVERSE_MASS(klBody, 0));
  KOLARI_EACH(inverseMomentOfInertia) {
    KOLARI_ANGULAR(klCopy->inverseMomentOfInertia, klIndex) = KOLARI_FLOAT(KOLARI_INVERSE_INERTIA(klBody, klIndex));
  }
  return klCopy;
}

/* Writes the two velocities back. A number that has not changed keeps its precision. */
KOLARI_WRAPPER void klLegacyStore(KOLARI_NAMED(RIGIDBODY) *klBody, KOLARI_NAMED(KlLegacyBody) *klCopy) {
  int klIndex;
  KOLARI_EACH(velocity) {
    const float klNew = klCopy->velocity[klIndex];
    if (klNew != KOLARI_FLOAT(KOLARI_VELOCITY(klBody, klIndex))) KOLARI_VELOCITY(klBody, klIndex) = klNew;
  }
  KOLARI_EACH(angularVelocity) {
    const float klNew = KOLARI_ANGULAR(klCopy->angularVelocity, klIndex);
    if (klNew != KOLARI_FLOAT(KOLARI_ANGULAR_VELOCITY(klBody, klIndex))) {
      KOLARI_ANGULAR_VELOCITY(klBody, klIndex) = klNew;
    }
  }
}

#define KOLARI_VECTOR(numbers) KOLARI_IN(numbers, KOLARI_DIM)

/* As computeImpulse2D or computeImpulse3D. */
KOLARI_WRAPPER void computeImpulse(KlLegacyReal klImpulse[KOLARI_DIM], KlLegacyReal klE,
                                   const KlLegacyReal klV1[KOLARI_DIM], const KlLegacyReal klV2[KOLARI_DIM],
                                   const KlLegacyReal klP[KOLARI_DIM], const KlLegacyReal klN[KOLARI_DIM],
                                   const KOLARI_NAMED(RIGIDBODY) *klBody1, const KOLARI_NAMED(RIGIDBODY) *klBody2) {
  KOLARI_NAMED(KlLegacyBody) klCopy1, klCopy2;
  KOLARI_CALL(KOLARI_NAMED(computeImpulse)(KOLARI_OUT(klImpulse, KOLARI_DIM), KOLARI_FLOAT(klE), KOLARI_VECTOR(klV1),
                                           KOLARI_VECTOR(klV2), KOLARI_VECTOR(klP), KOLARI_VECTOR(klN),
                                           klLegacyLoad(&klCopy1, klBody1), klLegacyLoad(&klCopy2, klBody2)));
}

/* As applyImpulseToBody2D or applyImpulseToBody3D. */
KOLARI_WRAPPER void applyImpulseToBody(KOLARI_NAMED(RIGIDBODY) *klBody, const KlLegacyReal klImpulse[KOLARI_DIM],
                                       const KlLegacyReal klP[KOLARI_DIM]) {
  KOLARI_NAMED(KlLegacyBody) klCopy;
  KOLARI_CALL(KOLARI_NAMED(applyImpulseToBody)(klLegacyLoad(&klCopy, klBody), KOLARI_VECTOR(klImpulse),
                                               KOLARI_VECTOR(klP)));
  if (klBody) klLegacyStore(klBody, &klCopy);
}

/* As pointVelocity2D or pointVelocity3D. */
KOLARI_WRAPPER void pointVelocity(KlLegacyReal klResult[KOLARI_DIM], const KlLegacyReal klP[KOLARI_DIM],
                                  const KOLARI_NAMED(RIGIDBODY) *klBody) {
  KOLARI_NAMED(KlLegacyBody) klCopy;
  KOLARI_CALL(KOLARI_NAMED(pointVelocity)(KOLARI_OUT(klResult, KOLARI_DIM), KOLARI_VECTOR(klP),
                                          klLegacyLoad(&klCopy, klBody)));
}

#undef KOLARI_WRAPPER
#undef KOLARI_FLOAT
#undef KOLARI_IN
#undef KOLARI_OUT
#undef KOLARI_CALL
#undef KOLARI_SAME_TYPE
#undef KOLARI_EACH
#undef KOLARI_COUNT
#undef KOLARI_VECTOR

#endif /* KOLARI_OWN_TYPES */

#endif
