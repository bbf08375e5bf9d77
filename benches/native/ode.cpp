// ODE's box test, from poses to contact points.
#include <ode/ode.h>

#include "pose.h"

namespace {
struct OdeBox {
    dVector3 position, sides;
    dMatrix3 rotation;

    explicit OdeBox(const Cuboid &box) {
        const dQuaternion turn = {box.orientation[0], box.orientation[1], box.orientation[2], box.orientation[3]};
        dRfromQ(rotation, turn);
        for (int axis = 0; axis < 3; axis++) {
            position[axis] = box.position[axis];
            sides[axis] = 2 * box.halfExtents[axis];
        }
    }
};
} // namespace

extern "C" int ode_box_box(const Cuboid *first, const Cuboid *second) {
    const OdeBox a(*first), b(*second);
    dContactGeom contacts[8];
    dVector3 normal;
    dReal depth;
    int axis;
    return dBoxBox(a.position, a.rotation, a.sides, b.position, b.rotation, b.sides, normal, &depth, &axis, 8, contacts,
                   sizeof contacts[0]);
}
