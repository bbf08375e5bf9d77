/* The 3D scenes. */
#include "joints.h"
#include "player.h"

#define CELLS 36 /* along each side of the level */
#define CELL_WIDTH 0.6f

void addLook3D(Model *model, const Shape *shape) { addSolid(model, shape); }

static void addGround(Stage *stage) {
    addBody3D(stage, &(Shape){.kind = KL_PLANE}, 1, IMMOVABLE, vector(0, 0, 0));
    addTiles(&stage->scenery, vector(0, 0, 0), vector(0, 0, 2), vector(2, 0, 0), 30);
}

/* Each kind that can move, in turn. The last two are compounds: a table and a dumbbell. */
static Body *addAssorted(Stage *stage, int number, Vector position) {
    static const Shape plain[5] = {
        {.kind = KL_SPHERE, .size = {0.6f}},          {.kind = KL_BOX, .size = {0.7f, 0.4f, 0.5f}},
        {.kind = KL_CAPSULE, .size = {0.36f, 0.55f}}, {.kind = KL_CYLINDER, .size = {0.55f, 0.5f}},
        {.kind = KL_CONE, .size = {0.62f, 0.7f}},
    };
    static const Shape table[5] = {
        {.kind = KL_BOX, .size = {0.75f, 0.1f, 0.55f}, .offset = {0, 0.4f, 0}},
        {.kind = KL_BOX, .size = {0.1f, 0.35f, 0.1f}, .offset = {-0.6f, 0, -0.4f}},
        {.kind = KL_BOX, .size = {0.1f, 0.35f, 0.1f}, .offset = {-0.6f, 0, 0.4f}},
        {.kind = KL_BOX, .size = {0.1f, 0.35f, 0.1f}, .offset = {0.6f, 0, -0.4f}},
        {.kind = KL_BOX, .size = {0.1f, 0.35f, 0.1f}, .offset = {0.6f, 0, 0.4f}},
    };
    static const Shape dumbbell[3] = {
        {.kind = KL_CYLINDER, .size = {0.14f, 0.5f}},
        {.kind = KL_SPHERE, .size = {0.38f}, .offset = {0, -0.65f, 0}},
        {.kind = KL_SPHERE, .size = {0.38f}, .offset = {0, 0.65f, 0}},
    };
    const int kind = number % 8;

    if (kind < 5) return addBody3D(stage, &plain[kind], 1, WOOD, position);
    if (kind == 5) return addBody3D(stage, table, 5, WOOD, position);
    if (kind == 6) return addBody3D(stage, dumbbell, 3, WOOD, position);
    const Shape rock = randomRock3D(stage, 0.85f);
    return addBody3D(stage, &rock, 1, WOOD, position);
}

/* Layers of across by across bodies, the lowest at this height. */
static void addShower(Stage *stage, int count, int across, float spacing, float height) {
    const float middle = 0.5f * (across - 1);
    for (int i = 0; i < count; i++) {
        const Vector cell = vector(i % across - middle, i / (across * across), i / across % across - middle);
        Body *body = addAssorted(stage, i, plus(times(cell, spacing), vector(0, height, 0)));
        randomDirection(&stage->random, body->orientation, 4);
    }
}

static Camera room(Stage *stage) {
    const Vector tiles[3] = {{2, 0, 0}, {0, 2, 0}, {0, 0, 2}}, middle = {0, 5, 0};

    fillRoom3D(stage, 5, 3);
    /* The walls face inward, so only the far ones show. */
    for (int axis = 0; axis < 3; axis++) {
        const Vector u = tiles[(axis + 1) % 3], v = tiles[(axis + 2) % 3], toWall = times(tiles[axis], 2.5f);
        addTiles(&stage->scenery, minus(middle, toWall), u, v, 5);
        addTiles(&stage->scenery, plus(middle, toWall), v, u, 5);
    }
    return (Camera){{0, 4, 0}, 31, -0.4f, 0.35f};
}

static Camera pyramid(Stage *stage) {
    const Shape cube = {.kind = KL_BOX, .size = {0.5f, 0.5f, 0.5f}};
    const int layers = 7;

    addGround(stage);
    for (int layer = 0; layer < layers; layer++) {
        const int across = layers - layer;
        const float middle = 0.5f * (across - 1);
        for (int i = 0; i < across * across; i++) {
            const Vector position = vector(1.05f * (i % across - middle), layer + 0.5f, 1.05f * (i / across - middle));
            addBody3D(stage, &cube, 1, WOOD, position);
        }
    }
    addBody3D(stage, &(Shape){.kind = KL_SPHERE, .size = {0.9f}}, 1, IRON, vector(-6, 0.9f, 4));
    return (Camera){{0, 2.4f, 0}, 23, 0.45f, 0.35f};
}

static Camera shapes(Stage *stage) {
    addGround(stage);
    addShower(stage, 72, 3, 2.2f, 1.5f);
    return (Camera){{0, 1, 0}, 20, 0.45f, 0.45f};
}

/* A bumpy valley. */
static Camera level(Stage *stage) {
    static float points[(CELLS + 1) * (CELLS + 1)][3];
    static int triangles[2 * CELLS * CELLS][3];
    const int row = CELLS + 1, triangleCount = 2 * CELLS * CELLS;

    for (int i = 0; i < row * row; i++) {
        const float x = CELL_WIDTH * (i % row - CELLS / 2), z = CELL_WIDTH * (i / row - CELLS / 2);
        const float valley = 3.5f * (1 - expf(-(x * x + z * z) / 70)), bumps = 0.55f * sinf(0.8f * x) * cosf(0.7f * z);
        store(points[i], vector(x, valley + bumps, z));
    }
    for (int i = 0; i < triangleCount; i++) {
        const int cell = i / 2, corner = cell / CELLS * row + cell % CELLS;
        triangles[i][0] = corner;
        triangles[i][1] = i % 2 ? corner + row + 1 : corner + row;
        triangles[i][2] = i % 2 ? corner + 1 : corner + row + 1;
    }
    Model *model = addMesh3D(stage, (const float *)points, row * row, (const int *)triangles, triangleCount);
    for (int i = 0; i < triangleCount; i++) {
        const int *corners = triangles[i];
        const float shade = i % 2 ? 0.82f : 0.85f;
        addTriangle(model, load(points[corners[0]]), load(points[corners[1]]), load(points[corners[2]]), shade);
    }
    addShower(stage, 50, 5, 3, 6);
    return (Camera){{0, 0.5f, 0}, 27, 0.45f, 0.6f};
}

static Camera ragdolls(Stage *stage) {
    addGround(stage);
    return addRagdolls3D(stage);
}

static Camera car(Stage *stage) {
    addGround(stage);
    return addCarAndCourse3D(stage);
}

static Camera wrecking(Stage *stage) {
    addGround(stage);
    return addWreckingBall3D(stage);
}

static Camera course(Stage *stage) {
    addGround(stage);
    return addCourse3D(stage);
}

Camera buildScene3D(Stage *stage, int scene) {
    static Camera (*const builders[SCENES_A_WORLD])(Stage *) = {
        room, pyramid, shapes, level, ragdolls, car, wrecking, course,
    };
    return builders[scene](stage);
}
