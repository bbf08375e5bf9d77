/* A rock, a barrel and the ground: weigh one, aim at it, drop it on the other, and see what the barrel stands on. */
#include <stdio.h>
#include <stdlib.h>

#include "kolari.h"

static const float zero[3] = {0, 0, 0};
static const float upright[4] = {1, 0, 0, 0};

/* Passes an answer on, and stops at an error. */
static int checked(int status) {
    if (status < 0) {
        fprintf(stderr, "kolari: %s\n", klErrorText(status));
        exit(EXIT_FAILURE);
    }
    return status;
}

int main(void) {
    /* A pyramid on a square base. The last point is inside, and is left out. */
    const float cloud[6 * 3] = {-1, 0, -1, 1, 0, -1, 1, 0, 1, -1, 0, 1, 0, 1.5f, 0, 0, 0.5f, 0};
    const float rockAt[3] = {0, 5, 0}, barrelAt[3] = {0, 1, 0}, falling[3] = {0, -2, 0};
    const float eye[3] = {-10, 5.75f, 0}, gaze[3] = {1, 0, 0};
    KlShape3D rock = {0}, barrel = {0}, ground = {0};
    KlGeometry3D *hull;
    KlMass3D mass;
    KlHit3D hit;
    KlManifold3D contact;

    checked(klHullCreate3D(&hull, cloud, 6));
    rock.kind = KL_HULL;
    rock.geometry = hull;
    barrel.kind = KL_CYLINDER;
    barrel.size[0] = 0.5f; /* the radius */
    barrel.size[1] = 1;    /* half the height */
    ground.kind = KL_PLANE;

    checked(klMass3D(&rock, 2500, &mass));
    printf("The rock has %d corners and weighs %.0f kg.\n", checked(klHullPoints3D(hull, NULL, 0)), mass.mass);

    if (checked(klRayCast3D(&rock, rockAt, upright, eye, gaze, 100, &hit))) {
        printf("It is %.2f m from the eye.\n", hit.t);
    }

    /* Each shape is followed by its position, orientation, velocity and angular velocity. */
    if (checked(klSweep3D(&rock, rockAt, upright, falling, zero, &barrel, barrelAt, upright, zero, zero, 10, &hit))) {
        printf("It lands on the barrel after %.2f s.\n", hit.t);
    }

    /* Shapes within 0.01 of each other are in contact already. */
    if (checked(klCollide3D(&barrel, barrelAt, upright, &ground, zero, upright, 0.01f, &contact, 1))) {
        printf("The barrel stands on %d points.\n", contact.count);
    }

    klGeometryDestroy3D(hull);
    return 0;
}
