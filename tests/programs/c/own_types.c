/*
 * An engine with its own body, whose members are in another order among others. It is valid C and C++, in 2D and 3D.
 * The test spoils the body by defining VELOCITY or MASS as some other declaration.
 */
#include <stdio.h>

/* Names that windows.h and complex.h take. */
#define near
#define far
#define min(a, b) ((a) < (b) ? (a) : (b))
#define max(a, b) ((a) > (b) ? (a) : (b))
#define I 0

typedef char BOOL;
enum { FALSE, TRUE };

#ifndef VELOCITY
#define VELOCITY float velocity[KOLARI_DIM]
#endif
#ifndef MASS
#define MASS float inverseMass
#endif

typedef struct {
    double age;
#if KOLARI_DIM == 2
    float angularVelocity, inverseMomentOfInertia, orientation;
#else
    float angularVelocity[3], inverseMomentOfInertia[9], orientation[4];
#endif
    VELOCITY;
    char team;
    MASS;
    float position[KOLARI_DIM];
} Body;

#if KOLARI_DIM == 2
typedef Body RIGIDBODY2D;
#define ABOUT_Z(body) (body).angularVelocity
#define INVERSE_INERTIA_ABOUT_Z(body) (body).inverseMomentOfInertia
#else
typedef Body RIGIDBODY3D;
#define ABOUT_Z(body) (body).angularVelocity[2]
#define INVERSE_INERTIA_ABOUT_Z(body) (body).inverseMomentOfInertia[8]
#endif

typedef struct {
    Body *bodies[2];
} CONTACTPOINT;

#define KOLARI_OWN_TYPES
#include "kolari_legacy.h"

int main(void) {
    static Body bar, floor;
    static float end[KOLARI_DIM], up[KOLARI_DIM];
    float barVelocity[KOLARI_DIM], floorVelocity[KOLARI_DIM], impulse[KOLARI_DIM];

#if KOLARI_DIM == 3
    bar.orientation[0] = floor.orientation[0] = 1;
#endif
    bar.age = 7;
    bar.team = 'B';
    bar.position[0] = 5;
    bar.velocity[1] = -5;
    bar.inverseMass = 0.5f;
    INVERSE_INERTIA_ABOUT_Z(bar) = 0.5f;
    end[0] = 7;
    up[1] = 1;

    pointVelocity(barVelocity, end, &bar);
    pointVelocity(floorVelocity, end, &floor);
    computeImpulse(impulse, 1, barVelocity, floorVelocity, end, up, &bar, &floor);
    applyImpulseToBody(&bar, impulse, end);
    printf("impulse %g, velocity %g, spin %g, age %g, team %c\n", impulse[1], bar.velocity[1], ABOUT_Z(bar), bar.age,
           bar.team);
    return 0;
}
