/* The 2D scenes. Their shapes are drawn as thin slabs in front of a wall. */
#include "joints.h"
#include "player.h"

#define THICKNESS 0.3f
#define MOST_CORNERS 34 /* of an outline */
#define LEVEL_POINTS 61

/* ---- Looks ---- */

/* A convex outline, with its front at z = 0. */
static void addSlab(Model *model, const Vector *outline, int count) {
    Vector points[3 * MOST_CORNERS], middle = {0, 0, 0};

    for (int i = 0; i < count; i++) middle = plus(middle, times(outline[i], 1.0f / count));
    for (int i = 0; i < count; i++) {
        points[3 * i] = plus(outline[i], times(unit(minus(middle, outline[i])), 2 * BEVEL));
        points[3 * i + 1] = minus(outline[i], vector(0, 0, BEVEL));
        points[3 * i + 2] = minus(outline[i], vector(0, 0, THICKNESS));
    }
    addHull(model, points, 3 * count, 1);
}

static void addRectangle(Model *model, float halfWidth, float low, float high) {
    const Vector corners[4] = {{-halfWidth, low, 0}, {halfWidth, low, 0}, {halfWidth, high, 0}, {-halfWidth, high, 0}};
    addSlab(model, corners, 4);
}

static void addCapsule(Model *model, float radius, float half) {
    const int arc = MOST_CORNERS / 2;
    Vector outline[MOST_CORNERS];

    for (int i = 0; i < arc; i++) {
        const float angle = PI * i / (arc - 1);
        outline[i] = vector(radius * cosf(angle), half + radius * sinf(angle), 0);
        outline[arc + i] = times(outline[i], -1);
    }
    addSlab(model, outline, MOST_CORNERS);
}

static void addPolygon(Model *model, const Geometry *hull) {
    float points[2 * MOST_CORNERS];
    Vector outline[MOST_CORNERS];
    const int count = check(klHullPoints2D(hull, points, MOST_CORNERS));

    if (count > MOST_CORNERS) check(KL_ERROR_LIMIT);
    for (int i = 0; i < count; i++) outline[i] = load(&points[2 * i]);
    addSlab(model, outline, count);
}

void addLook2D(Model *model, const Shape *shape) {
    const float *size = shape->size;

    switch (shape->kind) {
    case KL_SPHERE:
        addCapsule(model, size[0], 0);
        /* A spoke shows how it turns. */
        addTriangle(model, vector(0, 0.07f, 0.01f), vector(0, -0.07f, 0.01f), vector(0.85f * size[0], 0, 0.01f), 0.6f);
        break;
    case KL_BOX: addRectangle(model, size[0], -size[1], size[1]); break;
    case KL_CAPSULE: addCapsule(model, size[0], size[1]); break;
    case KL_PLANE: addRectangle(model, 30, -30, 0); break;
    case KL_HULL: addPolygon(model, shape->geometry); break;
    }
}

/* What a segment sweeps as it moves. */
static void addCurtain(Model *model, Vector from, Vector to, Vector move) {
    addTriangle(model, from, to, plus(to, move), 1);
    addTriangle(model, from, plus(to, move), plus(from, move), 1);
}

static void addBackWall(Stage *stage, float height, int tiles) {
    addTiles(&stage->scenery, vector(0, height, -THICKNESS), vector(2, 0, 0), vector(0, 2, 0), tiles);
}

/* ---- Scenes ---- */

static void addGround(Stage *stage) {
    addBody2D(stage, &(Shape){.kind = KL_PLANE}, 1, IMMOVABLE, vector(0, 0, 0));
    addBackWall(stage, 0, 30);
}

/* Each kind that can move, in turn. The last is a compound: a cross. */
static Body *addAssorted(Stage *stage, int number, Vector position) {
    static const Shape plain[3] = {
        {.kind = KL_SPHERE, .size = {0.5f}},
        {.kind = KL_BOX, .size = {0.6f, 0.38f}},
        {.kind = KL_CAPSULE, .size = {0.28f, 0.45f}},
    };
    static const Shape bars[2] = {
        {.kind = KL_BOX, .size = {0.7f, 0.17f}},
        {.kind = KL_BOX, .size = {0.7f, 0.17f}, .rotation = PI / 2},
    };
    const int kind = number % 5;

    if (kind < 3) return addBody2D(stage, &plain[kind], 1, WOOD, position);
    if (kind == 3) return addBody2D(stage, bars, 2, WOOD, position);
    const Shape rock = randomRock2D(stage, 0.7f);
    return addBody2D(stage, &rock, 1, WOOD, position);
}

