/*
 * kolari: collision detection and impulse response for games that keep their own bodies. MIT licence.
 * Generated from src/ffi. Do not edit.
 *
 * Errors   A function that can fail returns an int. Zero or more is the answer; below zero is a KL_ERROR_ code, and
 *          your data is as it was. A pointer must be null or valid. Any function refuses a null pointer that it needs
 *          (KL_ERROR_NULL), a number that is not finite or is beyond 1e18 (KL_ERROR_NOT_FINITE) or outside its range
 *          (KL_ERROR_RANGE), a shape of the wrong kind (KL_ERROR_KIND), and an unknown flag or a reserved word that is
 *          set (KL_ERROR_RESERVED). Each names its other errors.
 * Lists    A function that fills a list returns its whole length, and writes as much as capacity allows. With a
 *          capacity of 0 the list may be null.
 * Units    Any consistent ones. Angles are radians, anticlockwise in 2D.
 * Turning  Quaternions are w, x, y, z. One of any non-zero length means its rotation.
 * Contacts A normal points from the second shape to the first. Depth is positive in overlap.
 * Threads  Any thread may call any function. Any number of threads may share a scene in the functions that take it as
 *          const, and in klCollidePairs. The others need it to themselves. A step can use several: see KlSettings3D.
 * Floats   A function computes in the default floating-point mode, whatever yours is, and leaves yours as it was. It
 *          never traps, and flushing to zero or another rounding changes no result.
 * Stack    No function needs more than 32 KB, apart from what your callbacks use.
 * Callback One runs in your floating-point mode, and must return: an exception that leaves it aborts the program, and
 *          longjmp or ending the thread is undefined. It must not use the scene that called it. The allocator must not
 *          call the library at all, and must return null where it would throw bad_alloc.
 */
#ifndef KOLARI_H
#define KOLARI_H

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

/* ---- Version and errors (kolari_legacy.h has this section too) ---- */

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

/* ---- Memory ---- */

/**
 * Returns size bytes, or null when there are none. Any alignment will do, so it can simply call malloc.
 */
typedef void *(KL_CDECL *KlAllocate)(size_t size, void *user);

/**
 * Takes back a block that KlAllocate gave, with the size that was asked for.
 */
typedef void (KL_CDECL *KlFree)(void *block, size_t size, void *user);

/**
 * Takes all of the library's memory from these two functions; two nulls mean malloc and free, the default. They are
 * called by whichever thread is creating, using or destroying a scene or geometry, and by a scene's workers.
 *
 * Returns 0, KL_ERROR_NULL when only one is null, or KL_ERROR_IN_USE while a scene or geometry exists.
 */
int KL_CDECL klSetAllocator(KlAllocate allocate, KlFree release, void *user);

/* ---- Geometry ---- */

/**
 * The most points that klHullCreate takes.
 */
#define KL_MAX_HULL_POINTS 250000

/**
 * The most planes that klHullFromPlanes takes.
 */
#define KL_MAX_HULL_PLANES 256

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
int KL_CDECL klHullCreate3D(KlGeometry3D **out, const float *points, int count);

/**
 * The 2D twin of klHullCreate3D. A point is two floats.
 */
int KL_CDECL klHullCreate2D(KlGeometry2D **out, const float *points, int count);

/**
 * Makes the hull that lies behind count planes, such as a brush of an old level. A plane is four floats: an outward
 * normal n of any length but zero, and a distance d. The hull is the points x that have dot(n, x) <= d for them all.
 * Planes may be repeated, or miss the hull.
 *
 * Returns 0 and writes out, KL_ERROR_DEGENERATE when that space is open, empty or flat, KL_ERROR_LIMIT for more than
 * KL_MAX_HULL_PLANES, or KL_ERROR_MEMORY.
 */
int KL_CDECL klHullFromPlanes3D(KlGeometry3D **out, const float *planes, int count);

/**
 * The 2D twin of klHullFromPlanes3D. A plane is three floats.
 */
int KL_CDECL klHullFromPlanes2D(KlGeometry2D **out, const float *planes, int count);

/**
 * Copies out a hull's vertices, three floats each. Returns how many there are, and writes at most capacity of them.
 * Other geometry is KL_ERROR_KIND.
 */
int KL_CDECL klHullPoints3D(const KlGeometry3D *hull, float *points, int capacity);

/**
 * The 2D twin of klHullPoints3D. The vertices are two floats each, and run anticlockwise.
 */
int KL_CDECL klHullPoints2D(const KlGeometry2D *hull, float *points, int capacity);

/**
 * Copies out a hull's faces as one list of ints: for each face, its number of corners, then their indices among
 * klHullPoints3D, anticlockwise seen from outside. Returns the length of the list, and writes at most capacity ints.
 * Other geometry is KL_ERROR_KIND.
 */
int KL_CDECL klHullFaces3D(const KlGeometry3D *hull, int *list, int capacity);

/**
 * The 2D twin of klHullFaces3D. Each face is a side, with two corners.
 */
int KL_CDECL klHullFaces2D(const KlGeometry2D *hull, int *list, int capacity);

/**
 * Frees geometry. No shape that points to it may be passed to the library afterwards. Null is ignored.
 */
void KL_CDECL klGeometryDestroy3D(KlGeometry3D *geometry);

/**
 * The 2D twin of klGeometryDestroy3D.
 */
void KL_CDECL klGeometryDestroy2D(KlGeometry2D *geometry);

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
int KL_CDECL klMass3D(const KlShape3D *shape, float density, KlMass3D *mass);

/**
 * The 2D twin of klMass3D.
 */
int KL_CDECL klMass2D(const KlShape2D *shape, float density, KlMass2D *mass);

/**
 * The axis-aligned bounding box (AABB) of shape s on a body at position p with orientation q. It is the tightest one
 * for a convex shape. Where a plane has no end, it reaches to 1e18. Returns 0.
 */
int KL_CDECL klBounds3D(const KlShape3D *s, const float p[3], const float q[4], float lower[3], float upper[3]);

/**
 * The 2D twin of klBounds3D.
 */
int KL_CDECL klBounds2D(const KlShape2D *s, const float p[2], float angle, float lower[2], float upper[2]);

/**
 * For klMeshCreateWithFlags: triangles run clockwise seen from outside. In 2D, segments have the solid on their right.
 */
#define KL_MESH_CLOCKWISE 1

/**
 * For klMeshCreateWithFlags: both sides of each triangle collide, so winding does not matter, and none is one-way.
 */
#define KL_MESH_TWO_SIDED 2

/**
 * Makes the geometry of a KL_MESH, for a level or a moving platform, and stores it in *out. The arrays are copied.
 *
 * points holds x, y and z of count points. indices holds three for each triangle, anticlockwise seen from outside.
 * Vertices need not be welded, and slivers, T-junctions and open edges are fine. Triangles that have no area are
 * never hit, but keep their place in the numbering. Contacts and sweeps meet a triangle from outside only; rays
 * and distances, from either side. For clockwise or mixed winding, see klMeshCreateWithFlags3D.
 *
 * Returns 0, KL_ERROR_INDEX, KL_ERROR_NOT_FINITE, KL_ERROR_DEGENERATE when no triangle has area, KL_ERROR_LIMIT
 * beyond 268,435,456 triangles, or KL_ERROR_MEMORY.
 */
int KL_CDECL klMeshCreate3D(KlGeometry3D **out, const float *points, int count, const int *indices, int triangleCount);

/**
 * The 2D twin of klMeshCreate3D. indices holds two for each segment, which has the solid on its left: outlines run
 * anticlockwise, and with y up a floor runs toward -x.
 */
int KL_CDECL klMeshCreate2D(KlGeometry2D **out, const float *points, int count, const int *indices, int segmentCount);

/**
 * klMeshCreate3D for a level whose winding is clockwise or mixed, or whose walls are single sheets. flags is 0, or
 * KL_MESH_CLOCKWISE and KL_MESH_TWO_SIDED joined with |. Any other bit is KL_ERROR_RANGE.
 */
