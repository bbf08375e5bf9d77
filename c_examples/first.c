/* Two circles overlap. Then a falling crate meets the ground, and bounces. */
#include <stdio.h>

#include "kolari_legacy.h"

int main(void) {
    const float left[2] = {0, 0}, right[2] = {1.5f, 0};
    const float crateSize[3] = {0.5f, 0.5f, 0.5f}, groundSize[3] = {10, 1, 10}; /* half extents */
    /* Position, velocity, orientation, angular velocity, inverse mass, inverse inertia. */
    RIGIDBODY3D crate = {{0, 0.49f, 0}, {0, -4, 0}, {1, 0, 0, 0}, {0, 0, 0}, 1, {6, 0, 0, 0, 6, 0, 0, 0, 6}};
    RIGIDBODY3D ground = {{0, -1, 0}, {0, 0, 0}, {1, 0, 0, 0}, {0, 0, 0}, 0, {0}};
    float onFirst[8 * 3], onSecond[8 * 3], normal[3], middle[3] = {0, 0, 0}, impulse[3];
    int count, i;

    if (circleCircleIntersection(left, 1, right, 1, onFirst, onSecond, normal)) {
        printf("The circles overlap by %g.\n", onFirst[0] - onSecond[0]);
    }

    if (boxBoxIntersection(crate.position, crateSize, crate.orientation, ground.position, groundSize,
                           ground.orientation, onFirst, onSecond, normal, &count)) {
        for (i = 0; i < 3 * count; i++) middle[i % 3] += onFirst[i] / count;
        /* Neither body spins, so every point of each moves at its velocity. The restitution is 0.5. */
        computeImpulse(impulse, 0.5f, crate.velocity, ground.velocity, middle, normal, &crate, &ground);
        applyImpulseToBody(&crate, impulse, middle);
        printf("The crate lands on %d corners and leaves at %g m/s.\n", count, crate.velocity[1]);
    }
    return 0;
}
