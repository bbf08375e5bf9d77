/* The room in 3D: spheres and boxes. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "../common/draw3d.h"
#include "room.h"

#define PI 3.14159265f

/* The inverse inertia is a 3 by 3 matrix in the body's own axes. For these shapes only its diagonal is not zero. */
#define DIAGONAL(axis) (4 * (axis))

void makeMovable(Body *body, Random *random) {
    const float *size = body->size;
    const float mass = size[0] * size[1] * size[2] * (body->isBall ? 4 * PI / 3 : 8);
    int axis;

    body->rigid.inverseMass = 1 / mass;
    for (axis = 0; axis < 3; axis++) {
        const float u = size[(axis + 1) % 3], v = size[(axis + 2) % 3];
        const float inertia = mass * (u * u + v * v) / (body->isBall ? 5 : 3);
        body->rigid.inverseMomentOfInertia[DIAGONAL(axis)] = 1 / inertia;
    }
    randomDirection(random, body->rigid.orientation, 4);
}

void makeImmovable(Body *body) {
    static const float unturned[4] = {1, 0, 0, 0};
    body->rigid.inverseMass = 0;
    memset(body->rigid.inverseMomentOfInertia, 0, sizeof body->rigid.inverseMomentOfInertia);
    memcpy(body->rigid.orientation, unturned, sizeof unturned);
}

int intersect(const Body *first, const Body *second, float *firstPoints, float *secondPoints, float normal[3]) {
    const RigidBody *a = &first->rigid, *b = &second->rigid;
    float sizeA[3], sizeB[3];
    int axis, hit, count;

    for (axis = 0; axis < 3; axis++) {
        sizeA[axis] = first->size[axis] + ENVELOPE;
        sizeB[axis] = second->size[axis] + ENVELOPE;
    }
    if (second->isBall) {
        return sphereSphereIntersection(a->position, sizeA[0], b->position, sizeB[0], firstPoints, secondPoints,
                                        normal);
    }
    if (first->isBall) {
        return sphereBoxIntersection(a->position, sizeA[0], b->position, sizeB, b->orientation, firstPoints,
                                     secondPoints, normal);
    }
    hit = boxBoxIntersection(a->position, sizeA, a->orientation, b->position, sizeB, b->orientation, firstPoints,
                             secondPoints, normal, &count);
    return hit ? count : 0;
}

/* Turns the body about its angular velocity. That keeps its energy, but leaves out the wobble of an uneven box. */
void turn(RigidBody *rigid, float seconds) {
    float *q = rigid->orientation;
    const double x = 0.5 * seconds * rigid->angularVelocity[0];
    const double y = 0.5 * seconds * rigid->angularVelocity[1];
    const double z = 0.5 * seconds * rigid->angularVelocity[2];
    double turned[4], squaredLength = 0;
    int i;

    /* The quaternion product (1, x, y, z) q. */
    turned[0] = q[0] - x * q[1] - y * q[2] - z * q[3];
    turned[1] = q[1] + x * q[0] + y * q[3] - z * q[2];
    turned[2] = q[2] + y * q[0] + z * q[1] - x * q[3];
    turned[3] = q[3] + z * q[0] + x * q[2] - y * q[1];
    for (i = 0; i < 4; i++) squaredLength += turned[i] * turned[i];
    for (i = 0; i < 4; i++) q[i] = (float)(turned[i] / sqrt(squaredLength));
}

static void extractAxes(float axes[3][3], const RigidBody *rigid) {
    extractXAxisFromQuaternion(axes[0], rigid->orientation);
    extractYAxisFromQuaternion(axes[1], rigid->orientation);
    extractZAxisFromQuaternion(axes[2], rigid->orientation);
}

double spinEnergy(const RigidBody *rigid) {
    const float *spin = rigid->angularVelocity;
    float axes[3][3];
    double energy = 0;
    int i;

    extractAxes(axes, rigid);
    for (i = 0; i < 3; i++) {
        const double rate = spin[0] * axes[i][0] + spin[1] * axes[i][1] + spin[2] * axes[i][2];
        energy += 0.5 * rate * rate / rigid->inverseMomentOfInertia[DIAGONAL(i)];
    }
    return energy;
}

double boxExtent(const Body *box, int axis) {
    float axes[3][3];
    extractAxes(axes, &box->rigid);
    return box->size[0] * fabs(axes[0][axis]) + box->size[1] * fabs(axes[1][axis]) + box->size[2] * fabs(axes[2][axis]);
}

static View3D viewOf(Svg *svg, const Room *room) {
    float eye[3], target[3] = {0, 0, 0};
    eye[0] = 2.6f * room->halfWidth;
    eye[1] = 2.2f * room->halfWidth;
    eye[2] = 5.4f * room->halfWidth;
    target[1] = -0.14f * room->halfWidth;
    return view3D(svg, eye, target, 1.6f * room->halfWidth);
}

void drawWalls(Svg *svg, const Room *room) {
    static const float origin[3] = {0, 0, 0};
    const View3D view = viewOf(svg, room);
    float inside[3];
    inside[0] = inside[1] = inside[2] = room->halfWidth;
    drawRoom(&view, origin, inside, 0x42526e);
}

int drawBodies(Svg *svg, const Room *room) {
    const View3D view = viewOf(svg, room);
    const int count = room->bodyCount - WALL_COUNT;
    Layer *layers = malloc((size_t)count * sizeof *layers);
    int i;

    if (layers == NULL) return 0;
    for (i = 0; i < count; i++) {
        const Body *body = &room->bodies[WALL_COUNT + i];
        drawShadow(&view, body->rigid.position, 0.9f * body->reach, -room->halfWidth);
        layers[i].index = WALL_COUNT + i;
        layers[i].distance = distanceFromEye(&view, body->rigid.position);
    }
    sortFarToNear(layers, count);
    for (i = 0; i < count; i++) {
        const Body *body = &room->bodies[layers[i].index];
        const Colour colour = paletteColour(layers[i].index);
        if (body->isBall) {
            drawSphere(&view, body->rigid.position, body->size[0], colour);
        } else {
            drawBox(&view, body->rigid.position, body->size, body->rigid.orientation, colour);
        }
    }
    free(layers);
    return 1;
}