int KL_CDECL klMeshCreateWithFlags3D(KlGeometry3D **out,
                                     const float *points,
                                     int count,
                                     const int *indices,
                                     int triangleCount,
                                     int flags);

/**
 * The 2D twin of klMeshCreateWithFlags3D.
 */
int KL_CDECL klMeshCreateWithFlags2D(KlGeometry2D **out,
                                     const float *points,
                                     int count,
                                     const int *indices,
                                     int segmentCount,
                                     int flags);

/**
 * Makes the geometry of a KL_COMPOUND, for a body that is not convex, and stores it in *out.
 *
 * Each child's offset and rotation place it in the compound. Children may overlap, and the overlap then weighs
 * twice. They are copied, hulls too, so the originals may be destroyed at once.
 *
 * Returns 0, the error of a child that is not valid, KL_ERROR_UNSUPPORTED for a child that is a plane, mesh or
 * compound, KL_ERROR_DEGENERATE for no children, KL_ERROR_LIMIT beyond 268,435,456, or KL_ERROR_MEMORY.
 */
int KL_CDECL klCompoundCreate3D(KlGeometry3D **out, const KlShape3D *children, int count);

/**
 * The 2D twin of klCompoundCreate3D.
 */
int KL_CDECL klCompoundCreate2D(KlGeometry2D **out, const KlShape2D *children, int count);

/* ---- Narrow phase: contact manifolds and distances (SAT, GJK and EPA) ---- */

/**
 * One point of a contact. p2 - p1 is depth times the manifold's normal.
 */
typedef struct {
  /**
   * On the surface of the first shape, in the world.
   */
  float p1[3];
  /**
   * On the surface of the second shape, in the world.
   */
  float p2[3];
  /**
   * Positive in overlap, negative across a gap.
   */
  float depth;
  /**
   * Unique in its manifold, and the same from call to call while the same features touch.
   */
  unsigned int id;
} KlPoint3D;

/**
 * The contact of two convex shapes, or of a convex part of each: one normal, and enough points to rest on.
 */
typedef struct {
  /**
   * Of unit length, from the second shape to the first.
   */
  float normal[3];
  /**
   * How many of the points are in use. The others are zero.
   */
  int count;
  /**
   * For each shape, the child that touches if it is a compound, else -1.
   */
  int child[2];
  /**
   * For each shape, the triangle that touches if it is a mesh, else -1.
   */
  int triangle[2];
  /**
   * In no particular order.
   */
  KlPoint3D points[4];
} KlManifold3D;

/**
 * The 2D twin of KlPoint3D.
 */
typedef struct {
  float p1[2];
  float p2[2];
  float depth;
  unsigned int id;
} KlPoint2D;

/**
 * The 2D twin of KlManifold3D. triangle names a mesh's segment.
 */
typedef struct {
  float normal[2];
  int count;
  int child[2];
  int triangle[2];
  KlPoint2D points[2];
} KlManifold2D;

/**
 * How far apart two shapes are, and where. p1 - p2 is distance times normal.
 */
typedef struct {
  /**
   * In overlap it is negative: minus the length of the shortest move that parts the shapes.
   */
  float distance;
  /**
   * Of unit length, from the second shape to the first.
   */
  float normal[3];
  /**
   * The nearest point of the first shape, or in overlap its deepest, in the world.
   */
  float p1[3];
  /**
   * That of the second shape.
   */
  float p2[3];
  /**
   * For each shape, the child of a compound that is nearest, or -1.
   */
  int child[2];
  /**
   * For each shape, the triangle of a mesh that is nearest, or -1.
   */
  int triangle[2];
  /**
   * Written as zero.
   */
  unsigned int reserved[2];
} KlSeparation3D;

/**
 * The 2D twin of KlSeparation3D.
 */
typedef struct {
  float distance;
  float normal[2];
  float p1[2];
  float p2[2];
  int child[2];
  int triangle[2];
  unsigned int reserved[2];
} KlSeparation2D;

/**
 * Finds where two shapes touch. Each is on a body with a position p and a quaternion q. Returns how many manifolds
 * there are, and writes at most capacity of them: 0 when the shapes are further apart than margin, else 1 for convex
 * shapes, one for each child of a compound, and one for each direction in which a mesh pushes.
 *
 * Shapes that are apart but within margin touch at their nearest points, with negative depth (a speculative
 * contact). Exact touching is a contact of depth 0. Two planes or two meshes are KL_ERROR_UNSUPPORTED.
 */
int KL_CDECL klCollide3D(const KlShape3D *s1,
                         const float p1[3],
                         const float q1[4],
                         const KlShape3D *s2,
                         const float p2[3],
                         const float q2[4],
                         float margin,
                         KlManifold3D *manifolds,
                         int capacity);

/**
 * The 2D twin of klCollide3D.
 */
int KL_CDECL klCollide2D(const KlShape2D *s1,
                         const float p1[2],
                         float angle1,
                         const KlShape2D *s2,
                         const float p2[2],
                         float angle2,
                         float margin,
                         KlManifold2D *manifolds,
                         int capacity);

/**
 * Finds the signed distance between two shapes and their closest points; in overlap, the penetration depth.
 * Returns 1 when they are apart, and 0 when they touch or overlap. With a mesh or compound, the answer is that of
 * the nearest or deepest piece. Two planes or two meshes are KL_ERROR_UNSUPPORTED.
 */
int KL_CDECL klDistance3D(const KlShape3D *s1,
                          const float p1[3],
                          const float q1[4],
                          const KlShape3D *s2,
                          const float p2[3],
                          const float q2[4],
                          KlSeparation3D *separation);

/**
 * The 2D twin of klDistance3D.
 */
int KL_CDECL klDistance2D(const KlShape2D *s1,
                          const float p1[2],
                          float angle1,
                          const KlShape2D *s2,
                          const float p2[2],
                          float angle2,
                          KlSeparation2D *separation);

/* ---- Ray casts and shape casts ---- */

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
 */
int KL_CDECL klRayCast3D(const KlShape3D *s,
                         const float p[3],
                         const float q[4],
                         const float origin[3],
                         const float direction[3],
                         float maxT,
                         KlHit3D *hit);

/**
 * The 2D twin of klRayCast3D.
 */
int KL_CDECL klRayCast2D(const KlShape2D *s,
                         const float p[2],
                         float angle,
                         const float origin[2],
                         const float direction[2],
                         float maxT,
                         KlHit2D *hit);

/**
 * Finds the first time t, from 0 to maxT, at which shape s1 runs into shape s2. Each is on a body that starts at
 * position p with orientation q, moves at velocity v, and turns about its position at angular velocity w, in world
 * axes. The hit's point and normal are those of s2 at that time.
 *
 * t is never late: at t the shapes are still apart, by about a millionth of their size. Shapes that only touch, at the
 * start or in passing, are stopped only if they move into each other. Shapes that overlap at the start hit at t = 0
 * with startedInside set, and the normal is the way out for s1. The slight overlap that a slide gathers by rounding
 * counts as touching, and the normal is then tilted, by 0.01 radians at most, so that sliding along it climbs out.
 * A shape that turns for long while all but touching the other may be stopped early.
 *
 * Returns 1 and writes hit, returns 0 and leaves it alone, or returns KL_ERROR_UNSUPPORTED for two planes or two
 * meshes. The hit names the child and the triangle of s2, or where s2 has none, those of s1.
 */
int KL_CDECL klSweep3D(const KlShape3D *s1,
                       const float p1[3],
                       const float q1[4],
                       const float v1[3],
                       const float w1[3],
                       const KlShape3D *s2,
                       const float p2[3],
                       const float q2[4],
                       const float v2[3],
                       const float w2[3],
                       float maxT,
                       KlHit3D *hit);

/**
 * The 2D twin of klSweep3D.
 */
int KL_CDECL klSweep2D(const KlShape2D *s1,
                       const float p1[2],
                       float angle1,
                       const float v1[2],
                       float w1,
                       const KlShape2D *s2,
                       const float p2[2],
                       float angle2,
                       const float v2[2],
                       float w2,
                       float maxT,
                       KlHit2D *hit);

