/* Stepping, picking and dragging: the calls that a game makes every frame. Compiled once for each dimension. */
#include <string.h>

#include "render.h"
#include "stage.h"

#define NO_BODY (-1)
#define WORLD_RADIUS 32.0f /* a body that gets this far from the origin starts again */
#define STIFFNESS 150.0f   /* of the mouse's spring, for each kilogram */
#define DAMPING 18.0f
#define LONGEST_STRETCH 3.0f
#define SPIN_KEPT 0.9f /* by a held body in a step */
#define SCENERY_COLOUR 0x566784
#define FIXED_COLOUR 0x8494b0

static Stage stage;
static Body starts[MOST_BODIES];
static KL(KlScene) *scene;

static struct {
    int body;
    Vector point; /* in the body's frame */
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

static void twist(Body *body, Vector torque, float spinKept) {
    body->torque = torque.z;
    body->angularVelocity *= spinKept;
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

static void twist(Body *body, Vector torque, float spinKept) {
    store(body->torque, torque);
    store(body->angularVelocity, times(load(body->angularVelocity), spinKept));
}
#endif

/* A force holds until it is changed. The body keeps its velocity, and that is the throw. */
static void release(void) {
    if (hand.body == NO_BODY) return;
    store(stage.bodies[hand.body].force, vector(0, 0, 0));
    twist(&stage.bodies[hand.body], vector(0, 0, 0), 1);
    hand.body = NO_BODY;
}

static int grab(Ray ray) {
    release();
    hand.body = pick(ray);
    if (hand.body != NO_BODY) hand.point = unplace(poseOfBody(&stage.bodies[hand.body]), hand.goal);
    return hand.body != NO_BODY;
}

static int tether(Vector *held, Vector *goal) {
    if (hand.body == NO_BODY) return 0;
    *held = place(poseOfBody(&stage.bodies[hand.body]), hand.point);
    *goal = hand.goal;
    return 1;
}

/* A spring leads the body, where setting its position would push it through walls. */
static void pullHeldBody(void) {
    Vector held, goal;
    if (!tether(&held, &goal)) return;

    Body *body = &stage.bodies[hand.body];
    const float mass = 1 / body->inverseMass;
    Vector stretch = minus(goal, held);
    if (length(stretch) > LONGEST_STRETCH) stretch = times(unit(stretch), LONGEST_STRETCH);
    const Vector pull = times(stretch, STIFFNESS * mass);
    store(body->force, minus(pull, times(load(body->velocity), DAMPING * mass)));
    twist(body, cross(minus(held, load(body->position)), pull), SPIN_KEPT);
}

/* ---- The scene ---- */

static Camera loadScene(int number) {
    check(KL(klDefaultSettings)(&stage.settings, sizeof stage.settings));
    const Camera camera = KL(buildScene)(&stage, number);
    memcpy(starts, stage.bodies, sizeof starts);
    check(KL(klSceneCreate)(&scene, &stage.settings));
    return camera;
}

static void unload(void) {
    release();
    KL(klSceneDestroy)(scene);
    KL(clearStage)(&stage);
}

/* Between steps a body may be changed freely: the scene notices. */
static void bringBackStrays(void) {
    for (int i = 0; i < stage.count; i++) {
        if (i != hand.body && length(load(stage.bodies[i].position)) > WORLD_RADIUS) stage.bodies[i] = starts[i];
    }
}

static void step(void) {
    bringBackStrays();
    pullHeldBody();
    if (check(KL(klStep)(scene, stage.bodies, stage.count, 1.0f / STEPS_A_SECOND)) > 0) {
        KlBadBody first;
        check(KL(klBadBodies)(scene, &first, 1));
        check(first.error);
    }
}

/* ---- Showing it ---- */

static int isAsleep(int index) { return stage.bodies[index].inverseMass > 0 && check(KL(klIsAsleep)(scene, index)); }

static Colour colourOf(int index) {
    if (index == hand.body) return 0xffffff;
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
    Census counted = {0, 0};
    for (int i = 0; i < stage.count; i++) {
        counted.bodies += stage.bodies[i].inverseMass > 0;
        counted.asleep += isAsleep(i);
    }
    return counted;
}

const World KL(world) = {loadScene, unload, step, grab, drag, release, tether, draw, visitContacts, census};