/* Rows of bodies, the lowest at this height. */
static void addShower(Stage *stage, int count, int across, float height) {
    for (int i = 0; i < count; i++) {
        const Vector position = vector(1.8f * (i % across - 0.5f * (across - 1)), height + 1.8f * (i / across), 0);
        addAssorted(stage, i, position)->orientation = randomBetween(&stage->random, -PI, PI);
    }
}

static Camera room(Stage *stage) {
    fillRoom2D(stage, 6, 5);
    addBackWall(stage, 6, 6);
    return (Camera){{0, 5.8f, 0}, 25, 0, 0};
}

static Camera pyramid(Stage *stage) {
    const Shape square = {.kind = KL_BOX, .size = {0.35f, 0.35f}};
    const int rows = 16;

    addGround(stage);
    for (int row = 0; row < rows; row++) {
        const int across = rows - row;
        for (int i = 0; i < across; i++) {
            addBody2D(stage, &square, 1, WOOD, vector(0.74f * (i - 0.5f * (across - 1)), 0.7f * (row + 0.5f), 0));
        }
    }
    addBody2D(stage, &(Shape){.kind = KL_SPHERE, .size = {0.8f}}, 1, IRON, vector(-9, 0.8f, 0));
    return (Camera){{0, 5.8f, 0}, 27, 0, 0};
}

/* A bin with a paddle: an immovable body that has a velocity. */
static Camera shapes(Stage *stage) {
    const Shape side = {.kind = KL_BOX, .size = {0.3f, 4}}, paddle = {.kind = KL_CAPSULE, .size = {0.25f, 2}};

    addGround(stage);
    addBody2D(stage, &side, 1, IMMOVABLE, vector(-9, 4, 0));
    addBody2D(stage, &side, 1, IMMOVABLE, vector(9, 4, 0));
    addBody2D(stage, &paddle, 1, IMMOVABLE, vector(0, 4, 0))->angularVelocity = 1;
    addShower(stage, 81, 9, 7.5f);
    return (Camera){{0, 5.8f, 0}, 27, 0, 0};
}

/* A bumpy valley. A segment has the solid on its left, so a floor runs from right to left. */
static Camera level(Stage *stage) {
    float points[2 * LEVEL_POINTS];
    int segments[2 * (LEVEL_POINTS - 1)];

    for (int i = 0; i < LEVEL_POINTS; i++) {
        const float x = 0.5f * (LEVEL_POINTS / 2 - i);
        store(&points[2 * i], vector(x, 0.04f * x * x + 0.5f * sinf(1.1f * x) + 0.5f, 0));
    }
    for (int i = 0; i < 2 * (LEVEL_POINTS - 1); i++) segments[i] = (i + 1) / 2;
    Model *model = addMesh2D(stage, points, LEVEL_POINTS, segments, LEVEL_POINTS - 1);
    for (int i = 0; i + 1 < LEVEL_POINTS; i++) {
        const Vector right = load(&points[2 * i]), left = load(&points[2 * i + 2]);
        addCurtain(model, right, left, vector(0, -20, 0));
        addCurtain(model, left, right, vector(0, 0, -THICKNESS));
    }
    addBackWall(stage, 0, 30);
    addShower(stage, 48, 12, 7.5f);
    return (Camera){{0, 5.8f, 0}, 27, 0, 0};
}

static Camera ragdolls(Stage *stage) {
    addGround(stage);
    return addRagdolls2D(stage);
}

static Camera car(Stage *stage) {
    addGround(stage);
    return addCarAndCourse2D(stage);
}

static Camera wrecking(Stage *stage) {
    addGround(stage);
    return addWreckingBall2D(stage);
}

static Camera course(Stage *stage) {
    addGround(stage);
    return addCourse2D(stage);
}

Camera buildScene2D(Stage *stage, int scene) {
    static Camera (*const builders[SCENES_A_WORLD])(Stage *) = {
        room, pyramid, shapes, level, ragdolls, car, wrecking, course,
    };
    return builders[scene](stage);
}