/* ---- Bodies ---- */

/**
 * A body's flag: its contacts are reported, but it neither pushes nor is pushed.
 */
#define KL_SENSOR 1

/**
 * A body's flag: the engine writes its position and orientation, and the library only its velocities.
 */
#define KL_ENGINE_MOVES 2

/**
 * A body's flag: its gravityScale counts.
 */
#define KL_SCALE_GRAVITY 4

/**
 * A body's flag: the scene's contactHook is called for its contacts.
 */
#define KL_HOOK 8

/**
 * A body's flag: it stops only what comes down on it from its own +y side. What began to overlap it from elsewhere
 * passes until it is clear. Queries do not heed this.
 */
#define KL_ONE_WAY 16

/**
 * A body's flag: immovable sensors see it even if it is immovable too, as a character's body is.
 */
#define KL_SENSED 32

/**
 * A ready-made body. Any other struct works through a KlLayout. The library writes only the first four members.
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
   * A quaternion: w, x, y, z.
   */
  float orientation[4];
  /**
   * In world axes.
   */
  float angularVelocity[3];
  /**
   * With this and the inverse inertia all zero, the body is immovable. It is static, or with a velocity kinematic.
   */
  float inverseMass;
  /**
   * A symmetric matrix, in the body's axes. A zero on its diagonal locks that axis, and voids its row and column.
   */
  float inverseMomentOfInertia[9];
  /**
   * Unique in the array, so that the scene can follow the body to another index; or 0 to go by the index.
   */
  unsigned int id;
  /**
   * A plane or a mesh needs an immovable body.
   */
  KlShape3D shape;
  /**
   * A steady load at the centre of mass, in world axes. It is never cleared.
   */
  float force[3];
  /**
   * A steady load, in world axes. It is never cleared.
   */
  float torque[3];
  /**
   * Zero or more. A pair takes the geometric mean.
   */
  float friction;
  /**
   * From 0 to 1. A pair takes the greater.
   */
  float restitution;
  /**
   * Bits of your choosing.
   */
  unsigned int category;
  /**
   * A pair is skipped when either's category has a bit in common with the other's ignore.
   */
  unsigned int ignore;
  /**
   * KL_SENSOR, KL_ENGINE_MOVES, KL_SCALE_GRAVITY, KL_HOOK, KL_ONE_WAY, KL_SENSED.
   */
  unsigned int flags;
  /**
   * Zero or more. It is added to the scene's.
   */
  float linearDamping;
  /**
   * Zero or more. It is added to the scene's.
   */
  float angularDamping;
  /**
   * Multiplies gravity, if the flags have KL_SCALE_GRAVITY.
   */
  float gravityScale;
  /**
   * A length, zero or more. The torque against rolling is at most this times the normal force. A pair takes the
   * greater.
   */
  float rollingResistance;
  /**
   * Must be zero.
   */
  unsigned int reserved[3];
} KlBody3D;

/**
 * The 2D twin of KlBody3D. orientation is an angle.
 */
typedef struct {
  float position[2];
  float velocity[2];
  float orientation;
  float angularVelocity;
  float inverseMass;
  float inverseMomentOfInertia;
  KlShape2D shape;
  unsigned int id;
  float force[2];
  float torque;
  float friction;
  float restitution;
  unsigned int category;
  unsigned int ignore;
  unsigned int flags;
  float linearDamping;
  float angularDamping;
  float gravityScale;
  float rollingResistance;
  unsigned int reserved[1];
} KlBody2D;

/**
 * Fills in a body that is at rest at the origin, unturned, with friction 0.5 and all else zero. Its mass comes from
 * density, and shape.offset is replaced by the one that puts the centre of mass at the body's position. A density
 * of 0 makes it immovable and keeps the offset.
 *
 * Returns 0. With a density, a mesh is KL_ERROR_MOVING_MESH, a plane KL_ERROR_UNSUPPORTED, a flat shape
 * KL_ERROR_DEGENERATE, and an inverse mass or inertia beyond 1e18 KL_ERROR_RANGE.
 */
int KL_CDECL klBodyInit3D(KlBody3D *body, const KlShape3D *shape, float density);

/**
 * The 2D twin of klBodyInit3D.
 */
int KL_CDECL klBodyInit2D(KlBody2D *body, const KlShape2D *shape, float density);

/**
 * Changes a body's velocity and angular velocity at once, as a blow would. The impulse and the point where it acts
 * are in the world. A sleeping body wakes at the next step, and an immovable one is left as it is. Returns 0.
 */
int KL_CDECL klApplyImpulse3D(KlBody3D *body, const float impulse[3], const float point[3]);

/**
 * The 2D twin of klApplyImpulse3D.
 */
int KL_CDECL klApplyImpulse2D(KlBody2D *body, const float impulse[2], const float point[2]);

/**
 * A layout's option: the array holds pointers to bodies. A null one counts as an invalid body.
 */
#define KL_BODY_POINTERS 1

/**
 * A layout's option: the shape member is a pointer to a KlShape, which bodies may share. Null is an invalid body.
 */
#define KL_SHAPE_POINTER 2

/**
 * A layout's option, in 3D only: the orientation is stored as x, y, z, w.
 */
#define KL_XYZW 4

/**
 * A layout's option, in 3D only: the inverse inertia is three numbers, the diagonal of the matrix.
 */
#define KL_DIAGONAL_INERTIA 8

/**
 * A layout's option: every real member but the shape is a double. A step adds its displacement to the position in
 * double, and rounds nothing that it does not change. Contacts are still found in floats.
 */
#define KL_DOUBLES 16

/**
 * A layout's option: the orientation is the body's x, y and z axes in the world, one after another. In 2D it is the x
 * axis alone: the cosine and the sine. A matrix that is scaled, sheared or mirrored makes the body invalid.
 */
#define KL_MATRIX 32

/**
 * A layout's option, in 3D with KL_MATRIX only: the axes are the columns of a matrix that is stored row by row.
 */
#define KL_TRANSPOSED 64

/**
 * A layout's option: velocity and angularVelocity hold the momenta, in world axes and about the centre of mass. An
 * immovable body then has no velocity.
 */
#define KL_MOMENTA 128

/**
 * A layout's option: inverseMass and inverseMomentOfInertia hold the mass and the inertia. Zero still means immovable,
 * or locked.
 */
#define KL_MASS 256

/**
 * A layout's option: ignore holds the categories to collide with. A pair collides when each one's category has a bit
 * in common with the other's mask. It needs both members.
 */
#define KL_MASK 512

/**
 * Describes the engine's own body struct, in 2D or 3D. Start from klLayoutInit, and set each member that the struct
 * has to its offsetof. The types are those of KlBody3D or KlBody2D, at any alignment. A member left at -1 reads as
 * klBodyInit would set it for an immovable body.
 */
typedef struct {
  /**
   * The size of this struct.
   */
  size_t structSize;
  /**
   * The size of the engine's struct, even with KL_BODY_POINTERS.
   */
  size_t stride;
  /**
   * KL_BODY_POINTERS, KL_SHAPE_POINTER, KL_XYZW, KL_DIAGONAL_INERTIA, KL_DOUBLES, KL_MATRIX, KL_TRANSPOSED,
   * KL_MOMENTA, KL_MASS, KL_MASK.
   */
  unsigned int options;
  /**
   * Needed.
   */
  int position;
  /**
   * Needed.
   */
  int velocity;
  /**
   * Needed if there is an angularVelocity.
   */
  int orientation;
  /**
   * Needed if there is an inverseMomentOfInertia.
   */
  int angularVelocity;
  /**
   * Needed.
   */
  int inverseMass;
  /**
   * Without it, contacts do not turn the body.
   */
  int inverseMomentOfInertia;
  /**
   * Without it, bodies are known by their indices.
   */
  int id;
  /**
   * Needed.
   */
  int shape;
  /**
   * This and the rest may each be absent.
   */
  int force;
  int torque;
  int friction;
  int restitution;
  int category;
  int ignore;
  int flags;
  int linearDamping;
  int angularDamping;
  /**
   * If the struct has one, it counts without KL_SCALE_GRAVITY.
   */
  int gravityScale;
  int rollingResistance;
  /**
   * A vector in the body's frame. With it, position and shape.offset are about the body's origin. velocity is still
   * that of the centre of mass, and force still acts there.
   */
  int centerOfMass;
  /**
   * Not an offset: the bytes from one row of a 3 by 3 matrix, orientation or inertia, to the next. 0, the default,
   * means packed rows. Padding is never written.
   */
  int rowStride;
} KlLayout;

