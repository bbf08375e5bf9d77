/*
 * A second old engine hands over its whole step. It keeps doubles, a rotation matrix with padded rows, momenta, masses,
 * and models whose origin is at their feet. A layout says all that, and no body is copied in or out.
 *
 * Its yard is a kilometre from the origin, where a float cannot move by less than 0.06 mm.
 */
#include <stdio.h>
#include <stdlib.h>

#include "kolari.h"

/* ---- The engine as it was ---- */

typedef double Vector[3];
typedef double Matrix[3][4]; /* row by row, with a fourth column that the renderer owns */

typedef struct {
    const char *name;
    Vector origin;
    Matrix rotation; /* its columns are the body's axes */
    Vector momentum, angularMomentum;
    double mass; /* 0 for scenery */
    Matrix inertia;
    Vector centerOfMass;
    double friction;
    KlShape3D shape; /* the one member that was added for kolari */
} Object;

enum { GROUND, CRATE, PUCK, OBJECTS };

#define YARD 1000.0
#define TIME_STEP (1.0f / 60)

/* A box that stands on its origin. */
static Object makeBox(const char *name, double width, double height, double mass, double x, double y) {
    static const Object zero;
    Object box = zero;
    int axis;

    box.name = name;
    box.origin[0] = x;
    box.origin[1] = y;
    box.mass = mass;
    box.centerOfMass[1] = height / 2;
    box.friction = 0.5;
    for (axis = 0; axis < 3; axis++) {
        const double across = axis == 1 ? width : height;
        box.rotation[axis][axis] = 1;
        box.inertia[axis][axis] = mass * (width * width + across * across) / 12;
        box.shape.size[axis] = (float)(axis == 1 ? height : width) / 2;
    }
    box.shape.kind = KL_BOX;
    box.shape.offset[1] = (float)height / 2;
    return box;
}

/* ---- What it tells kolari ---- */

static int check(int result) {
    if (result < 0) {
        fprintf(stderr, "%s\n", klErrorText(result));
        exit(EXIT_FAILURE);
    }
    return result;
}

static KlLayout describeObject(void) {
    KlLayout layout;
    check(klLayoutInit(&layout, sizeof layout));
    layout.stride = sizeof(Object);
    layout.options = KL_DOUBLES | KL_MATRIX | KL_TRANSPOSED | KL_MOMENTA | KL_MASS;
    layout.rowStride = sizeof(double[4]);
    layout.position = offsetof(Object, origin);
    layout.orientation = offsetof(Object, rotation);
    layout.velocity = offsetof(Object, momentum);
    layout.angularVelocity = offsetof(Object, angularMomentum);
    layout.inverseMass = offsetof(Object, mass);
    layout.inverseMomentOfInertia = offsetof(Object, inertia);
    layout.centerOfMass = offsetof(Object, centerOfMass);
    layout.friction = offsetof(Object, friction);
    layout.shape = offsetof(Object, shape);
    return layout;
}

static KlScene3D *createScene(void) {
    const KlLayout layout = describeObject();
    KlSettings3D settings;
    KlScene3D *scene;
    check(klDefaultSettings3D(&settings, sizeof settings));
    settings.gravity[1] = -10;
    settings.layout = &layout;
    check(klSceneCreate3D(&scene, &settings));
    return scene;
}

/* An invalid object is left as it is, and the rest go on. */
static void step(KlScene3D *scene, Object *objects) {
    KlBadBody bad[OBJECTS];
    int count, i;
    if (check(klStep3D(scene, objects, OBJECTS, TIME_STEP)) == 0) return;
    count = check(klBadBodies3D(scene, bad, OBJECTS));
    for (i = 0; i < count; i++) {
        const int index = bad[i].index;
        printf("%s, %s: %s\n", objects[index].name, klBadMember3D(scene, index), klErrorText(bad[i].error));
    }
}

/* ---- A crate is shoved, and a puck with no friction creeps at 3 mm/s ---- */

int main(void) {
    const float shove[3] = {100, 0, 0}, crateCentre[3] = {(float)YARD, 0.25f, 0};
    KlScene3D *scene = createScene();
    Object objects[OBJECTS];
    double crept;
    int i;

    objects[GROUND] = makeBox("ground", 20, 1, 0, YARD, -1);
    objects[CRATE] = makeBox("crate", 1, 0.5, 50, YARD, 0);
    objects[PUCK] = makeBox("puck", 0.5, 0.25, 2, YARD - 3, 0);
    objects[PUCK].friction = 0;
    objects[PUCK].momentum[0] = 0.003 * objects[PUCK].mass;
    check(klSceneApplyImpulse3D(scene, objects, OBJECTS, CRATE, shove, crateCentre));

    for (i = 0; i < 20; i++) step(scene, objects);
    crept = objects[PUCK].origin[0] - (YARD - 3);
    for (i = 0; i < 100; i++) step(scene, objects);
    printf("The crate slid %.1f m, and %s.\n", objects[CRATE].origin[0] - YARD,
           check(klIsAsleep3D(scene, CRATE)) ? "sleeps" : "is awake");
    printf("The puck crept %.2f mm.\n", 1000 * crept);

    objects[PUCK].rotation[0][0] = 2; /* the engine's mistake: a scale is no part of a rotation */
    step(scene, objects);

    klSceneDestroy3D(scene);
    return 0;
}
