/*
 * An engine from the old days hands its physics over, one stage at a time. It keeps its own class, its x, y, z, w
 * quaternions, its diagonal inertia, its shared shapes and its array of pointers.
 *
 * The same scene runs five times, each time with one more stage in kolari's hands. The engine's own stages know only
 * balls, and no friction, so they first agree with kolari and are then outdone: with friction, a ball starts to roll.
 */
#include <cmath>
#include <cstddef>
#include <cstdio>
#include <stdexcept>
#include <vector>

#include "kolari.h"

/* ---- The engine as it was ---- */

struct Vector {
    float x, y, z;
};

struct Quaternion {
    float x, y, z, w;
};

static Vector makeVector(float x, float y, float z) {
    const Vector vector = {x, y, z};
    return vector;
}
static Vector operator+(const Vector &a, const Vector &b) { return makeVector(a.x + b.x, a.y + b.y, a.z + b.z); }
static Vector operator*(const Vector &a, float s) { return makeVector(a.x * s, a.y * s, a.z * s); }
static Vector operator-(const Vector &a, const Vector &b) { return a + b * -1; }
static float dot(const Vector &a, const Vector &b) { return a.x * b.x + a.y * b.y + a.z * b.z; }

class Entity {
public:
    Entity(const char *name, const KlShape3D *shape, float mass, const Vector &position);
    virtual ~Entity() {}

    bool isFloor() const { return shape->kind == KL_PLANE; }
    float radius() const { return shape->size[0]; }

    const char *name;
    Quaternion orientation;
    Vector position, velocity, spin;
    Vector inverseInertia;
    float inverseMass;
    const KlShape3D *shape; /* the one member that was added for kolari */
};

/* A mass of 0 is immovable. */
Entity::Entity(const char *name, const KlShape3D *shape, float mass, const Vector &position)
    : name(name), orientation(), position(position), velocity(), spin(), inverseInertia(), inverseMass(0),
      shape(shape) {
    orientation.w = 1;
    if (mass > 0) {
        inverseMass = 1 / mass;
        inverseInertia = makeVector(1, 1, 1) * (2.5f * inverseMass / (radius() * radius()));
    }
}

static const float TIME_STEP = 1.0f / 60;
static const float GRAVITY = 9.81f;
static const float MARGIN = 0.1f; /* contacts are found this far ahead: more than anything moves in a step */

/* ---- Its physics, stage by stage ---- */

enum Handover { NOTHING, PAIRS, CONTACTS, IMPULSES, WHOLE_STEP };

class Physics {
public:
    Physics(const std::vector<Entity *> &entities, Handover handover);
    ~Physics() { klSceneDestroy3D(scene); }

    void step();

private:
    Physics(const Physics &);
    Physics &operator=(const Physics &);

    void findPairsByHand();
    void collideByHand();
    void resolveByHand();
    void integrateByHand();

    void findPairs();
    void collide();
    void resolve();
    void integrate();

    int count() const { return static_cast<int>(entities.size()); }

    std::vector<Entity *> entities;
    Handover handover;
    KlScene3D *scene;
    std::vector<int> pairs; /* two indices each */
    std::vector<KlContact3D> contacts;
};

void Physics::findPairsByHand() {
    pairs.clear();
    for (int first = 0; first < count(); first++) {
        for (int second = 0; second < first; second++) {
            pairs.push_back(first);
            pairs.push_back(second);
        }
    }
}

static void copy(float to[3], const Vector &from) {
    to[0] = from.x;
    to[1] = from.y;
    to[2] = from.z;
}

/* A ball against a ball, or against the floor at height 0. */
void Physics::collideByHand() {
    contacts.clear();
    for (std::size_t i = 0; i < pairs.size(); i += 2) {
        const bool floorIsFirst = entities[pairs[i]]->isFloor();
        KlContact3D contact = KlContact3D();
        contact.bodies[0] = pairs[i + floorIsFirst];
        contact.bodies[1] = pairs[i + !floorIsFirst];

        const Entity &ball = *entities[contact.bodies[0]], &other = *entities[contact.bodies[1]];
        const Vector apart = other.isFloor() ? makeVector(0, ball.position.y, 0) : ball.position - other.position;
        const float distance = std::sqrt(dot(apart, apart));
        const float depth = ball.radius() + other.radius() - distance;
        if (depth < -MARGIN || distance == 0) continue;

        const Vector normal = apart * (1 / distance);
        copy(contact.manifold.normal, normal);
        copy(contact.manifold.points[0].p1, ball.position - normal * ball.radius());
        copy(contact.manifold.points[0].p2, ball.position - normal * (ball.radius() - depth));
        contact.manifold.points[0].depth = depth;
        contact.manifold.count = 1;
        contacts.push_back(contact);
    }
}

/* Takes away just enough speed that no gap is overshot in this step. */
void Physics::resolveByHand() {
    for (std::size_t i = 0; i < contacts.size(); i++) {
        const KlManifold3D &manifold = contacts[i].manifold;
        Entity &first = *entities[contacts[i].bodies[0]], &second = *entities[contacts[i].bodies[1]];
        const Vector normal = makeVector(manifold.normal[0], manifold.normal[1], manifold.normal[2]);
        const float excess = dot(second.velocity - first.velocity, normal) + manifold.points[0].depth / TIME_STEP;
        if (excess <= 0) continue;

        const Vector impulse = normal * (excess / (first.inverseMass + second.inverseMass));
        first.velocity = first.velocity + impulse * first.inverseMass;
        second.velocity = second.velocity - impulse * second.inverseMass;
    }
}