/**
 * Starts a layout with no stride, no options, and every member absent. structSize is sizeof(KlLayout). Returns 0.
 */
int KL_CDECL klLayoutInit(KlLayout *layout, size_t structSize);

/* ---- Contacts between bodies ---- */

/**
 * Where two bodies touch, and how hard. A pair with a mesh or compound may have several.
 */
typedef struct {
  /**
   * The indices of the manifold's first and second body.
   */
  int bodies[2];
  /**
   * Their ids.
   */
  unsigned int ids[2];
  /**
   * In the world.
   */
  KlManifold3D manifold;
  /**
   * For each point, the impulse along the normal on the first body. The second gets the opposite.
   */
  float impulses[4];
  /**
   * The impulse of friction on the first body.
   */
  float friction[3];
  /**
   * KL_SENSOR if either body is one.
   */
  unsigned int flags;
  /**
   * Must be zero.
   */
  unsigned int reserved[4];
} KlContact3D;

/**
 * What a contact hook decides. A number that it leaves negative, not finite or out of range stays as it was.
 */
typedef struct {
  /**
   * With 0, the contact pushes nothing in this step, and counts as not touching. It comes as 1, or as 0 where a
   * one-way body lets the other pass.
   */
  int enabled;
  /**
   * It comes as the scene has mixed it.
   */
  float friction;
  /**
   * Likewise. From 0 to 1.
   */
  float restitution;
  /**
   * The velocity of the second body's surface, in world axes, besides the body's own: a belt. Only its part across
   * the normal counts. It comes as zero, and any other keeps the bodies awake.
   */
  float surfaceVelocity[3];
  /**
   * Leave as it is.
   */
  unsigned int reserved[4];
} KlContactRule3D;

/**
 * Is called before klStep3D or klResolveContacts3D solves a contact in which either body has the flag KL_HOOK and one
 * is awake, on the caller's thread and in a fixed order. It may change the rule. The contact names the bodies, their
 * children and their triangles. It has no impulses yet, and may still have a gap. A fast body's may come several
 * times in a step, and a sensor's do not come.
 *
 * It may read the bodies, which are as the call found them. It must not change them, or call this scene.
 */
typedef void (KL_CDECL *KlContactHook3D)(const KlContact3D *contact, KlContactRule3D *rule, void *user);

/**
 * The 2D twin of KlContact3D.
 */
typedef struct {
  int bodies[2];
  unsigned int ids[2];
  KlManifold2D manifold;
  float impulses[2];
  float friction[2];
  unsigned int flags;
  unsigned int reserved[4];
} KlContact2D;

/**
 * The 2D twin of KlContactRule3D.
 */
typedef struct {
  int enabled;
  float friction;
  float restitution;
  float surfaceVelocity[2];
  unsigned int reserved[4];
} KlContactRule2D;

/**
 * The 2D twin of KlContactHook3D.
 */
typedef void (KL_CDECL *KlContactHook2D)(const KlContact2D *contact, KlContactRule2D *rule, void *user);

/* ---- Scenes ---- */

/**
 * The most workers that a scene can have.
 */
#define KL_MAX_WORKERS 64

/**
 * One worker's share of a step. It needs as much stack as any call, and leaves its thread's floating-point mode as it
 * found it. It may call the allocator.
 */
typedef void (KL_CDECL *KlWork)(void *context, int worker);

/**
 * Calls work(context, i) once for each i below count, and returns when all have. They may run on any threads and in any
 * order, even one after another: none waits for one that has not started. count is at most the scene's workers.
 *
 * A large step calls it once, on the caller's thread, or up to five times if the scene has a contactHook.
 */
typedef void (KL_CDECL *KlRunWorkers)(KlWork work, void *context, int count, void *user);

/**
 * A scene's flag: bodies never sleep.
 */
#define KL_NO_SLEEP 1

/**
 * A scene's flag: a call compares only the bodies that are awake, kinematic, appended, or named to klSceneChanged3D.
 * Static and sleeping ones then cost nothing. The results are the same as without it.
 */
#define KL_TOLD_CHANGES 2

/**
 * A pair's friction or restitution is the geometric mean of its bodies'.
 */
#define KL_MIX_GEOMETRIC 1

/**
 * It is their average.
 */
#define KL_MIX_AVERAGE 2

/**
 * It is the lesser.
 */
#define KL_MIX_MIN 3

/**
 * It is the greater.
 */
#define KL_MIX_MAX 4

/**
 * It is their product.
 */
#define KL_MIX_PRODUCT 5

/**
 * How a scene behaves. Start from klDefaultSettings3D.
 */
typedef struct {
  /**
   * The size of this struct.
   */
  size_t structSize;
  /**
   * The engine's own struct, or null (the default) for an array of KlBody3D. The scene keeps a copy.
   */
  const KlLayout *layout;
  /**
   * In your units, whatever unitsPerMeter is. The default is -9.81 along y.
   */
  float gravity[3];
  /**
   * How many of your units (pixels, inches) make a metre, from 1e-9 to 1e9. It scales the tolerances. Default 1.
   */
  float unitsPerMeter;
  /**
   * Slower impacts do not bounce, and 0 lets all. A speed in your units. Default 0.5.
   */
  float bounceThreshold;
  /**
   * KL_NO_SLEEP and KL_TOLD_CHANGES. Default 0.
   */
  unsigned int flags;
  /**
   * How many parts the solver cuts a step into, from 1 to 64. More make tall stacks stiffer. Default 4.
   */
  int substeps;
  /**
   * How many passes the solver makes in each part, from 1 to 64. Default 1.
   */
  int iterations;
  /**
   * Drag on every movable body: each step divides its velocity by 1 + linearDamping * dt. Default 0.
   */
  float linearDamping;
  /**
   * The same for angular velocity. Default 0.
   */
  float angularDamping;
  /**
   * How many of your units of time make a second, from 1e-6 to 1e6: 1000 for milliseconds, 60 for ticks. 0, the
   * default, means 1. dt, speeds, forces, gravity, damping and hertz are all in that unit, so rescale the defaults
   * of gravity and bounceThreshold.
   */
  float unitsPerSecond;
  /**
   * Makes contacts damped springs of this frequency, on which a lone body sinks by gravity / (2 pi hertz)^2. They
   * are rigid at 0, the default, and at a quarter of the rate of substeps or more.
   */
  float contactHertz;
  /**
   * How a pair gets its friction: a KL_MIX_ value. 0, the default, is KL_MIX_GEOMETRIC.
   */
  int frictionMix;
  /**
   * How it gets its restitution. 0, the default, is KL_MIX_MAX.
   */
  int restitutionMix;
  /**
   * Decides on each contact of a body that has the flag KL_HOOK. Default null.
   */
  KlContactHook3D contactHook;
  /**
   * Its last argument.
   */
  void *contactHookUser;
  /**
   * How many threads share a large step, from 0 to KL_MAX_WORKERS. 0, the default, and 1 are the caller's alone. With
   * more and no runWorkers, the scene starts threads of its own, or as many as it can. They sleep between steps, and
   * end when this changes or the scene is destroyed. Results never depend on this or on runWorkers.
   */
  int workers;
  /**
   * Must be zero.
   */
  unsigned int reserved2;
  /**
   * Runs the workers on the engine's own threads. Default null.
   */
  KlRunWorkers runWorkers;
  /**
   * Its last argument.
   */
  void *runWorkersUser;
} KlSettings3D;

