/*
 * Balls and boxes in a closed room: the example program of Markus Ilmola's article, on the drop-in routines alone.
 *
 *   step.c              the physics: find contacts, apply impulses, integrate
 *   main.c              fills the room, runs it and reports
 *   room2d.c, room3d.c  what differs between the dimensions. Compile one of them, with -DKOLARI_DIM=2 or 3
 */
#ifndef ROOM_H
#define ROOM_H

#include "../common/random.h"
#include "../common/svg.h"
#include "kolari_legacy.h"

#define DIM KOLARI_DIM
#define UP 1 /* the axis that gravity pulls against */
#define WALL_COUNT (2 * DIM)
#define STEPS_A_SECOND 120

/* Every shape is tested this much larger than it is, so that a contact is found before the bodies overlap. */
#define ENVELOPE 0.01f

#if DIM == 2
#define PROGRAM_NAME "room2d"
#define MOST_POINTS 2 /* that one pair can have */
typedef RIGIDBODY2D RigidBody;
#else
#define PROGRAM_NAME "room3d"
#define MOST_POINTS 8
typedef RIGIDBODY3D RigidBody;
#endif

typedef struct {
    RigidBody rigid;
    int isBall;
    float size[DIM]; /* half extents. A ball's are all its radius */
    float reach;     /* from the centre to the furthest point */
} Body;

typedef struct {
    float halfWidth; /* the room is a square or a cube around the origin */
    float gravity, restitution;
    Body *bodies; /* the walls come first */
    int bodyCount;
    CONTACTPOINT *contacts;
    int contactCount, contactCapacity;
} Room;

/* Advances the room by one step. Returns 0 when there is no memory. */
int stepRoom(Room *room);

/* ---- Written once for each dimension ---- */

/* Gives a body whose shape is set the mass of that shape, and a random orientation. */
void makeMovable(Body *body, Random *random);

void makeImmovable(Body *body);

/*
 * Tests two bodies within their envelopes, and returns how many points they touch at. If only one is a ball, it must
 * come first.
 */
int intersect(const Body *first, const Body *second, float *firstPoints, float *secondPoints, float normal[DIM]);

void turn(RigidBody *rigid, float seconds);
double spinEnergy(const RigidBody *rigid);

/* How far a box extends from its centre along an axis of the world. */
double boxExtent(const Body *box, int axis);

void drawWalls(Svg *svg, const Room *room);

/* Returns 0 when there is no memory. */
int drawBodies(Svg *svg, const Room *room);

#endif
