/* The bodies of one dimension, and how scenes are built from them. Define KOLARI_DIM as 2 or 3 first. */
#ifndef STAGE_H
#define STAGE_H

#include "../common/random.h"
#include "../common/svg.h"
#include "check.h"
#include "model.h"
#include "world.h"

#define DIM KOLARI_DIM
#if DIM == 2
#define KL(name) name##2D
#else
#define KL(name) name##3D
#endif

#define MOST_BODIES 400
#define MOST_JOINTS 64
#define WORLD (-1)  /* in the place of a joint's body */
#define IMMOVABLE 0 /* densities */
#define WOOD 500
#define IRON 7800
#define FIXED_CATEGORY 1 /* the bit of immovable bodies, which the mouse ignores */

typedef KL(KlBody) Body;
typedef KL(KlShape) Shape;
typedef KL(KlGeometry) Geometry;
typedef KL(KlJoint) Joint;

/* Starts as all zeros. The bodies are ours: kolari sees them only during a call. */
typedef struct {
    Body bodies[MOST_BODIES];
    Model models[MOST_BODIES]; /* each in the frame of its body's shape */
    int count;
    Geometry *geometries[MOST_BODIES];
    int geometryCount;
    Joint joints[MOST_JOINTS + 1]; /* the spare one is for the mouse */
    int jointCount;
    int assemblies[MOST_BODIES]; /* the same for bodies that are joined, directly or not */
    Joint *wheels[4];
    int wheelCount;
    KL(KlCharacter) player;
    Body *playerBody, *lift; /* null in a scene that has none */
    const KL(KlScene) *scene;
    Model scenery; /* drawn, but never touched */
    KL(KlSettings) settings;
    Random random;
} Stage;

/* ---- stage.c ---- */

/* A body of one convex shape, or a compound of several. */
Body *KL(addBody)(Stage *stage, const Shape *parts, int partCount, float density, Vector position);

/* An immovable mesh, with an empty model for the caller to fill. A piece is a segment in 2D, a triangle in 3D. */
Model *KL(addMesh)(Stage *stage, const float *points, int pointCount, const int *indices, int pieceCount);

/* Fills in a joint of a named kind. The first body may be WORLD. */
void KL(initJoint)(const Stage *stage, Joint *joint, int kind, int first, int second, Vector anchor, Vector xAxis);

/* Adds such a joint to the list. The second body must have no joint yet. */
Joint *KL(addJoint)(Stage *stage, int kind, int first, int second, Vector anchor, Vector xAxis);

Shape KL(randomRock)(Stage *stage, float radius);

/* The article's room, from the floor at height 0: balls and boxes with no gravity, friction or loss. */
void KL(fillRoom)(Stage *stage, float halfWidth, int bodiesAcross);

void KL(clearStage)(Stage *stage);

/* ---- scenes2d.c or scenes3d.c ---- */

Camera KL(buildScene)(Stage *stage, int scene);

/* Adds the look of a convex shape, in its own frame. */
void KL(addLook)(Model *model, const Shape *shape);

/* ---- Between kolari's arrays and our vectors ---- */

static inline Vector load(const float *numbers) {
    return vector(numbers[0], numbers[1], DIM == 3 ? numbers[DIM - 1] : 0);
}

static inline void store(float *numbers, Vector v) {
    const float all[3] = {v.x, v.y, v.z};
    for (int axis = 0; axis < DIM; axis++) numbers[axis] = all[axis];
}

#if DIM == 2
static inline Pose poseOf(const float *position, float angle) {
    return (Pose){load(position), cosf(angle / 2), {0, 0, sinf(angle / 2)}};
}

static inline void turnAboutZ(Body *body, float angle) { body->orientation = angle; }
#else
/* An all-zero quaternion turns nothing, here as in a shape. */
static inline Pose poseOf(const float *position, const float *q) { return (Pose){load(position), q[0], load(q + 1)}; }

static inline void turnAboutZ(Body *body, float angle) {
    body->orientation[0] = cosf(angle / 2);
    store(body->orientation + 1, vector(0, 0, sinf(angle / 2)));
}
#endif

#endif