/**
 * The 2D twin of KlSettings3D. Both reserved words must be zero.
 */
typedef struct {
  size_t structSize;
  const KlLayout *layout;
  float gravity[2];
  float unitsPerMeter;
  float bounceThreshold;
  unsigned int flags;
  int substeps;
  int iterations;
  float linearDamping;
  float angularDamping;
  unsigned int reserved;
  float unitsPerSecond;
  float contactHertz;
  int frictionMix;
  int restitutionMix;
  KlContactHook2D contactHook;
  void *contactHookUser;
  int workers;
  unsigned int reserved2;
  KlRunWorkers runWorkers;
  void *runWorkersUser;
} KlSettings2D;

/**
 * Fills in the default settings. structSize is sizeof(KlSettings3D). Returns 0.
 */
int KL_CDECL klDefaultSettings3D(KlSettings3D *settings, size_t structSize);

/**
 * The 2D twin of klDefaultSettings3D.
 */
int KL_CDECL klDefaultSettings2D(KlSettings2D *settings, size_t structSize);

/**
 * The 2D twin of KlScene3D.
 */
typedef struct KlScene2D KlScene2D;

/**
 * What the library remembers of the engine's bodies between calls. It never holds the bodies themselves.
 */
typedef struct KlScene3D KlScene3D;

/**
 * Makes a scene and puts it in *out. Returns 0, or KL_ERROR_LAYOUT for a layout that lacks a needed member, has one
 * that ends past the stride, has two that overlap, has a rowStride shorter than a row, or has options that conflict.
 */
int KL_CDECL klSceneCreate3D(KlScene3D **out, const KlSettings3D *settings);

/**
 * The 2D twin of klSceneCreate3D.
 */
int KL_CDECL klSceneCreate2D(KlScene2D **out, const KlSettings2D *settings);

/**
 * Gives a scene new settings, the layout among them. Returns 0, or fails as klSceneCreate3D does.
 */
int KL_CDECL klSceneConfigure3D(KlScene3D *scene, const KlSettings3D *settings);

/**
 * The 2D twin of klSceneConfigure3D.
 */
int KL_CDECL klSceneConfigure2D(KlScene2D *scene, const KlSettings2D *settings);

/**
 * Names the indices at which you have changed or replaced a body, or its geometry, since the last call. Only a scene
 * with KL_TOLD_CHANGES needs this, and only for bodies that were static, asleep or invalid. Appending bodies and
 * shortening the array need no word. A change that is not named is seen late or never.
 *
 * Returns 0, or KL_ERROR_INDEX if an index is negative.
 */
int KL_CDECL klSceneChanged3D(KlScene3D *scene, const int *indices, int count);

/**
 * The 2D twin of klSceneChanged3D.
 */
int KL_CDECL klSceneChanged2D(KlScene2D *scene, const int *indices, int count);

/**
 * Forgets every body and contact, so that the scene gives the results of a new one. It keeps its settings, its
 * memory and its list of joints, which are whole again. Null is ignored.
 */
void KL_CDECL klSceneReset3D(KlScene3D *scene);

/**
 * The 2D twin of klSceneReset3D.
 */
void KL_CDECL klSceneReset2D(KlScene2D *scene);

/**
 * Frees a scene. Null is ignored.
 */
void KL_CDECL klSceneDestroy3D(KlScene3D *scene);

/**
 * The 2D twin of klSceneDestroy3D.
 */
void KL_CDECL klSceneDestroy2D(KlScene2D *scene);

/**
 * How many floats the batches work on at once: 4 with SSE2, NEON or wasm SIMD, 8 with AVX2, 16 with AVX-512, else 1.
 * The step and the stages use at most 8. The environment variable KOLARI_SIMD (sse2, avx2 or avx512), read once, caps
 * it. Results never depend on it.
 */
int KL_CDECL klSimdWidth(void);

/**
 * klApplyImpulse3D for the body at an index, through the scene's layout. It needs no klSceneChanged3D.
 *
 * Returns 0, KL_ERROR_INDEX, or the error of an invalid body, which it leaves as it was.
 */
int KL_CDECL klSceneApplyImpulse3D(KlScene3D *scene,
                                   void *bodies,
                                   int count,
                                   int index,
                                   const float impulse[3],
                                   const float point[3]);

/**
 * The 2D twin of klSceneApplyImpulse3D.
 */
int KL_CDECL klSceneApplyImpulse2D(KlScene2D *scene,
                                   void *bodies,
                                   int count,
                                   int index,
                                   const float impulse[2],
                                   const float point[2]);

/* ---- The whole step ---- */

/**
 * A body that took no part.
 */
typedef struct {
  /**
   * In the array that was passed.
   */
  int index;
  /**
   * A KL_ERROR_ code. KL_ERROR_NOT_FINITE may also be about the body's result. klBadMember3D names the member.
   */
  int error;
} KlBadBody;

/**
 * Two bodies began or ceased to touch.
 */
typedef struct {
  /**
   * 1 when they began, 0 when they ceased.
   */
  int began;
  /**
   * Their indices in the array of the step. One that has left the array is -1.
   */
  int bodies[2];
  /**
   * Their ids, which outlast them.
   */
  unsigned int ids[2];
  /**
   * KL_SENSOR if either is one.
   */
  unsigned int flags;
  /**
   * Set to zero.
   */
  unsigned int reserved[2];
} KlEvent;

/**
 * Moves count bodies on by dt seconds, with speculative contacts and continuous collision detection. dt must be above
 * zero, and may differ at every step. bodies is an array of KlBody3D, or what the layout describes. Only their
 * positions, orientations and velocities are written, and no pointer to them is kept. Between calls you may change,
 * add, remove and reorder them, without telling the scene unless it has KL_TOLD_CHANGES.
 *
 * Returns how many bodies it left as they were because they, or their results, are invalid; klBadBodies3D lists them.
 * After an error, such as KL_ERROR_DUPLICATE_ID, no body has changed. After KL_ERROR_MEMORY, KL_ERROR_INTERNAL or too
 * many contacts (KL_ERROR_LIMIT), the scene is as klSceneReset3D leaves it.
 */
int KL_CDECL klStep3D(KlScene3D *scene, void *bodies, int count, float dt);

/**
 * The 2D twin of klStep3D.
 */
int KL_CDECL klStep2D(KlScene2D *scene, void *bodies, int count, float dt);

/**
 * The bodies that the last step, stage or update skipped, by rising index. Returns how many there are, and writes at
 * most capacity.
 */
int KL_CDECL klBadBodies3D(const KlScene3D *scene, KlBadBody *bad, int capacity);

/**
 * The 2D twin of klBadBodies3D.
 */
int KL_CDECL klBadBodies2D(const KlScene2D *scene, KlBadBody *bad, int capacity);

/**
 * The member that was wrong in the body at an index that klBadBodies3D lists, by its name in KlBody3D or KlLayout, such
 * as "friction". It is "" for a null body, for one whose result was invalid, and for any other index. The text is
 * never null, and lasts as long as the library is loaded.
 */
const char *KL_CDECL klBadMember3D(const KlScene3D *scene, int index);

/**
 * The 2D twin of klBadMember3D.
 */
const char *KL_CDECL klBadMember2D(const KlScene2D *scene, int index);

/**
 * The pairs that began or ceased to touch in the last step. Returns how many there are, and writes at most capacity.
 */
int KL_CDECL klSceneEvents3D(const KlScene3D *scene, KlEvent *events, int capacity);

/**
 * The 2D twin of klSceneEvents3D.
 */
int KL_CDECL klSceneEvents2D(const KlScene2D *scene, KlEvent *events, int capacity);

/**
 * Returns 1 when the body at this index of the last step sleeps, 0 when not, or KL_ERROR_INDEX. Changing any of its
 * members wakes it.
 */
int KL_CDECL klIsAsleep3D(const KlScene3D *scene, int index);

/**
 * The 2D twin of klIsAsleep3D.
 */
int KL_CDECL klIsAsleep2D(const KlScene2D *scene, int index);

