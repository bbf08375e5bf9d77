// A C++ engine that keeps its own body: its own member order, extra members, a base class and methods.
// It has deleted its collision routines, and has changed no call to them.
#include <cstdio>
#include <string>

struct Entity {
    std::string name;

    explicit Entity(const std::string &name) : name(name) {}
    virtual ~Entity() {}
};

// kolari finds the article's members by name. Their order does not matter, and the rest are left alone.
struct RIGIDBODY2D : Entity {
    float radius;
    float inverseMass, inverseMomentOfInertia;
    float orientation, angularVelocity;
    float position[2], velocity[2];
    int hits;

    RIGIDBODY2D(const std::string &name, float mass, float x, float speed)
        : Entity(name), radius(0.5f), inverseMass(1 / mass), inverseMomentOfInertia(2 / (mass * radius * radius)),
          orientation(0), angularVelocity(0), hits(0) {
        position[0] = x;
        velocity[0] = speed;
        position[1] = velocity[1] = 0;
    }

    void advance(float seconds) {
        position[0] += velocity[0] * seconds;
        position[1] += velocity[1] * seconds;
        orientation += angularVelocity * seconds;
    }
};

#define KOLARI_DIM 2
#define KOLARI_OWN_TYPES
#include "kolari_legacy.h"

static void collide(RIGIDBODY2D &first, RIGIDBODY2D &second) {
    float onFirst[2], onSecond[2], normal[2];
    if (!circleCircleIntersection(first.position, first.radius, second.position, second.radius, onFirst, onSecond,
                                  normal)) {
        return;
    }

    const float point[2] = {(onFirst[0] + onSecond[0]) / 2, (onFirst[1] + onSecond[1]) / 2};
    float firstVelocity[2], secondVelocity[2];
    pointVelocity(firstVelocity, point, &first);
    pointVelocity(secondVelocity, point, &second);
    const float approach =
        (secondVelocity[0] - firstVelocity[0]) * normal[0] + (secondVelocity[1] - firstVelocity[1]) * normal[1];
    if (approach <= 0) return;

    const float restitution = 1;
    float impulse[2];
    computeImpulse(impulse, restitution, firstVelocity, secondVelocity, point, normal, &first, &second);
    const float reaction[2] = {-impulse[0], -impulse[1]};
    applyImpulseToBody(&first, impulse, point);
    applyImpulseToBody(&second, reaction, point);
    first.hits++;
    second.hits++;
}

static void describe(const RIGIDBODY2D &body) {
    std::printf("%s: %d hit, now at %g m/s\n", body.name.c_str(), body.hits, body.velocity[0]);
}

int main() {
    RIGIDBODY2D puck("puck", 1, -2, 4), stone("stone", 3, 0, 0);
    for (int step = 0; step < 60; step++) {
        collide(puck, stone);
        puck.advance(1.0f / 60);
        stone.advance(1.0f / 60);
    }
    describe(puck);
    describe(stone);
    return 0;
}
