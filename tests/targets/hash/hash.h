/* Seeded inputs, and a hash of what comes back.

   The inputs must be the same on every target, x87 included. So this program does only arithmetic that is exact, and
   never draws twice in one expression, where C leaves the order open. */
#ifndef HASH_H
#define HASH_H

#include "kolari.h"

/* Starts a case. One in four is coarse: its numbers lie on a grid, which gives ties, flush faces and signed zeros. */
void beginCase(void);
int drawBelow(int limit);
/* The bounds are multiples of 1/8 and at most 16 apart. */
float draw(float low, float high);
void drawMany(float *values, int count, float low, float high);

void feed(const void *bytes, size_t size);
/* Feeds what a function returned, and counts it when it is above zero. An error ends the program. */
int feedAnswer(int answer);
/* Prints the hash of all that was fed since the last report. No answer above zero, in all that, ends the program. */
void report(const char *topic, int dimension);

void hashLegacy2D(void), hashQueries2D(void), hashScene2D(void), hashLayouts2D(void), hashJoints2D(void);
void hashLegacy3D(void), hashQueries3D(void), hashScene3D(void), hashLayouts3D(void), hashJoints3D(void);
void hashCharacters2D(void), hashCharacters3D(void), hashDeepCalls2D(void), hashDeepCalls3D(void);
void hashWorkers2D(void), hashWorkers3D(void);
void hashSnapshots2D(void), hashSnapshots3D(void);

/* The files other than main.c and host.c are compiled once for each dimension. */
#ifdef KOLARI_DIM
#define DIM KOLARI_DIM
#if DIM == 2
#define NAMED(name) name##2D
#define TURN(orientation) (orientation)[0]
#else
#define NAMED(name) name##3D
#define TURN(orientation) (orientation)
#endif

typedef NAMED(KlShape) Shape;
typedef NAMED(KlManifold) Manifold;
typedef NAMED(KlHit) Hit;

#define drawTurn NAMED(drawTurn)
#define drawShape NAMED(drawShape)
#define drawConvexKind NAMED(drawConvexKind)
#define destroyShapes NAMED(destroyShapes)

/* An angle or a quaternion. Pass it on as TURN(orientation). */
void drawTurn(float *orientation);
int drawConvexKind(void);
/* A shape about one unit across, or for a mesh, rough ground that reaches 8 units from the origin. */
void drawShape(Shape *shape, int kind);
/* Destroys the geometry of every shape drawn so far. */
void destroyShapes(void);
#endif

#endif
