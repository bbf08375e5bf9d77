/* One step of the room, in either dimension. KOLARI_DIM decides what pointVelocity and its kin mean. */
#include <stdlib.h>

#include "room.h"

#define TIME_STEP (1.0f / STEPS_A_SECOND)

/* Under gravity a heap never comes exactly to rest, so a slower approach than this, in m/s, counts as none... */
#define LEAST_APPROACH 0.001f
/* ...and the search for impulses gives up after this many passes. */
#define MOST_PASSES 50
/* What approach is left would let a heap sink, so bodies that overlap are eased apart at this speed, in m/s. */
#define PARTING_SPEED 0.03f

/* Spares most pairs the exact test. The envelope adds less than twice its thickness to the reach of a box. */
static int areNear(const Body *first, const Body *second) {
    const float reach = first->reach + second->reach + 4 * ENVELOPE;
    float squaredDistance = 0;
    int axis;

    for (axis = 0; axis < DIM; axis++) {
        const float gap = first->rigid.position[axis] - second->rigid.position[axis];
        squaredDistance += gap * gap;
    }
    return squaredDistance <= reach * reach;
}

static int makeSpaceForOnePair(Room *room) {
    const int capacity = 2 * (room->contactCount + MOST_POINTS);
    CONTACTPOINT *contacts;

    if (room->contactCount + MOST_POINTS <= room->contactCapacity) return 1;
    contacts = realloc(room->contacts, (size_t)capacity * sizeof *contacts);
    if (contacts == NULL) return 0;
    room->contacts = contacts;
    room->contactCapacity = capacity;
    return 1;
}

static void addContacts(Room *room, Body *first, Body *second) {
    float firstPoints[MOST_POINTS * DIM], secondPoints[MOST_POINTS * DIM], normal[DIM];
    const int count = intersect(first, second, firstPoints, secondPoints, normal);
    int i, axis;

    for (i = 0; i < count; i++) {
        CONTACTPOINT *contact = &room->contacts[room->contactCount++];
        contact->body1 = &first->rigid;
        contact->body2 = &second->rigid;
        for (axis = 0; axis < DIM; axis++) {
            contact->p1[axis] = firstPoints[i * DIM + axis];
            contact->p2[axis] = secondPoints[i * DIM + axis];
            contact->ap[axis] = 0.5f * (contact->p1[axis] + contact->p2[axis]);
            contact->normal[axis] = normal[axis];
        }
    }
}

static int findContacts(Room *room) {
    int i, j;

    room->contactCount = 0;
    for (i = WALL_COUNT; i < room->bodyCount; i++) {
        for (j = 0; j < i; j++) {
            Body *body = &room->bodies[i], *other = &room->bodies[j];
            if (!areNear(body, other)) continue;
            if (!makeSpaceForOnePair(room)) return 0;
            if (other->isBall) {
                addContacts(room, other, body);
            } else {
                addContacts(room, body, other);
            }
        }
    }
    return 1;
}

/* Bounces the bodies off each other if they approach at this contact. Returns whether they did. */
static int resolveContact(const CONTACTPOINT *contact, float restitution) {
    float firstVelocity[DIM], secondVelocity[DIM], impulse[DIM], approach = 0;
    int axis;

    pointVelocity(firstVelocity, contact->ap, contact->body1);
    pointVelocity(secondVelocity, contact->ap, contact->body2);
    /* The normal points from the second body to the first. */
    for (axis = 0; axis < DIM; axis++) approach += (secondVelocity[axis] - firstVelocity[axis]) * contact->normal[axis];
    if (approach < LEAST_APPROACH) return 0;

    computeImpulse(impulse, restitution, firstVelocity, secondVelocity, contact->ap, contact->normal, contact->body1,
                   contact->body2);
    applyImpulseToBody(contact->body1, impulse, contact->ap);
    for (axis = 0; axis < DIM; axis++) impulse[axis] = -impulse[axis];
    applyImpulseToBody(contact->body2, impulse, contact->ap);
    return 1;
}

/* An impulse at one contact can start an approach at another, so go round until none is needed. */
static void resolveContacts(Room *room, float restitution) {
    int pass, i, impulses = 1;

    for (pass = 0; pass < MOST_PASSES && impulses > 0; pass++) {
        impulses = 0;
        for (i = 0; i < room->contactCount; i++) impulses += resolveContact(&room->contacts[i], restitution);
    }
}

static void applyGravity(Room *room, float seconds) {
    int i;
    for (i = WALL_COUNT; i < room->bodyCount; i++) room->bodies[i].rigid.velocity[UP] -= room->gravity * seconds;
}

static void nudge(RigidBody *rigid, const float direction[DIM], float distance) {
    int axis;
    if (rigid->inverseMass == 0) return;
    for (axis = 0; axis < DIM; axis++) rigid->position[axis] += direction[axis] * distance;
}

/* This moves the bodies and leaves their velocities alone, so it adds no kinetic energy. */
static void easeApart(Room *room) {
    int i, axis;

    for (i = 0; i < room->contactCount; i++) {
        const CONTACTPOINT *contact = &room->contacts[i];
        float depth = -2 * ENVELOPE;
        for (axis = 0; axis < DIM; axis++) depth += (contact->p2[axis] - contact->p1[axis]) * contact->normal[axis];
        if (depth <= 0) continue;
        nudge(contact->body1, contact->normal, PARTING_SPEED * TIME_STEP);
        nudge(contact->body2, contact->normal, -PARTING_SPEED * TIME_STEP);
    }
}

static void integrate(Room *room) {
    int i, axis;

    for (i = WALL_COUNT; i < room->bodyCount; i++) {
        RigidBody *rigid = &room->bodies[i].rigid;
        for (axis = 0; axis < DIM; axis++) rigid->position[axis] += rigid->velocity[axis] * TIME_STEP;
        turn(rigid, TIME_STEP);
    }
}

/*
 * Gravity comes before the last impulses, so that they can cancel it in a resting body. Half of it comes before the
 * bounce: all of it would add energy at each bounce, and none would take some away.
 */
int stepRoom(Room *room) {
    if (!findContacts(room)) return 0;
    applyGravity(room, TIME_STEP / 2);
    resolveContacts(room, room->restitution);
    applyGravity(room, TIME_STEP / 2);
    resolveContacts(room, 0);
    easeApart(room);
    integrate(room);
    return 1;
}