/**
 * The contacts of the last step, those of sleeping bodies and sensors included, with the impulses of the whole step.
 * The manifolds are those from its start. Read them before the next stage or update.
 *
 * Returns how many there are, and writes at most capacity.
 */
int KL_CDECL klSceneContacts3D(const KlScene3D *scene, KlContact3D *contacts, int capacity);

/**
 * The 2D twin of klSceneContacts3D.
 */
int KL_CDECL klSceneContacts2D(const KlScene2D *scene, KlContact2D *contacts, int capacity);

/* ---- Joints ---- */

/**
 * A limit that is none.
 */
#define KL_UNLIMITED 1e18f

/**
 * The most joints in a scene.
 */
#define KL_MAX_JOINTS 16777216

/**
 * A kind of joint, also called revolute: only turn[0] is free.
 */
#define KL_HINGE 1

/**
 * A kind of joint, also called prismatic: only slide[0] is free.
 */
#define KL_SLIDER 2

/**
 * A kind of joint, also called spherical: every turn is free. In 2D it is a hinge.
 */
#define KL_BALL_JOINT 3

/**
 * A kind of joint: nothing is free.
 */
#define KL_WELD 4

/**
 * A kind of joint: only the distance is locked, at what it is now. Set its lower to 0 for a rope.
 */
#define KL_ROD 5

/**
 * A kind of joint: turn[0], the axle, and slide[1], the suspension, are free. Open turn[1] to steer.
 */
#define KL_WHEEL 6

/**
 * A kind of joint: all is free. Give it springs to drag a body, or nothing to stop a pair colliding.
 */
#define KL_LOOSE 7

/**
 * A joint's flag: its two bodies still collide.
 */
#define KL_JOINT_COLLIDE 1

/**
 * What one degree of freedom of a joint may do, in lengths or in radians. All zero locks it at zero.
 */
typedef struct {
  /**
   * Its limits. If they are equal it is locked there, and has no spring or motor. -KL_UNLIMITED and KL_UNLIMITED leave
   * it free. A turn's lie within -pi to pi: with one beyond that, it stops at half a turn, and with both it is free.
   */
  float lower;
  /**
   * See lower.
   */
  float upper;
  /**
   * Where its spring is at rest. A turn goes there the short way.
   */
  float target;
  /**
   * The spring's frequency for the two bodies on this axis alone, in cycles for each unit of time. 0 is no spring.
   */
  float hertz;
  /**
   * 1 is critical damping.
   */
  float dampingRatio;
  /**
   * The greatest force or torque of the spring. 0 is no cap.
   */
  float maxSpringForce;
  /**
   * That of its motor. At speed 0 a motor is dry friction.
   */
  float speed;
  /**
   * The greatest force or torque of the motor. 0 is no motor.
   */
  float maxMotorForce;
} KlAxis;

/**
 * A joint: a frame on each of two bodies, and what the second may do in the first. klJointInit3D fills one in.
 */
typedef struct {
  /**
   * The indices of the bodies, or -1 for the world. One is read only if its id is 0.
   */
  int bodies[2];
  /**
   * The ids of the bodies. With these the joint follows them through the array.
   */
  unsigned int ids[2];
  /**
   * Unique in the list, so that it may be reordered. With 0, the joint goes by its index.
   */
  unsigned int id;
  /**
   * KL_JOINT_COLLIDE.
   */
  unsigned int flags;
  /**
   * The origin of the joint's frame, in each body's own.
   */
  float anchor[2][3];
  /**
   * Its orientation there, as w, x, y, z.
   */
  float frame[2][4];
  /**
   * The second anchor along each axis of the first frame.
   */
  KlAxis slide[3];
  /**
   * The rotation is a twist about x, turn[0], and then a swing, whose rotation vector is turn[1] and turn[2]. Limits on
   * both of those make an elliptic cone.
   */
  KlAxis turn[3];
  /**
   * Between the anchors.
   */
  KlAxis distance;
  /**
   * It breaks when the length of its force passes this. 0 never breaks.
   */
  float breakForce;
  /**
   * Likewise for its torque.
   */
  float breakTorque;
  /**
   * Must be zero.
   */
  unsigned int reserved[6];
} KlJoint3D;

/**
 * The 2D twin of KlJoint3D. Its frames and its turn are angles.
 */
typedef struct {
  int bodies[2];
  unsigned int ids[2];
  unsigned int id;
  unsigned int flags;
  float anchor[2][2];
  float frame[2];
  KlAxis slide[2];
  KlAxis turn[1];
  KlAxis distance;
  float breakForce;
  float breakTorque;
  unsigned int reserved[6];
} KlJoint2D;

/**
 * What the last step made of a joint. The numbers of one that is broken, or took no part, are zero.
 */
typedef struct {
  /**
   * After the step.
   */
  float slide[3];
  /**
   * From -pi to pi.
   */
  float turn[3];
  /**
   * Between the anchors.
   */
  float distance;
  /**
   * The step's mean on the second body, in world axes, with limits, springs and motors. A step that is shorter than
   * the recent ones changes it only in proportion.
   */
  float force[3];
  /**
   * Likewise, about its anchor.
   */
  float torque[3];
  /**
   * 1 once it has broken. Its bodies then collide, and it stays broken while it stays in the list.
   */
  int broken;
  /**
   * Why it took no part: KL_ERROR_INDEX if a body is gone or invalid, KL_ERROR_RANGE if both names mean one body.
   */
  int error;
  /**
   * Set to zero.
   */
  unsigned int reserved[3];
} KlJointState3D;

/**
 * The 2D twin of KlJointState3D.
 */
typedef struct {
  float slide[2];
  float turn[1];
  float distance;
  float force[2];
  float torque[1];
  int broken;
  int error;
  unsigned int reserved[3];
} KlJointState2D;

/**
 * Fills in a joint of one of the named kinds, between two bodies as they now stand. Either index may be -1, the world.
 * Both frames get the same world axes, the bodies' ids are copied, and the rest is zero. The scene is only asked for its
 * layout.
 *
 * The points and axes are in the world. A null anchor2 is anchor1, and a null xAxis is the world's. A null yAxis is the
 * world's y made square to x, or else its z. The axes need not be of unit length.
 *
 * Returns 0, KL_ERROR_KIND, KL_ERROR_INDEX, KL_ERROR_RANGE for a body with itself, or KL_ERROR_DEGENERATE for an axis
 * that is zero or two that are parallel.
 */
int KL_CDECL klJointInit3D(KlJoint3D *joint,
                           int kind,
                           const KlScene3D *scene,
                           const void *bodies,
                           int count,
                           int first,
                           int second,
                           const float anchor1[3],
                           const float anchor2[3],
                           const float xAxis[3],
                           const float yAxis[3]);

/**
 * The 2D twin of klJointInit3D.
 */
int KL_CDECL klJointInit2D(KlJoint2D *joint,
                           int kind,
                           const KlScene2D *scene,
                           const void *bodies,
                           int count,
                           int first,
                           int second,
                           const float anchor1[2],
                           const float anchor2[2],
                           const float xAxis[2]);

/**
 * Gives a scene its list of joints, of which it keeps a copy. Call it whenever the list changes: every frame is cheap,
 * and wakes only the bodies of joints that were added, changed or removed. Only klStep3D solves joints, but all pair
 * finding heeds KL_JOINT_COLLIDE.
 *
 * Returns 0. After an error the old list stays: KL_ERROR_RANGE for a lower above its upper, a negative hertz or force,
 * or a body joined to itself; KL_ERROR_DUPLICATE_ID; KL_ERROR_LIMIT. A body that is not there is no error yet: see
 * KlJointState3D.
 */
int KL_CDECL klSceneSetJoints3D(KlScene3D *scene, const KlJoint3D *joints, int count);

/**
 * The 2D twin of klSceneSetJoints3D.
 */
int KL_CDECL klSceneSetJoints2D(KlScene2D *scene, const KlJoint2D *joints, int count);

/**
 * The state of each joint, in the order of the list. Returns how many there are, and writes at most capacity.
 */