void Physics::integrateByHand() {
    for (int i = 0; i < count(); i++) {
        Entity &entity = *entities[i];
        entity.position = entity.position + entity.velocity * TIME_STEP;
        if (entity.inverseMass > 0) entity.velocity.y -= GRAVITY * TIME_STEP;
    }
}

/* ---- The same stages, by kolari ---- */

static int check(int result) {
    if (result < 0) throw std::runtime_error(klErrorText(result));
    return result;
}

/* offsetof is not for a class with virtual functions, so offsets are measured on an object. */
static int offsetIn(const Entity &entity, const void *member) {
    return static_cast<int>(static_cast<const char *>(member) - reinterpret_cast<const char *>(&entity));
}

/* The members that Entity lacks stay absent: so friction is 0.5, and nothing bounces. */
static KlLayout layoutOf(const Entity &entity) {
    KlLayout layout;
    check(klLayoutInit(&layout, sizeof layout));
    layout.stride = sizeof entity;
    layout.options = KL_BODY_POINTERS | KL_SHAPE_POINTER | KL_XYZW | KL_DIAGONAL_INERTIA;
    layout.position = offsetIn(entity, &entity.position);
    layout.velocity = offsetIn(entity, &entity.velocity);
    layout.orientation = offsetIn(entity, &entity.orientation);
    layout.angularVelocity = offsetIn(entity, &entity.spin);
    layout.inverseMass = offsetIn(entity, &entity.inverseMass);
    layout.inverseMomentOfInertia = offsetIn(entity, &entity.inverseInertia);
    layout.shape = offsetIn(entity, &entity.shape);
    return layout;
}

Physics::Physics(const std::vector<Entity *> &entities, Handover handover) : entities(entities), handover(handover) {
    const KlLayout layout = layoutOf(*entities[0]);
    KlSettings3D settings;
    check(klDefaultSettings3D(&settings, sizeof settings));
    settings.gravity[1] = -GRAVITY;
    settings.layout = &layout;
    check(klSceneCreate3D(&scene, &settings));
}

template <typename Item> static Item *start(std::vector<Item> &items) { return items.empty() ? NULL : &items[0]; }

/* If there are more pairs than last time, it asks again with room for them all. */
void Physics::findPairs() {
    int capacity, found = static_cast<int>(pairs.size() / 2);
    do {
        capacity = found;
        found = check(klFindPairs3D(scene, start(entities), count(), MARGIN, start(pairs), capacity));
        pairs.resize(2 * found);
    } while (found > capacity);
}

/* klFindContacts3D would do this and findPairs in one call. */
void Physics::collide() {
    const int pairCount = static_cast<int>(pairs.size() / 2);
    std::vector<KlManifold3D> manifolds(pairCount);
    check(klCollidePairs3D(scene, start(entities), count(), start(pairs), pairCount, MARGIN, start(manifolds)));

    contacts.clear();
    for (int i = 0; i < pairCount; i++) {
        KlContact3D contact = KlContact3D();
        contact.bodies[0] = pairs[2 * i];
        contact.bodies[1] = pairs[2 * i + 1];
        contact.manifold = manifolds[i];
        if (contact.manifold.count > 0) contacts.push_back(contact);
    }
}

void Physics::resolve() {
    const int contactCount = static_cast<int>(contacts.size());
    check(klResolveContacts3D(scene, start(entities), count(), start(contacts), contactCount, TIME_STEP));
}

void Physics::integrate() { check(klIntegrate3D(scene, start(entities), count(), TIME_STEP)); }

void Physics::step() {
    if (handover == WHOLE_STEP) {
        check(klStep3D(scene, start(entities), count(), TIME_STEP));
        return;
    }
    handover >= PAIRS ? findPairs() : findPairsByHand();
    handover >= CONTACTS ? collide() : collideByHand();
    handover >= IMPULSES ? resolve() : resolveByHand();
    handover >= IMPULSES ? integrate() : integrateByHand(); /* balls now spin, and the engine cannot turn them */
}

/* ---- A ball is bowled at 3.5 m/s. Once it rolls, it has 5/7 of that. Another is dropped beside it ---- */

static void play(Handover handover, const char *label) {
    KlShape3D plane = KlShape3D(), sphere = KlShape3D();
    plane.kind = KL_PLANE;
    sphere.kind = KL_SPHERE;
    sphere.size[0] = 0.5f;

    Entity floor("floor", &plane, 0, makeVector(0, 0, 0));
    Entity bowled("bowled", &sphere, 7, makeVector(0, 0.5f, 0));
    Entity dropped("dropped", &sphere, 2, makeVector(-2, 1.5f, 0));
    bowled.velocity.x = 3.5f;

    Entity *const entities[] = {&floor, &bowled, &dropped};
    Physics physics(std::vector<Entity *>(entities, entities + 3), handover);
    for (int step = 0; step < 120; step++) physics.step();
    std::printf("%-24s %s: %.2f m/s, %s: %.2f m up\n", label, bowled.name, bowled.velocity.x, dropped.name,
                dropped.position.y);
}

int main() {
    try {
        play(NOTHING, "all by hand");
        play(PAIRS, "+ pairs");
        play(CONTACTS, "+ contacts");
        play(IMPULSES, "+ impulses and motion");
        play(WHOLE_STEP, "the whole step");
    } catch (const std::exception &error) {
        std::fprintf(stderr, "%s\n", error.what());
        return 1;
    }
    return 0;
}
