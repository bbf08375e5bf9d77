/* An iron ball on a chain of light links, and a wall for it to knock down. Compiled once for each dimension. */
#include "joints.h"

#define LINK_COUNT 16
#define LINK_LENGTH 0.5f
#define LINK_RADIUS 0.09f
#define BALL_RADIUS 0.9f
#define START_ANGLE (-1.2f) /* from hanging straight down */
#define COURSES 8

static void addChainAndBall(Stage *stage, Vector top) {
    const Vector down = {sinf(START_ANGLE), -cosf(START_ANGLE), 0}, xAxis = {1, 0, 0};
    const Ray chain = {top, down};
    Shape link = {.kind = KL_CAPSULE, .size = {LINK_RADIUS, LINK_LENGTH / 2 - LINK_RADIUS / 2}};

    KL(addBody)(stage, &(Shape){.kind = KL_SPHERE, .size = {0.25f}}, 1, IMMOVABLE, top);
    for (int i = 0; i < LINK_COUNT; i++) {
        turnAboutZ(KL(addBody)(stage, &link, 1, IRON, along(chain, (i + 0.5f) * LINK_LENGTH)), START_ANGLE);
        KL(addJoint)(stage, KL_BALL_JOINT, stage->count - 2, stage->count - 1, along(chain, i * LINK_LENGTH), xAxis);
    }
    const float reach = LINK_COUNT * LINK_LENGTH;
    KL(addBody)(stage, &(Shape){.kind = KL_SPHERE, .size = {BALL_RADIUS}}, 1, IRON, along(chain, reach + BALL_RADIUS));
    KL(addJoint)(stage, KL_BALL_JOINT, stage->count - 2, stage->count - 1, along(chain, reach), xAxis);
}

Camera KL(addWreckingBall)(Stage *stage) {
    const int thick = DIM == 2 ? 4 : 2, wide = DIM == 2 ? 1 : 7;
    Shape brick = {.kind = KL_BOX};

    addChainAndBall(stage, vector(-1, 10.5f, 0));
    store(brick.size, vector(0.4f, 0.4f, 0.4f));
    for (int i = 0; i < thick * wide * COURSES; i++) {
        const Vector cell = vector(i % thick, i / (thick * wide), i / thick % wide - 0.5f * (wide - 1));
        KL(addBody)(stage, &brick, 1, WOOD, vector(1.5f + 0.82f * cell.x, 0.4f + 0.8f * cell.y, 0.82f * cell.z));
    }
    return DIM == 2 ? (Camera){{0, 5.4f, 0}, 27, 0, 0} : (Camera){{0, 4.6f, 0}, 27, -0.45f, 0.25f};
}