int KL_CDECL klSceneJointStates3D(const KlScene3D *scene, KlJointState3D *states, int capacity);

/**
 * The 2D twin of klSceneJointStates3D.
 */
int KL_CDECL klSceneJointStates2D(const KlScene2D *scene, KlJointState2D *states, int capacity);

/* ---- The stages on their own ---- */

/**
 * The broad phase: finds the pairs of bodies whose AABBs are within margin of each other, and maybe some a little
 * further apart. It leaves out invalid bodies, pairs that the filters skip, and pairs of immovable bodies
 * other than a sensor and one that is KL_SENSED.
 *
 * Returns how many pairs there are, and writes at most capacity of them, as two indices each. Fails as
 * klStep3D does.
 */
int KL_CDECL klFindPairs3D(KlScene3D *scene, const void *bodies, int count, float margin, int *pairs, int capacity);

/**
 * The 2D twin of klFindPairs3D.
 */
int KL_CDECL klFindPairs2D(KlScene2D *scene, const void *bodies, int count, float margin, int *pairs, int capacity);

/**
 * Finds every contact within margin among the pairs of klFindPairs3D. The impulses are zero.
 *
 * Returns how many contacts there are, and writes at most capacity. Fails as klStep3D does.
 */
int KL_CDECL klFindContacts3D(KlScene3D *scene,
                              const void *bodies,
                              int count,
                              float margin,
                              KlContact3D *contacts,
                              int capacity);

/**
 * The 2D twin of klFindContacts3D.
 */
int KL_CDECL klFindContacts2D(KlScene2D *scene,
                              const void *bodies,
                              int count,
                              float margin,
                              KlContact2D *contacts,
                              int capacity);

/**
 * Changes the bodies' velocities so that, over the next dt seconds, they bounce, rest and slide at the contacts. It
 * moves nothing. It writes each contact's impulses and friction, which are zero for a sensor or an invalid body, and
 * leave out the gentle push that parts an overlap.
 *
 * The contacts may be the engine's own: zero one, then set bodies, and the manifold's normal, count and points. Name
 * a pair's bodies in the same order each time, so that it starts from its last impulses. One of no points is skipped.
 *
 * Returns as klStep3D does. A contact that names no body, or one body twice, is KL_ERROR_INDEX.
 */
int KL_CDECL klResolveContacts3D(KlScene3D *scene, void *bodies, int count, KlContact3D *contacts, int contactCount, float dt);

/**
 * The 2D twin of klResolveContacts3D.
 */
int KL_CDECL klResolveContacts2D(KlScene2D *scene, void *bodies, int count, KlContact2D *contacts, int contactCount, float dt);

/**
 * Moves and turns the bodies at their velocities for dt seconds, heedless of contacts. Then it adds gravity and the
 * loads to the velocities, for the next klResolveContacts3D to weigh against the contacts. Returns as klStep3D does.
 */
int KL_CDECL klIntegrate3D(KlScene3D *scene, void *bodies, int count, float dt);

/**
 * The 2D twin of klIntegrate3D.
 */
int KL_CDECL klIntegrate2D(KlScene2D *scene, void *bodies, int count, float dt);

/**
 * Finds where each of many pairs of bodies touches; balls and boxes go several pairs at a time. pairs holds two indices
 * into bodies for each pair. manifolds, which must overlap neither, gets the deepest manifold of each pair, with a
 * count of 0 when the two are further apart than margin. Returns how many pairs touch.
 *
 * It reads only the bodies' shapes, positions and orientations, and changes nothing in the scene, so threads may share
 * one for it as they may for queries. A body with one of
 * those invalid touches nothing; klFindPairs3D leaves such bodies out, and lets klBadBodies3D list them. A pair a
 * little beyond margin may be reported too. One that names no body, or one body twice, is KL_ERROR_INDEX.
 */
int KL_CDECL klCollidePairs3D(KlScene3D *scene,
                              const void *bodies,
                              int count,
                              const int *pairs,
                              int pairCount,
                              float margin,
                              KlManifold3D *manifolds);

/**
 * The 2D twin of klCollidePairs3D.
 */
int KL_CDECL klCollidePairs2D(KlScene2D *scene,
                              const void *bodies,
                              int count,
                              const int *pairs,
                              int pairCount,
                              float margin,
                              KlManifold2D *manifolds);

/* ---- Queries through a scene ---- */

/**
 * A KlIgnore's flag: a ray or a sweep passes over each body that it starts inside, and so finds what lies beyond.
 */
#define KL_STARTED_INSIDE 65536

/**
 * The bodies that a query passes over. Zero the struct, then set what you need.
 */
typedef struct {
  /**
   * The address of one body, such as that of the player who asks, or null.
   */
  const void *body;
  /**
   * Every body whose category has a bit in common with this.
   */
  unsigned int category;
  /**
   * With KL_SENSOR, every sensor. With KL_STARTED_INSIDE, every body that a ray or a sweep starts inside.
   */
  unsigned int flags;
  /**
   * Must be zero.
   */
  unsigned int reserved[4];
} KlIgnore;

/**
 * Shows the scene the bodies without stepping them. The queries below look for bodies where the last klStep3D,
 * klIntegrate3D or update left them, so call this first if you have since moved, replaced or reordered any. Bodies
 * added at the end of the array are found without it, by trying each in turn.
 *
 * Returns as klStep3D does.
 */
int KL_CDECL klSceneUpdate3D(KlScene3D *scene, const void *bodies, int count);

/**
 * The 2D twin of klSceneUpdate3D.
 */
int KL_CDECL klSceneUpdate2D(KlScene2D *scene, const void *bodies, int count);

/**
 * klRayCast3D against every valid body, sensors included, but those that ignore names. ignore may be null.
 *
 * Returns 1 and writes the first hit, or returns 0.
 */
int KL_CDECL klSceneRayCast3D(const KlScene3D *scene,
                              const void *bodies,
                              int count,
                              const float origin[3],
                              const float direction[3],
                              float maxT,
                              const KlIgnore *ignore,
                              KlHit3D *hit);

/**
 * The 2D twin of klSceneRayCast3D.
 */
int KL_CDECL klSceneRayCast2D(const KlScene2D *scene,
                              const void *bodies,
                              int count,
                              const float origin[2],
                              const float direction[2],
                              float maxT,
                              const KlIgnore *ignore,
                              KlHit2D *hit);

/**
 * klSceneRayCast3D that goes on through what it hits, as a shot that pierces does. There is a hit where it enters each
 * convex body and each child of a compound, and one wherever it crosses a mesh, from either side.
 *
 * Returns how many hits there are, and writes the nearest capacity of them, in order. Ties go by index.
 */
int KL_CDECL klSceneRayCastAll3D(const KlScene3D *scene,
                                 const void *bodies,
                                 int count,
                                 const float origin[3],
                                 const float direction[3],
                                 float maxT,
                                 const KlIgnore *ignore,
                                 KlHit3D *hits,
                                 int capacity);

/**
 * The 2D twin of klSceneRayCastAll3D.
 */
int KL_CDECL klSceneRayCastAll2D(const KlScene2D *scene,
                                 const void *bodies,
                                 int count,
                                 const float origin[2],
                                 const float direction[2],
                                 float maxT,
                                 const KlIgnore *ignore,
                                 KlHit2D *hits,
                                 int capacity);

/**
 * Moves shape s from position p at velocity v, without turning, for a time of at most maxT, among the bodies that
 * klSceneRayCast3D would meet. They stand still. One that s touches at the start stops it only if it moves inward.
 *
 * Returns 1 and writes the first hit, or returns 0. If s is a plane or a mesh, it returns KL_ERROR_UNSUPPORTED.
 */
int KL_CDECL klSceneSweep3D(const KlScene3D *scene,
                            const void *bodies,
                            int count,
                            const KlShape3D *s,
                            const float p[3],
                            const float q[4],
                            const float v[3],
                            float maxT,
                            const KlIgnore *ignore,
                            KlHit3D *hit);

