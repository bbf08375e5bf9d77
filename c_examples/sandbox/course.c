/* A course along x: stairs, a ramp, crates, one-way ledges, a lift, a tower and a slope too steep to climb. Compiled
   once for each dimension. */
#include "player.h"

#define HALF_DEPTH 1.5f /* along z */
#define RISER 0.18f
#define TREAD 0.35f
#define STEP_COUNT 6
#define TOWER_HEIGHT 3.4f
#define LIFT_SPEED 1.2f
#define LIFT_HALF_THICKNESS 0.1f

static Body *addBox(Stage *stage, Vector half, float density, Vector position) {
    Shape shape = {.kind = KL_BOX};
    store(shape.size, half);
    return KL(addBody)(stage, &shape, 1, density, position);
}

static Body *addBlock(Stage *stage, float left, float right, float bottom, float top) {
    const Vector half = vector((right - left) / 2, (top - bottom) / 2, HALF_DEPTH);
    return addBox(stage, half, IMMOVABLE, vector(left + half.x, bottom + half.y, 0));
}

/* A brush that falls from a height at left to the ground at right. Each plane is a normal and a distance. */
static void addRamp(Stage *stage, float left, float right, float height) {
    const float run = right - left;
    const Vector normals[5] = {{0, -1, 0}, {-1, 0, 0}, {height, run, 0}, {0, 0, 1}, {0, 0, -1}};
    const float distances[5] = {0, 0, height * run, HALF_DEPTH, HALF_DEPTH};
    float planes[2 * DIM - 1][DIM + 1];
    Geometry **hull = &stage->geometries[stage->geometryCount++];

    for (int i = 0; i < 2 * DIM - 1; i++) {
        store(planes[i], normals[i]);
        planes[i][DIM] = distances[i];
    }
    check(KL(klHullFromPlanes)(hull, planes[0], 2 * DIM - 1));
    KL(addBody)(stage, &(Shape){.kind = KL_HULL, .geometry = *hull}, 1, IMMOVABLE, vector(left, 0, 0));
}

static void addLedge(Stage *stage, float left, float right, float top) {
    Body *ledge = addBlock(stage, left, right, top - 0.15f, top);
    ledge->flags = KL_ONE_WAY;
    ledge->category |= LEDGE_CATEGORY;
}

static void addPickup(Stage *stage, float x, float y) {
    KL(addBody)(stage, &(Shape){.kind = KL_SPHERE, .size = {0.2f}}, 1, IMMOVABLE, vector(x, y, 0))->flags = KL_SENSOR;
}

Camera KL(addCourse)(Stage *stage) {
    const Vector start = vector(-14, 0, 0);

    addBlock(stage, -16, -15.5f, 0, 5);
    for (int i = 0; i < STEP_COUNT; i++) addBlock(stage, -10 + TREAD * i, -6.5f, RISER * i, RISER * (i + 1));
    addRamp(stage, -6.5f, -3.5f, RISER * STEP_COUNT);
    for (int i = 0; i < 2; i++) addBox(stage, vector(0.35f, 0.35f, 0.35f), WOOD / 5, vector(-2, 0.35f + 0.7f * i, 0));
    addLedge(stage, 1, 3.5f, 1.2f);
    addLedge(stage, 1.5f, 3, 2.4f);
    stage->lift = addBlock(stage, 5, 7, 0, 2 * LIFT_HALF_THICKNESS);
    addBlock(stage, 7, 9, 0, TOWER_HEIGHT);
    addRamp(stage, 9, 11, TOWER_HEIGHT);
    addBlock(stage, 14, 14.5f, 0, 5);

    addPickup(stage, -7.3f, 2);
    addPickup(stage, 2.25f, 3.3f);
    addPickup(stage, 8, TOWER_HEIGHT + 0.9f);
    addPickup(stage, 13, 0.9f);
    KL(addPlayer)(stage, start);
    /* A camera at no distance from its target looks out of the player's eyes. */
    const Vector eye = plus(start, vector(0, 1.5f, 0));
    return DIM == 2 ? (Camera){eye, 18, 0, 0} : (Camera){eye, 0, -PI / 2, 0.15f};
}

/* An immovable body that has a velocity carries whoever stands on it. */
void KL(workLift)(Stage *stage) {
    Body *lift = stage->lift;
    if (lift == NULL) return;
    if (lift->position[1] <= LIFT_HALF_THICKNESS) lift->velocity[1] = LIFT_SPEED;
    if (lift->position[1] >= TOWER_HEIGHT) lift->velocity[1] = -LIFT_SPEED;
}
