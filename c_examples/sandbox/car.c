/* A car to drive: wheel joints with springs, motors and steering. Compiled once for each dimension. */
#include "joints.h"

#define WHEEL_RADIUS 0.5f
#define HALF_WHEELBASE 1.2f
#define HALF_TRACK 1.0f
#define WHEEL_COUNT (DIM == 2 ? 2 : 4)
#define TOP_SPEED 9.0f
#define ACCELERATION 7.0f /* what the motors could give the chassis alone */
#define MOST_STEERING 0.5f
#define STEERING_A_STEP (2.0f / STEPS_A_SECOND)

/* The x of a joint that turns about z. In 2D all do, and the x is the world's. */
static const Vector axle = {DIM == 2, 0, DIM == 3};

/* The front wheels are those with odd numbers. */
static void addWheel(Stage *stage, int chassis, int number) {
    const Vector offset = {number % 2 ? HALF_WHEELBASE : -HALF_WHEELBASE, -0.4f, number / 2 ? HALF_TRACK : -HALF_TRACK};
    const Vector hub = plus(load(stage->bodies[chassis].position), offset);
    const float chassisMass = 1 / stage->bodies[chassis].inverseMass;

    KL(addBody)(stage, &(Shape){.kind = KL_SPHERE, .size = {WHEEL_RADIUS}}, 1, WOOD / 2, hub)->friction = 2;
    Joint *joint = KL(addJoint)(stage, KL_WHEEL, chassis, stage->count - 1, hub, axle);
    joint->slide[1] = (KlAxis){.lower = -0.25f, .upper = 0.25f, .hertz = 4, .dampingRatio = 0.8f};
    joint->turn[0].maxMotorForce = chassisMass * ACCELERATION * WHEEL_RADIUS / WHEEL_COUNT;
#if DIM == 3
    if (number % 2) joint->turn[1] = (KlAxis){.lower = -0.7f, .upper = 0.7f, .hertz = 20, .dampingRatio = 1};
#else
    moveTriangles(&stage->models[stage->count - 1], 0, (Pose){.position = {0, 0, 0.1f}, .w = 1}); /* drawn in front */
#endif
    stage->wheels[stage->wheelCount++] = joint;
}

static void addCar(Stage *stage, Vector position) {
    Shape parts[2] = {{.kind = KL_BOX}, {.kind = KL_BOX, .offset = {-0.25f, 0.45f}}};
    const int chassis = stage->count;

    store(parts[0].size, vector(1.8f, 0.25f, 0.7f));
    store(parts[1].size, vector(0.7f, 0.22f, 0.6f));
    KL(addBody)(stage, parts, 2, WOOD, position);
    for (int i = 0; i < WHEEL_COUNT; i++) addWheel(stage, chassis, i);
}

void KL(driveCar)(Stage *stage, float throttle, float steering) {
    for (int i = 0; i < stage->wheelCount; i++) {
        KlAxis *turn = stage->wheels[i]->turn;
        turn[0].speed = -throttle * TOP_SPEED / WHEEL_RADIUS;
#if DIM == 3
        const float wanted = i % 2 ? steering * MOST_STEERING : 0;
        turn[1].target += clamp(wanted - turn[1].target, -STEERING_A_STEP, STEERING_A_STEP);
#else
        (void)steering;
#endif
    }
}

static void addBlock(Stage *stage, Vector half, float density, Vector position, float angle) {
    Shape block = {.kind = KL_BOX};
    store(block.size, half);
    turnAboutZ(KL(addBody)(stage, &block, 1, density, position), angle);
}

/* A seesaw, which is a plank on a hinge with the world, and crates to knock down. */
Camera KL(addCarAndCourse)(Stage *stage) {
    const Vector pivot = {0, 0.7f, 0};

    addCar(stage, vector(-10, 0.9f, 0));
    addBlock(stage, vector(0.15f, 0.25f, 2.2f), IMMOVABLE, vector(0, 0.25f, 0), 0);
    addBlock(stage, vector(4, 0.08f, 2.2f), WOOD, pivot, 0.155f);
    KL(addJoint)(stage, KL_HINGE, WORLD, stage->count - 1, pivot, axle);
    for (int row = 0; row < 4; row++) {
        for (int i = 0; i < 4 - row; i++) {
            const float across = 0.9f * (i - 0.5f * (3 - row)), height = 0.8f * row + 0.4f;
            const Vector position = DIM == 2 ? vector(10 + across, height, 0) : vector(10, height, across);
            addBlock(stage, vector(0.4f, 0.4f, 0.4f), WOOD / 10, position, 0);
        }
    }
    return DIM == 2 ? (Camera){{0, 5, 0}, 36, 0, 0} : (Camera){{0, 0, 0}, 32, 0.25f, 0.55f};
}
