/* Ragdolls on stairs: ball joints with cones, and hinges with limits. Compiled once for each dimension. */
#include "joints.h"

#define BONE_COUNT 11
#define STAIR_COUNT 9
#define MOST_TWIST 0.4f
#define FRICTION 0.6f /* the torque that a joint resists, for each kilogram of its bone */

/* An upright capsule of a figure 3.5 m tall that faces along z. Its joint is at its end toward its parent. */
typedef struct {
    int parent, kind;
    float x, joinedEnd, freeEnd, radius;
    float lower, upper; /* a hinge's limits, or those of a ball joint's swing */
} Bone;

static const Bone bones[BONE_COUNT] = {
    {-1, 0, 0, 1.65f, 2.25f, 0.27f, 0, 0},                       /* the pelvis */
    {0, KL_BALL_JOINT, 0, 2.15f, 2.95f, 0.3f, -0.4f, 0.4f},      /* the chest */
    {1, KL_BALL_JOINT, 0, 2.95f, 3.5f, 0.23f, -0.6f, 0.6f},      /* the head */
    {1, KL_BALL_JOINT, -0.44f, 2.85f, 2.2f, 0.12f, -1.5f, 1.5f}, /* the arms */
    {3, KL_HINGE, -0.44f, 2.25f, 1.55f, 0.1f, -2.2f, 0},
    {1, KL_BALL_JOINT, 0.44f, 2.85f, 2.2f, 0.12f, -1.5f, 1.5f},
    {5, KL_HINGE, 0.44f, 2.25f, 1.55f, 0.1f, -2.2f, 0},
    {0, KL_BALL_JOINT, -0.18f, 1.8f, 0.9f, 0.15f, -1.1f, 1.1f}, /* the legs */
    {7, KL_HINGE, -0.18f, 0.95f, 0, 0.13f, 0, 2.2f},
    {0, KL_BALL_JOINT, 0.18f, 1.8f, 0.9f, 0.15f, -1.1f, 1.1f},
    {9, KL_HINGE, 0.18f, 0.95f, 0, 0.13f, 0, 2.2f},
};

static void limitTurn(KlAxis *turn, float lower, float upper, float friction) {
    turn->lower = lower;
    turn->upper = upper;
    turn->maxMotorForce = friction; /* a motor at speed 0 */
}

static void joinBone(Stage *stage, const Bone *bone, int parent, int child, Vector anchor) {
    const float friction = FRICTION / stage->bodies[child].inverseMass;
    const int hasCone = DIM == 3 && bone->kind == KL_BALL_JOINT;
    /* A cone is about the joint's x, so that runs along the bone. */
    const Vector xAxis = hasCone ? vector(0, 1, 0) : vector(1, 0, 0);
    Joint *joint = KL(addJoint)(stage, bone->kind, parent, child, anchor, xAxis);

    for (int axis = 0; axis < (hasCone ? 3 : 1); axis++) {
        limitTurn(&joint->turn[axis], bone->lower, bone->upper, friction);
    }
    if (hasCone) limitTurn(&joint->turn[0], -MOST_TWIST, MOST_TWIST, friction);
}

/* It starts to topple along x. */
static void addRagdoll(Stage *stage, Vector feet) {
    const int pelvis = stage->count;
    const float forward = randomBetween(&stage->random, 1.2f, 1.8f), aside = randomBetween(&stage->random, -0.3f, 0.3f);

    for (int i = 0; i < BONE_COUNT; i++) {
        const Bone *bone = &bones[i];
        const float middle = (bone->joinedEnd + bone->freeEnd) / 2, half = fabsf(bone->freeEnd - middle);
        const Shape capsule = {.kind = KL_CAPSULE, .size = {bone->radius, half - bone->radius}};
        Body *body = KL(addBody)(stage, &capsule, 1, WOOD, plus(feet, vector(bone->x, middle, 0)));

        store(body->velocity, times(vector(forward, 0, aside), middle));
        if (bone->parent < 0) continue;
        joinBone(stage, bone, pelvis + bone->parent, pelvis + i, plus(feet, vector(bone->x, bone->joinedEnd, 0)));
    }
}

Camera KL(addRagdolls)(Stage *stage) {
    for (int i = 0; i < STAIR_COUNT; i++) {
        Shape stair = {.kind = KL_BOX};
        const float half = 0.3f * (STAIR_COUNT - i);
        store(stair.size, vector(0.5f, half, 4));
        KL(addBody)(stage, &stair, 1, IMMOVABLE, vector(i - 6.0f, half, 0));
    }
    for (int i = 0; i < 3; i++) {
        addRagdoll(stage, DIM == 2 ? vector(2.5f * i - 6, 6, 0) : vector(i - 6.0f, 6, 2.5f * (i - 1)));
    }
    return DIM == 2 ? (Camera){{0, 4.5f, 0}, 22, 0, 0} : (Camera){{1, 2.2f, 0}, 23, 0.5f, 0.35f};
}
