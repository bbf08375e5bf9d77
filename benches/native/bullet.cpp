// Bullet's box test, from poses to contact points.
#include <BulletCollision/NarrowPhaseCollision/btDiscreteCollisionDetectorInterface.h>

#include "pose.h"

// The routine behind btBoxBoxDetector. Bullet exports it, but no header declares it.
struct dContactGeom;
int dBoxBox2(const btVector3 &p1, const btScalar *rotation1, const btVector3 &sides1, const btVector3 &p2,
             const btScalar *rotation2, const btVector3 &sides2, btVector3 &normal, btScalar *depth, int *axis,
             int capacity, dContactGeom *unused, int skip, btDiscreteCollisionDetectorInterface::Result &output);

namespace {
struct BulletBox {
    btVector3 position, sides;
    btMatrix3x3 rotation;

    explicit BulletBox(const Cuboid &box)
        : position(box.position[0], box.position[1], box.position[2]),
          sides(2 * box.halfExtents[0], 2 * box.halfExtents[1], 2 * box.halfExtents[2]),
          rotation(btQuaternion(box.orientation[1], box.orientation[2], box.orientation[3], box.orientation[0])) {}
};

struct PointCount : btDiscreteCollisionDetectorInterface::Result {
    int count = 0;

    void setShapeIdentifiersA(int, int) override {}
    void setShapeIdentifiersB(int, int) override {}
    void addContactPoint(const btVector3 &, const btVector3 &, btScalar) override { count++; }
};
} // namespace

extern "C" int bullet_box_box(const Cuboid *first, const Cuboid *second) {
    const BulletBox a(*first), b(*second);
    PointCount points;
    btVector3 normal;
    btScalar depth;
    int axis;
    dBoxBox2(a.position, a.rotation[0], a.sides, b.position, b.rotation[0], b.sides, normal, &depth, &axis, 8, nullptr,
             0, points);
    return points.count;
}
