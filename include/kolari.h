/*
 * kolari: collision detection and impulse response for games that keep their own bodies. MIT licence.
 * Generated from src/ffi. Do not edit.
 *
 * Errors   A function that can fail returns an int. Zero or more is the answer; below zero is a KL_ERROR_ code, and
 *          your data is as it was. A pointer must be null or valid. A number must be finite, and no greater in
 *          magnitude than 1e18.
 * Units    Any consistent ones. Angles are radians, anticlockwise in 2D.
 * Turning  Quaternions are w, x, y, z. One of any non-zero length means its rotation.
 * Contacts A normal points from the second shape to the first. Depth is positive in overlap.
 * Threads  Any thread may call any function, but only one thread at a time may use a given scene.
 */
#ifndef KOLARI_H
#define KOLARI_H

#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

/* ---- Version and errors (kolari_legacy.h has this section too) ---- */

#ifndef KOLARI_STATUS_H
#define KOLARI_STATUS_H

/**
 * The version of this header: major * 10000 + minor * 100 + patch.
 */
#define KOLARI_VERSION 100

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
 * A shape's kind is unknown, absent from this dimension, or not that of its geometry.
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
 * Two bodies have the same id.
 */
#define KL_ERROR_DUPLICATE_ID -11

/**
 * There are more points, triangles, bodies or contacts than the stated limit.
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
 * Hears of bad input to a routine of kolari_legacy.h, on the thread that called it. routine is its name.
 */
typedef void (*KlErrorCallback)(const char *routine, int error, void *user);

/**
 * The version of the library that is linked, in the form of KOLARI_VERSION. Any at least as new as the header will do.
 */
int klVersion(void);

/**
 * An error code in English. The text is never null, and lasts as long as the library is loaded.
 */
const char *klErrorText(int error);

/**
 * Sets the one function that hears of bad input to the routines of kolari_legacy.h, which have no error code to
 * return. Null, the default, hears nothing. Any thread may call this at any time.
 */
void klSetErrorCallback(KlErrorCallback callback, void *user);

#endif

/* ---- Memory ---- */

/**
 * Returns size bytes, or null when there are none. Any alignment will do, so it can simply call malloc.
 */
typedef void *(*KlAllocate)(size_t size, void *user);

/**
 * Takes back a block that KlAllocate gave, with the size that was asked for.
 */
typedef void (*KlFree)(void *block, size_t size, void *user);

/**
 * Takes all of the library's memory from these two functions; two nulls mean malloc and free, the default. They are
 * called by whichever thread is creating, using or destroying a scene or geometry.
 *
 * Returns 0, KL_ERROR_NULL when only one is null, or KL_ERROR_IN_USE while a scene or geometry exists.
 */
int klSetAllocator(KlAllocate allocate, KlFree release, void *user);

/* ---- Geometry ---- */

/**
 * The most points that klHullCreate takes.
 */
#define KL_MAX_HULL_POINTS 250000

/**
 * The 2D twin of KlGeometry3D.
 */
typedef struct KlGeometry2D KlGeometry2D;

/**
 * The data of a hull, mesh or compound. It never changes, so any number of shapes and threads may share it.
 */
typedef struct KlGeometry3D KlGeometry3D;

/**
 * Makes the convex hull of count points, three floats each, for shapes of kind KL_HULL. They may come in any order,
 * and may be repeated or lie inside. Faces in one plane become one face. A point that stands out by no more than
 * rounding (5e-7 of the greatest coordinate) may be left out; no other is.
 *
 * Returns 0 and writes out, KL_ERROR_DEGENERATE when the points lie in one plane, KL_ERROR_LIMIT for more than
 * KL_MAX_HULL_POINTS, or KL_ERROR_MEMORY.
 */
int klHullCreate3D(KlGeometry3D **out, const float *points, int count);

/**
 * The 2D twin of klHullCreate3D. A point is two floats.
 */
int klHullCreate2D(KlGeometry2D **out, const float *points, int count);

/**
 * Copies out a hull's vertices, three floats each. Returns how many there are, and writes at most capacity of them.
 * points may be null when capacity is 0.
 */
int klHullPoints3D(const KlGeometry3D *hull, float *points, int capacity);

/**
 * The 2D twin of klHullPoints3D. The vertices are two floats each, and run anticlockwise.
 */
int klHullPoints2D(const KlGeometry2D *hull, float *points, int capacity);

/**
 * Copies out a hull's faces as one list of ints: for each face, its number of corners, then their indices among
 * klHullPoints3D, anticlockwise seen from outside. Returns the length of the list, and writes at most capacity ints.
 * list may be null when capacity is 0.
 */
int klHullFaces3D(const KlGeometry3D *hull, int *list, int capacity);

/**
 * The 2D twin of klHullFaces3D. Each face is a side, with two corners.
 */
int klHullFaces2D(const KlGeometry2D *hull, int *list, int capacity);

/**
 * Frees geometry. No shape that points to it may be passed to the library afterwards. Null is ignored.
 */
void klGeometryDestroy3D(KlGeometry3D *geometry);

/**
 * The 2D twin of klGeometryDestroy3D.
 */
void klGeometryDestroy2D(KlGeometry2D *geometry);

/* ---- Shapes ---- */

/**
 * A sphere, or in 2D a circle. size: the radius.
 */
#define KL_SPHERE 1

/**
 * size: the half extents.
 */
