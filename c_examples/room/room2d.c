/* The room in 2D: circles and rectangles. */
#include <math.h>

#include "../common/draw2d.h"
#include "room.h"

#define PI 3.14159265f

void makeMovable(Body *body, Random *random) {
    const float x = body->size[0], y = body->size[1];
    const float mass = body->isBall ? PI * x * x : 4 * x * y;
    const float inertia = body->isBall ? mass * x * x / 2 : mass * (x * x + y * y) / 3;

    body->rigid.inverseMass = 1 / mass;
    body->rigid.inverseMomentOfInertia = 1 / inertia;
    body->rigid.orientation = randomBetween(random, -PI, PI);
}

void makeImmovable(Body *body) {
    body->rigid.inverseMass = 0;
    body->rigid.inverseMomentOfInertia = 0;
    body->rigid.orientation = 0;
}

int intersect(const Body *first, const Body *second, float *firstPoints, float *secondPoints, float normal[2]) {
    const RigidBody *a = &first->rigid, *b = &second->rigid;
    float sizeA[2], sizeB[2];
    int axis, hit, count;

    for (axis = 0; axis < 2; axis++) {
        sizeA[axis] = first->size[axis] + ENVELOPE;
        sizeB[axis] = second->size[axis] + ENVELOPE;
    }
    if (second->isBall) {
        return circleCircleIntersection(a->position, sizeA[0], b->position, sizeB[0], firstPoints, secondPoints,
                                        normal);
    }
    if (first->isBall) {
        return circleRectIntersection(a->position, sizeA[0], b->position, sizeB, b->orientation, firstPoints,
                                      secondPoints, normal);
    }
    hit = rectRectIntersection(a->position, sizeA, a->orientation, b->position, sizeB, b->orientation, firstPoints,
                               secondPoints, normal, &count);
    return hit ? count : 0;
}

/* The angle is kept small, where a float is precise. */
void turn(RigidBody *rigid, float seconds) {
    rigid->orientation = (float)fmod(rigid->orientation + rigid->angularVelocity * seconds, 2 * PI);
}

double spinEnergy(const RigidBody *rigid) {
    return 0.5 * rigid->angularVelocity * rigid->angularVelocity / rigid->inverseMomentOfInertia;
}

double boxExtent(const Body *box, int axis) {
    float x[2], y[2];
    extractXAxisFromAngle(x, box->rigid.orientation);
    extractYAxisFromAngle(y, box->rigid.orientation);
    return box->size[0] * fabs(x[axis]) + box->size[1] * fabs(y[axis]);
}

static const float origin[2] = {0, 0};

static View2D viewOf(Svg *svg, const Room *room) {
    return view2D(svg, origin, 1.06f * room->halfWidth);
}

void drawWalls(Svg *svg, const Room *room) {
    const View2D view = viewOf(svg, room);
    float inside[2];
    inside[0] = inside[1] = room->halfWidth;
    drawRect(&view, origin, inside, 0, 0x2f3b50);
}

int drawBodies(Svg *svg, const Room *room) {
    const View2D view = viewOf(svg, room);
    int i;

    for (i = WALL_COUNT; i < room->bodyCount; i++) {
        const Body *body = &room->bodies[i];
        if (body->isBall) {
            drawCircle(&view, body->rigid.position, body->size[0], body->rigid.orientation, paletteColour(i));
        } else {
            drawRect(&view, body->rigid.position, body->size, body->rigid.orientation, paletteColour(i));
        }
    }
    return 1;
}
