/* Stepping, picking and dragging: the calls that a game makes every frame. Compiled once for each dimension. */
#include <string.h>

#include "joints.h"
#include "player.h"
#include "render.h"

#define NO_BODY (-1)
#define WORLD_RADIUS 32.0f /* a body that gets this far from the origin starts again */
#define DRAG_HERTZ 3.0f    /* of the mouse's spring, with all that hangs from it */
#define DRAG_ACCELERATION 300.0f
#define HELD_ANGULAR_DAMPING 6.0f
#define SCENERY_COLOUR 0x566784
#define FIXED_COLOUR 0x8494b0
#define PLAYER_COLOUR 0xff7a59
#define PICKUP_COLOUR 0xffe14d
#define ONE_WAY_COLOUR 0x6fd6a0

static Stage stage;
static Body starts[MOST_BODIES];
static KL(KlScene) *scene;

static struct {
    int body;
    Joint *joint; /* the last of the list */
    Vector goal;
    Vector facing; /* the goal stays in the plane with this normal */
} hand = {.body = NO_BODY};

static Pose poseOfBody(const Body *body) { return poseOf(body->position, body->orientation); }

/* ---- The mouse ---- */

/* Moves the goal to where a ray crosses its plane. */
static void drag(Ray ray) {
    const float t = dot(minus(hand.goal, ray.origin), hand.facing) / dot(ray.direction, hand.facing);
    if (t > 0 && t < 10 * WORLD_RADIUS) hand.goal = along(ray, t);
}

static const KlIgnore scenery = {.category = FIXED_CATEGORY};

#if DIM == 2
/* A circle of no radius finds the bodies at a point. */
static int pick(Ray ray) {
    const Shape point = {.kind = KL_SPHERE};
    float position[2];
    int found;

    hand.goal = vector(0, 0, 0);
    hand.facing = vector(0, 0, 1);
    drag(ray);
    store(position, hand.goal);
    const int count = klSceneOverlap2D(scene, stage.bodies, stage.count, &point, position, 0, &scenery, &found, 1);
    return check(count) ? found : NO_BODY;
}
#else
static int pick(Ray ray) {
    float origin[3], direction[3];
    KlHit3D hit;

    store(origin, ray.origin);
    store(direction, ray.direction);
    if (!check(klSceneRayCast3D(scene, stage.bodies, stage.count, origin, direction, 1e18f, &scenery, &hit))) {
        return NO_BODY;
    }
    hand.goal = load(hit.point);
    hand.facing = ray.direction;
    return hit.body;
}
#endif

/* The body keeps its velocity, and that is the throw. */
static void release(void) {
    if (hand.body == NO_BODY) return;
    stage.bodies[hand.body].angularDamping = starts[hand.body].angularDamping;
    stage.jointCount--;
    hand.body = NO_BODY;
}

static float massOfAssembly(int body) {
    float mass = 0;
    for (int i = 0; i < stage.count; i++) {
        const float inverse = stage.bodies[i].inverseMass;
        if (stage.assemblies[i] == stage.assemblies[body] && inverse > 0) mass += 1 / inverse;
    }
    return mass;
}

/* A loose joint with the world leads the body on springs, where setting its position would push it through walls. */
static int grab(Ray ray) {
    release();
    hand.body = pick(ray);
    if (hand.body == NO_BODY) return 0;

    Body *body = &stage.bodies[hand.body];
    /* A spring's hertz is for its own body alone, so it must be higher to lift a ragdoll by the hand. */
    const float mass = massOfAssembly(hand.body), scale = sqrtf(mass * body->inverseMass);
    hand.joint = &stage.joints[stage.jointCount++];
    KL(initJoint)(&stage, hand.joint, KL_LOOSE, WORLD, hand.body, hand.goal, vector(1, 0, 0));
    for (int axis = 0; axis < DIM; axis++) {
        hand.joint->slide[axis].hertz = scale * DRAG_HERTZ;
        hand.joint->slide[axis].dampingRatio = scale;
        hand.joint->slide[axis].maxSpringForce = mass * DRAG_ACCELERATION;
    }
    body->angularDamping = HELD_ANGULAR_DAMPING;
    return 1;
}

static int tether(Vector *held, Vector *goal) {
    if (hand.body == NO_BODY) return 0;
    *held = place(poseOfBody(&stage.bodies[hand.body]), load(hand.joint->anchor[1]));
    *goal = hand.goal;
    return 1;
}