/**
 * The 2D twin of klSceneSweep3D.
 */
int KL_CDECL klSceneSweep2D(const KlScene2D *scene,
                            const void *bodies,
                            int count,
                            const KlShape2D *s,
                            const float p[2],
                            float angle,
                            const float v[2],
                            float maxT,
                            const KlIgnore *ignore,
                            KlHit2D *hit);

/**
 * Finds the bodies that touch shape s, among those that klSceneRayCast3D would meet. A sphere of no size is a point.
 * A mesh touches from either side of its triangles, and has no inside.
 *
 * Returns how many there are, and writes at most capacity indices, in no particular order. If s is a plane or a mesh,
 * it returns KL_ERROR_UNSUPPORTED.
 */
int KL_CDECL klSceneOverlap3D(const KlScene3D *scene,
                              const void *bodies,
                              int count,
                              const KlShape3D *s,
                              const float p[3],
                              const float q[4],
                              const KlIgnore *ignore,
                              int *found,
                              int capacity);

/**
 * The 2D twin of klSceneOverlap3D.
 */
int KL_CDECL klSceneOverlap2D(const KlScene2D *scene,
                              const void *bodies,
                              int count,
                              const KlShape2D *s,
                              const float p[2],
                              float angle,
                              const KlIgnore *ignore,
                              int *found,
                              int capacity);

/* ---- Characters ---- */

/**
 * The most surfaces that klMoveCharacter reports.
 */
#define KL_MAX_CHARACTER_HITS 16

/**
 * A player or a creature that walks. It is not a body: you own it, set its velocity, and call klMoveCharacter3D.
 * Start from klCharacterInit3D.
 */
typedef struct {
  /**
   * sizeof(KlCharacter3D).
   */
  size_t structSize;
  /**
   * Any convex kind but a plane.
   */
  KlShape3D shape;
  /**
   * The bodies that it passes through, such as its own. It always passes through sensors.
   */
  KlIgnore ignore;
  /**
   * Read and written.
   */
  float position[3];
  /**
   * Read and written, and relative to the ground. Walking, jumping and gravity are yours to put in. Any part along
   * up is a jump. A move takes out what runs into a surface, and on the ground all that is along up. Leaving the ground
   * adds the ground's velocity, and landing subtracts the level part of it.
   */
  float velocity[3];
  /**
   * A quaternion: w, x, y, z. It is never written, and up does not turn the shape.
   */
  float orientation[4];
  /**
   * Of any length but zero. The default is +y.
   */
  float up[3];
  /**
   * The gap that it keeps from surfaces. The default is 0.01 m. It is taken to be at least a thousandth of the
   * shape's size, and two millionths of the position's greatest coordinate.
   */
  float skin;
  /**
   * In radians, from 0 to a right angle. The default is 0.8. It stands still on gentler ground, and steeper faces never
   * add to its height.
   */
  float maxSlope;
  /**
   * From the ground to the highest tread that it mounts. The default is 0.3 m, and 0 is off.
   */
  float stepHeight;
  /**
   * How far it follows the ground down. The default is 0.3 m, and 0 is off.
   */
  float snapDistance;
  /**
   * 1 on the ground, else 0. Written, and read by the next move.
   */
  int grounded;
  /**
   * The ground's index, or -1. Written, and read by the next move. One that has gone stale is no error.
   */
  int groundBody;
  /**
   * Written: of unit length on the ground, else zero. On the edge of a step it is the tread's.
   */
  float groundNormal[3];
  /**
   * Written: that of the ground under its feet, else zero.
   */
  float groundVelocity[3];
  /**
   * Must be zero.
   */
  unsigned int reserved;
} KlCharacter3D;

/**
 * The 2D twin of KlCharacter3D. orientation is an angle.
 */
typedef struct {
  size_t structSize;
  KlShape2D shape;
  KlIgnore ignore;
  float position[2];
  float velocity[2];
  float orientation;
  float up[2];
  float skin;
  float maxSlope;
  float stepHeight;
  float snapDistance;
  int grounded;
  int groundBody;
  float groundNormal[2];
  float groundVelocity[2];
  unsigned int reserved;
} KlCharacter2D;

/**
 * Fills in a character of this shape, in the air at the origin, with the defaults. Those that are lengths are multiplied
 * by unitsPerMeter. structSize is sizeof(KlCharacter3D).
 *
 * Returns 0, or KL_ERROR_UNSUPPORTED for a plane, a mesh or a compound.
 */
int KL_CDECL klCharacterInit3D(KlCharacter3D *character,
                               size_t structSize,
                               const KlShape3D *shape,
                               float unitsPerMeter);

/**
 * The 2D twin of klCharacterInit3D.
 */
int KL_CDECL klCharacterInit2D(KlCharacter2D *character, size_t structSize, const KlShape2D *shape, float unitsPerMeter);

/**
 * Moves a character for a time dt. Call it once a frame, after klStep3D and with its dt. The character rides its ground,
 * gets out of any overlap, and then moves and slides among the bodies that klSceneRayCast3D would meet. It heeds
 * KL_ONE_WAY. It allocates nothing and changes neither the scene nor a body, so many threads may move characters at once.
 * To push a prop, apply an impulse at its hit.
 *
 * Returns how many surfaces the character met, the ground among them, and writes at most capacity hits. There are never
 * more than KL_MAX_CHARACTER_HITS. A hit's t is the start of the part of the move in which it came. A zero up, a
 * negative length or dt, or a move that would end beyond 1e18 is KL_ERROR_RANGE.
 */
int KL_CDECL klMoveCharacter3D(const KlScene3D *scene,
                               const void *bodies,
                               int count,
                               KlCharacter3D *character,
                               float dt,
                               KlHit3D *hits,
                               int capacity);

/**
 * The 2D twin of klMoveCharacter3D.
 */
int KL_CDECL klMoveCharacter2D(const KlScene2D *scene,
                               const void *bodies,
                               int count,
                               KlCharacter2D *character,
                               float dt,
                               KlHit2D *hits,
                               int capacity);

/* ---- Snapshots ---- */

/**
 * Writes a snapshot: all that the scene remembers of these bodies and of its joints, such as contacts, forces and who
 * sleeps. It changes nothing. You may have edited, added or removed bodies since the last step. The bodies, the joints
 * and the settings are yours to keep beside it. It holds no pointers, and has the same bytes on every target,
 * whether or not the scene has rolled back. Its last 8 are a checksum, which covers the poses and velocities too.
 *
 * Returns its size, and writes it only if that is at most capacity. So a null buffer and 0 ask for the size. It is
 * KL_ERROR_LAYOUT to save between changing the layout and the next step or update.
 */
int KL_CDECL klSceneSave3D(KlScene3D *scene, const void *bodies, int count, void *buffer, int capacity);

/**
 * The 2D twin of klSceneSave3D.
 */
int KL_CDECL klSceneSave2D(KlScene2D *scene, const void *bodies, int count, void *buffer, int capacity);

/**
 * Puts a scene back as it was at a save. It may be any scene, in any process, and of any later release. First give it
 * the settings and the list of joints that it had then, and restore the bodies that you passed to the save, which
 * klSceneChanged3D need not name. Within a release, the same calls then give the same bits, events and contacts as they
 * did after the save. Only the order of klSceneOverlap3D's results may differ.
 *
 * Returns 0. Bytes that are cut short, damaged or of a newer format are KL_ERROR_SNAPSHOT, and change nothing. So are
 * those for another count of bodies or joints, other ids, other kinds of shape, or other poses or velocities. Nothing
 * else is compared. The bytes may come from anyone.
 *
 * After KL_ERROR_MEMORY the scene is as it was, or as klSceneReset3D leaves it.
 */
int KL_CDECL klSceneLoad3D(KlScene3D *scene, const void *bodies, int count, const void *buffer, int size);

/**
 * The 2D twin of klSceneLoad3D.
 */
int KL_CDECL klSceneLoad2D(KlScene2D *scene, const void *bodies, int count, const void *buffer, int size);

#ifdef __cplusplus
}
#endif

#endif
