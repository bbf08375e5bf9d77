/* Making bodies and joints. Compiled once for each dimension. */
#include "stage.h"

#include <string.h>

#define ROCK_POINTS (DIM == 2 ? 7 : 18)

/* A place for a new hull, mesh or compound, which lasts until the stage is cleared. */
static Geometry **newGeometry(Stage *stage) {
    if (stage->geometryCount == MOST_BODIES) check(KL_ERROR_LIMIT);
    return &stage->geometries[stage->geometryCount++];
}

static Body *newBody(Stage *stage, const Shape *shape, float density) {
    if (stage->count == MOST_BODIES) check(KL_ERROR_LIMIT);
    stage->assemblies[stage->count] = stage->count;
    Body *body = &stage->bodies[stage->count++];
    check(KL(klBodyInit)(body, shape, density));
    if (density == IMMOVABLE) body->category = FIXED_CATEGORY;
    return body;
}

Body *KL(addBody)(Stage *stage, const Shape *parts, int partCount, float density, Vector position) {
    Shape shape = parts[0];
    if (partCount > 1) {
        Geometry **compound = newGeometry(stage);
        check(KL(klCompoundCreate)(compound, parts, partCount));
        shape = (Shape){.kind = KL_COMPOUND, .geometry = *compound};
    }
    Body *body = newBody(stage, &shape, density);
    store(body->position, position);

    Model *model = &stage->models[stage->count - 1];
    for (int i = 0; i < partCount; i++) {
        const int first = model->count;
        KL(addLook)(model, &parts[i]);
        if (partCount > 1) moveTriangles(model, first, poseOf(parts[i].offset, parts[i].rotation));
    }
    return body;
}

Model *KL(addMesh)(Stage *stage, const float *points, int pointCount, const int *indices, int pieceCount) {
    Geometry **mesh = newGeometry(stage);
    check(KL(klMeshCreate)(mesh, points, pointCount, indices, pieceCount));
    newBody(stage, &(Shape){.kind = KL_MESH, .geometry = *mesh}, IMMOVABLE);
    return &stage->models[stage->count - 1];
}

void KL(initJoint)(const Stage *stage, Joint *joint, int kind, int first, int second, Vector anchor, Vector xAxis) {
    float point[DIM], x[DIM];

    store(point, anchor);
    store(x, xAxis);
#if DIM == 2
    check(klJointInit2D(joint, kind, stage->scene, stage->bodies, stage->count, first, second, point, NULL, x));
#else
    check(klJointInit3D(joint, kind, stage->scene, stage->bodies, stage->count, first, second, point, NULL, x, NULL));
#endif
}

Joint *KL(addJoint)(Stage *stage, int kind, int first, int second, Vector anchor, Vector xAxis) {
    if (stage->jointCount == MOST_JOINTS) check(KL_ERROR_LIMIT);
    Joint *joint = &stage->joints[stage->jointCount++];
    KL(initJoint)(stage, joint, kind, first, second, anchor, xAxis);
    if (first != WORLD) stage->assemblies[second] = stage->assemblies[first];
    return joint;
}

Shape KL(randomRock)(Stage *stage, float radius) {
    Geometry **hull = newGeometry(stage);
    float points[ROCK_POINTS * DIM];

    for (int i = 0; i < ROCK_POINTS; i++) randomDirection(&stage->random, &points[i * DIM], DIM);
    for (int i = 0; i < ROCK_POINTS * DIM; i++) points[i] *= radius;
    check(KL(klHullCreate)(hull, points, ROCK_POINTS));
    return (Shape){.kind = KL_HULL, .geometry = *hull};
}

/* side is -1 or 1. The walls are thick boxes that have no look, so that we can see in. */
static void addWall(Stage *stage, float halfWidth, int across, float side) {
    Shape shape = {.kind = KL_BOX};
    for (int axis = 0; axis < DIM; axis++) shape.size[axis] = (axis == across ? 1 : 3) * halfWidth;

    Body *wall = newBody(stage, &shape, IMMOVABLE);
    wall->position[1] = halfWidth;
    wall->position[across] += side * 2 * halfWidth;
}

static void addRoomBody(Stage *stage, float halfWidth, int bodiesAcross, int cell) {
    Shape shape = {.kind = cell % 2 ? KL_SPHERE : KL_BOX};
    for (int axis = 0; axis < DIM; axis++) shape.size[axis] = randomBetween(&stage->random, 0.4f, 0.8f);

    Body *body = KL(addBody)(stage, &shape, 1, WOOD, vector(0, halfWidth, 0));
    body->friction = 0;
    body->restitution = 1;
    for (int axis = 0; axis < DIM; axis++, cell /= bodiesAcross) {
        body->position[axis] += halfWidth * ((2 * (cell % bodiesAcross) + 1.0f) / bodiesAcross - 1);
        body->velocity[axis] = randomBetween(&stage->random, -3, 3);
    }
}

void KL(fillRoom)(Stage *stage, float halfWidth, int bodiesAcross) {
    int cells = 1;

    stage->settings.gravity[1] = 0;
    stage->settings.bounceThreshold = 0;
    for (int axis = 0; axis < DIM; axis++) {
        addWall(stage, halfWidth, axis, -1);
        addWall(stage, halfWidth, axis, 1);
        cells *= bodiesAcross;
    }
    for (int cell = 0; cell < cells; cell++) addRoomBody(stage, halfWidth, bodiesAcross, cell);
}

void KL(clearStage)(Stage *stage) {
    for (int i = 0; i < stage->count; i++) freeModel(&stage->models[i]);
    for (int i = stage->geometryCount - 1; i >= 0; i--) KL(klGeometryDestroy)(stage->geometries[i]);
    freeModel(&stage->scenery);
    memset(stage, 0, sizeof *stage);
}
