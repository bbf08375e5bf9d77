/* Calls every routine of the drop-in, and prints all of its buffers. It is valid C and C++, in floats and in doubles. */
#include <stdio.h>

#ifdef KOLARI_REAL
typedef KOLARI_REAL Real;
#else
typedef float Real;
#endif

#if KOLARI_DIM == 2
typedef struct {
    Real position[2], velocity[2], orientation, angularVelocity, inverseMass, inverseMomentOfInertia;
} RIGIDBODY2D;
static RIGIDBODY2D body = {{1, 2}, {3, -4}, 0.5, 1.5, 0.25, 0.75};
#else
typedef struct {
    Real position[3], velocity[3], orientation[4], angularVelocity[3], inverseMass, inverseMomentOfInertia[9];
} RIGIDBODY3D;
static RIGIDBODY3D body = {{1, 2, 3}, {3, -4, 5}, {4, 1, 2, 3}, {1, 0.5, 2}, 0.25, {1, 0, 0, 0, 2, 0, 0, 0, 3}};
#endif

#define KOLARI_OWN_TYPES
#include "kolari_legacy.h"

enum { ROOM = 25, UNWRITTEN = 77 };

static Real first[ROOM], second[ROOM], third[ROOM];
static int count;

/* Prints the answer and the buffers, and readies those for the next call. */
static void show(int answer) {
    int k;
    printf("%d %d", answer, count);
    for (k = 0; k < ROOM; k++) {
        printf(" %.9g %.9g %.9g", first[k], second[k], third[k]);
        first[k] = second[k] = third[k] = UNWRITTEN;
    }
    printf("\n");
    count = UNWRITTEN;
}

int main(void) {
    static const Real origin[3] = {0.125, -0.25, 0.0625}, half[3] = {1, 0.75, 1.25}, slim[3] = {0.875, 0.5, 1.125};
    static const Real x[3] = {1, 0, 0}, y[3] = {0, 1, 0}, z[3] = {0, 0, 1}, level[4] = {1, 0, 0, 0}, yaw[4] = {5, 0, 2, 0};
    static const Real quad[4][3] = {{-2, 0, 0}, {0, 0.5, -2}, {2, 0, 0}, {0, -0.5, 2}};
    static const Real shallow[3] = {0.25, 0.875, 0.125}, deep[3] = {0.25, -0.125, 0};
    const Real *p = shallow;
    int round;

    show(0);
    for (round = 0; round < 2; round++, p = deep) {
        show(circleCircleIntersection(p, 0.5, origin, 0.75, first, second, third));
        show(circleRectIntersection(p, 0.5, origin, half, 0.125, first, second, third));
        show(rectRectIntersection(p, slim, 0.0625, origin, half, 0.125, first, second, third, &count));
        show(sphereSphereIntersection(p, 0.5, origin, 0.75, first, second, third));
        show(sphereBoxIntersection(p, 0.5, origin, half, yaw, first, second, third));
        show(boxBoxIntersection(p, slim, yaw, origin, half, level, first, second, third, &count));
    }
    show(circleCircleIntersectionDeep(deep, 0.5, origin, 0.75, first, second, third));
    show(circleRectIntersectionDeep(deep, 0.5, origin, half, 0.125, first, second, third));
    show(rectRectIntersectionDeep(deep, slim, 0.0625, origin, half, 0.125, first, second, third, &count));
    show(sphereSphereIntersectionDeep(deep, 0.5, origin, 0.75, first, second, third));
    show(sphereBoxIntersectionDeep(deep, 0.5, origin, half, yaw, first, second, third));
    show(boxBoxIntersectionDeep(deep, slim, yaw, origin, half, level, first, second, third, &count));
    show(boxBoxIntersection(shallow, NULL, yaw, origin, half, level, first, NULL, third, &count));

    show(isPointInFrontOfLine(shallow, origin, y));
    show(isPointInFrontOfPlane(deep, origin, z));
    extractXAxisFromAngle(first, 0.5), show(0);
    extractYAxisFromAngle(first, 0.5), show(0);
    extractXAxisFromQuaternion(first, yaw), show(0);
    extractYAxisFromQuaternion(first, yaw), show(0);
    extractZAxisFromQuaternion(first, yaw), show(0);
    closestPointOnLineSegment(first, origin, half, shallow), show(0);
    closestPointOnLineSegment2D(first, origin, half, shallow), show(0);
    closestPointOnQuad(first, quad[0], quad[1], quad[2], quad[3], shallow), show(0);
    closestPointsOnLines(origin, half, shallow, z, first, second), show(0);
    clipLineSegmentToRect(quad[0], quad[1], origin, x, y, half, first), show(0);
    clipLineSegmentToBox(quad[0], quad[1], origin, x, y, z, half, first), show(0);
    clipQuadToBox(quad[0], quad[1], quad[2], quad[3], origin, x, y, z, half, first, &count), show(0);

    pointVelocity(first, shallow, &body), show(0);
    computeImpulse(first, 0.5, half, slim, shallow, y, &body, &body), show(0);
    applyImpulseToBody(&body, body.velocity, shallow), pointVelocity(first, deep, &body), show(0);
    return 0;
}