#define KL_BOX 2

/**
 * Along y. size: the radius, and half the length of the inner segment.
 */
#define KL_CAPSULE 3

/**
 * Along y; 3D only. size: the radius and half the height.
 */
#define KL_CYLINDER 4

/**
 * Along y, with its tip at +y and its origin at half height; 3D only. size: the radius and half the height.
 */
#define KL_CONE 5

/**
 * Solid below y = 0, without end.
 */
#define KL_PLANE 6

/**
 * A convex polyhedron or polygon. geometry: from klHullCreate.
 */
#define KL_HULL 7

/**
 * Triangles, or in 2D segments. geometry: from klMeshCreate.
 */
#define KL_MESH 8

/**
 * Several convex shapes as one. geometry: from klCompoundCreate.
 */
#define KL_COMPOUND 9

/**
 * A solid, and its place on a body. Zero the struct, then set what the kind needs.
 */
typedef struct {
  /**
   * KL_SPHERE, KL_BOX and so on.
   */
  int kind;
  /**
   * As the kind says. None may be negative, used or not.
   */
  float size[3];
  /**
   * The shape's origin, in the body's frame.
   */
  float offset[3];
  /**
   * The shape's turn about that origin, in the body's frame. All zero is unturned.
   */
  float rotation[4];
  /**
   * Must be zero.
   */
  unsigned int reserved;
  /**
   * For a hull, mesh or compound. Other kinds ignore it.
   */
  const KlGeometry3D *geometry;
} KlShape3D;

/**
 * What a shape weighs, and how it resists turning.
 */
typedef struct {
  /**
   * Density times volume.
   */
  float mass;
  /**
   * The centre of mass, in the body's frame.
   */
  float center[3];
  /**
   * The symmetric inertia tensor about the centre of mass, in the body's axes.
   */
  float inertia[9];
} KlMass3D;

/**
 * The 2D twin of KlShape3D. rotation is an angle, and both reserved words must be zero.
 */
typedef struct {
  int kind;
  float size[2];
  float offset[2];
  float rotation;
  unsigned int reserved;
  unsigned int reserved2;
  const KlGeometry2D *geometry;
} KlShape2D;

/**
 * The 2D twin of KlMass3D. The mass is density times area.
 */
typedef struct {
  float mass;
  float center[2];
  float inertia;
} KlMass2D;

/**
 * The mass of a shape of even density, with its offset and rotation counted in.
 *
 * Returns 0, KL_ERROR_UNSUPPORTED for a plane, KL_ERROR_MOVING_MESH for a mesh, or KL_ERROR_RANGE when the answer is
 * too great for a float.
 */
int klMass3D(const KlShape3D *shape, float density, KlMass3D *out);

/**
 * The 2D twin of klMass3D.
 */
int klMass2D(const KlShape2D *shape, float density, KlMass2D *out);

/**
 * The corners of a box along the world's axes that holds shape s on a body at position p with orientation q. It is
 * the least such box for a convex shape. Where a plane has no end, it reaches to 1e18. Returns 0.
 *
 */
int klBounds3D(const KlShape3D *s, const float p[3], const float q[4], float lower[3], float upper[3]);

/**
 * The 2D twin of klBounds3D.
 *
 */
int klBounds2D(const KlShape2D *s, const float p[2], float angle, float lower[2], float upper[2]);

/* ---- Contacts and distances ---- */



/* ---- Rays and sweeps ---- */

/**
 * Where a ray or a moving shape first meets a shape.
 */
typedef struct {
  /**
   * The time of the hit, from 0 to maxT.
   */
  float t;
  /**
   * On the shape that is met, in the world, at that time.
   */
  float point[3];
  /**
   * Of unit length, out of the shape that is met. Zero for a ray that starts inside.
   */
  float normal[3];
  /**
   * 1 when the two overlap from the start, and then t is 0. Else 0.
   */
  int startedInside;
  /**
   * In a scene, the index of the body that is met, else -1.
   */
  int body;
  /**
   * The child that is met if the shape is a compound, else -1.
   */
  int child;
  /**
   * The triangle that is met if the shape is a mesh, else -1.
   */
  int triangle;
  /**
   * Set to zero.
   */
  unsigned int reserved;
} KlHit3D;

/**
 * The 2D twin of KlHit3D. triangle names a mesh's segment.
 */
typedef struct {
  float t;
  float point[2];
  float normal[2];
  int startedInside;
  int body;
  int child;
  int triangle;
  unsigned int reserved;
} KlHit2D;

/**
 * Finds the first point origin + t * direction, with t from 0 to maxT, that is in shape s on a body at position p with
 * orientation q. direction may have any length; with none, this tests whether the shape holds the origin. Shapes are
 * solid, surface included. For a ray without end, pass a maxT of 1e18.
 *
 * Returns 1 and writes hit, or returns 0 and leaves it alone.
 *
 */
int klRayCast3D(const KlShape3D *s,
                const float p[3],
                const float q[4],
                const float origin[3],
                const float direction[3],
                float maxT,
                KlHit3D *hit);

/**
 * The 2D twin of klRayCast3D.
 *
 */
int klRayCast2D(const KlShape2D *s,
                const float p[2],
                float angle,
                const float origin[2],
                const float direction[2],
                float maxT,
                KlHit2D *hit);

#ifdef __cplusplus
}
#endif

#endif
