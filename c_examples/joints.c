/* A motor opens a door as far as its stop. Then a lamp's rope is weighed, and pulled until it snaps. */
#include <stdio.h>
#include <stdlib.h>

#include "kolari.h"

#define WORLD (-1)
#define STEPS_A_SECOND 60

enum { DOOR, LAMP, BODY_COUNT };
enum { HINGE, ROPE, JOINT_COUNT };

static KlScene3D *scene;
static KlBody3D bodies[BODY_COUNT];
static KlJoint3D joints[JOINT_COUNT];
static KlJointState3D states[JOINT_COUNT];

/* Stops at an error. */
static void check(int status) {
    if (status < 0) {
        fprintf(stderr, "kolari: %s\n", klErrorText(status));
        exit(EXIT_FAILURE);
    }
}

static void makeBox(KlBody3D *body, const float halfExtents[3], float density, const float position[3]) {
    KlShape3D box = {0};
    int axis;

    box.kind = KL_BOX;
    for (axis = 0; axis < 3; axis++) box.size[axis] = halfExtents[axis];
    check(klBodyInit3D(body, &box, density));
    for (axis = 0; axis < 3; axis++) body->position[axis] = position[axis];
}

/* A hinge turns about its x axis, so that points up. */
static void hangDoor(void) {
    const float size[3] = {0.5f, 1, 0.025f}, centre[3] = {0.5f, 1, 0}, edge[3] = {0, 1, 0}, up[3] = {0, 1, 0};
    KlJoint3D *hinge = &joints[HINGE];

    makeBox(&bodies[DOOR], size, 300, centre);
    check(klJointInit3D(hinge, KL_HINGE, scene, bodies, BODY_COUNT, WORLD, DOOR, edge, NULL, up, NULL));
    hinge->turn[0].lower = 0;
    hinge->turn[0].upper = 1.5f;
}

/* A rope is a rod that may shorten. The lamp has a mass of 10 kg. */
static void hangLamp(void) {
    const float size[3] = {0.1f, 0.1f, 0.1f}, centre[3] = {3, 2, 0}, hook[3] = {3, 3, 0}, top[3] = {3, 2.1f, 0};
    KlJoint3D *rope = &joints[ROPE];

    makeBox(&bodies[LAMP], size, 1250, centre);
    check(klJointInit3D(rope, KL_ROD, scene, bodies, BODY_COUNT, WORLD, LAMP, hook, top, NULL, NULL));
    rope->distance.lower = 0;
    rope->breakForce = 500;
}

/* The scene keeps a copy of the list, so it must be given the list again after an edit. */
static void runForASecond(void) {
    int step;

    check(klSceneSetJoints3D(scene, joints, JOINT_COUNT));
    for (step = 0; step < STEPS_A_SECOND; step++) check(klStep3D(scene, bodies, BODY_COUNT, 1.0f / STEPS_A_SECOND));
    check(klSceneJointStates3D(scene, states, JOINT_COUNT));
}

int main(void) {
    KlSettings3D settings;
    int second, pull;

    check(klDefaultSettings3D(&settings, sizeof settings));
    check(klSceneCreate3D(&scene, &settings));
    hangDoor();
    hangLamp();

    joints[HINGE].turn[0].speed = 0.6f;
    joints[HINGE].turn[0].maxMotorForce = 1000;
    for (second = 1; second <= 3; second++) {
        runForASecond();
        printf("After %d s the door is open by %.2f radians.\n", second, states[HINGE].turn[0]);
    }

    for (pull = 0; pull <= 600; pull += 300) {
        bodies[LAMP].force[1] = (float)-pull;
        runForASecond();
        if (states[ROPE].broken) {
            printf("With a pull of %d N the rope snaps.\n", pull);
        } else {
            printf("With a pull of %d N the rope bears %.0f N.\n", pull, states[ROPE].force[1]);
        }
    }

    klSceneDestroy3D(scene);
    return 0;
}