/* ---- The scene ---- */

static Camera loadScene(int number) {
    check(KL(klDefaultSettings)(&stage.settings, sizeof stage.settings));
    check(KL(klSceneCreate)(&scene, &stage.settings));
    stage.scene = scene;
    const Camera camera = KL(buildScene)(&stage, number);
    memcpy(starts, stage.bodies, sizeof starts);
    check(KL(klSceneConfigure)(scene, &stage.settings));
    return camera;
}

static void unload(void) {
    release();
    KL(klSceneDestroy)(scene);
    KL(clearStage)(&stage);
}

/* Between steps a body may be changed freely: the scene notices. What is joined to a stray goes back with it. */
static void bringBackStrays(void) {
    for (int stray = 0; stray < stage.count; stray++) {
        const int assembly = stage.assemblies[stray];
        if (length(load(stage.bodies[stray].position)) <= WORLD_RADIUS) continue;
        if (hand.body != NO_BODY && stage.assemblies[hand.body] == assembly) continue;
        for (int i = 0; i < stage.count; i++) {
            if (stage.assemblies[i] == assembly) stage.bodies[i] = starts[i];
        }
    }
}

static void drive(float throttle, float steering) { KL(driveCar)(&stage, throttle, steering); }

/* So may the joints, and to hand over the whole list wakes only the bodies of those that have changed. */
static void step(void) {
    bringBackStrays();
    KL(workLift)(&stage);
    if (hand.body != NO_BODY) store(hand.joint->anchor[0], hand.goal);
    check(KL(klSceneSetJoints)(scene, stage.joints, stage.jointCount));
    if (check(KL(klStep)(scene, stage.bodies, stage.count, 1.0f / STEPS_A_SECOND)) > 0) {
        KlBadBody first;
        check(KL(klBadBodies)(scene, &first, 1));
        check(first.error);
    }
}

static void play(Pad pad, Camera *camera) { KL(movePlayer)(&stage, pad, camera); }

/* ---- Showing it ---- */

static int isAsleep(int index) { return stage.bodies[index].inverseMass > 0 && check(KL(klIsAsleep)(scene, index)); }

static Colour colourOf(int index) {
    if (index == hand.body) return 0xffffff;
    if (&stage.bodies[index] == stage.playerBody) return PLAYER_COLOUR;
    if (stage.bodies[index].flags & KL_SENSOR) return PICKUP_COLOUR;
    if (stage.bodies[index].flags & KL_ONE_WAY) return ONE_WAY_COLOUR;
    if (stage.bodies[index].inverseMass == 0) return FIXED_COLOUR;
    return dimmed(paletteColour(index), isAsleep(index) ? 0.8 : 1);
}

static void draw(void) {
    drawModel(&stage.scenery, (Pose){.w = 1}, SCENERY_COLOUR, 0);
    for (int i = 0; i < stage.count; i++) {
        const Body *body = &stage.bodies[i];
        /* A body's position is its centre of mass, and the shape's offset is from there. */
        Pose pose = poseOfBody(body);
        pose.position = place(pose, load(body->shape.offset));
        drawModel(&stage.models[i], pose, colourOf(i), 1);
    }
}

static void visitContacts(ContactVisitor *visit, void *user) {
    const int count = check(KL(klSceneContacts)(scene, NULL, 0));
    KL(KlContact) *contacts = resize(NULL, count, sizeof *contacts);

    check(KL(klSceneContacts)(scene, contacts, count));
    for (int i = 0; i < count; i++) {
        const KL(KlManifold) *manifold = &contacts[i].manifold;
        for (int k = 0; k < manifold->count; k++) visit(load(manifold->points[k].p2), load(manifold->normal), user);
    }
    free(contacts);
}

static Census census(void) {
    Census counted = {.hasPlayer = stage.playerBody != NULL};
    for (int i = 0; i < stage.count; i++) {
        counted.bodies += stage.bodies[i].inverseMass > 0;
        counted.asleep += isAsleep(i);
        counted.pickups += stage.bodies[i].flags & KL_SENSOR && stage.models[i].count > 0;
    }
    return counted;
}

const World KL(world) = {loadScene, unload, step, drive, play, grab, drag, release, tether, draw, visitContacts, census};
