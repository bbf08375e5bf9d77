// An engine whose vectors are a class of doubles, and whose body has other names, a mass, and a diagonal inertia.
#include <cstdio>

class Vector {
public:
    Vector(double x = 0, double y = 0, double z = 0) {
        numbers[0] = x;
        numbers[1] = y;
        numbers[2] = z;
    }
    operator double *() { return numbers; }
    operator const double *() const { return numbers; }

private:
    double numbers[3];
};

struct Particle {
    Vector place, speed, spin, inverseMoments;
    double xyzw[4], mass;
};

typedef Particle RIGIDBODY3D;
#define KOLARI_OWN_TYPES
#define KOLARI_REAL double
#define KOLARI_POSITION(body, k) (body)->place[k]
#define KOLARI_VELOCITY(body, k) (body)->speed[k]
#define KOLARI_ORIENTATION(body, k) (body)->xyzw[(k + 3) % 4]
#define KOLARI_ANGULAR_VELOCITY(body, k) (body)->spin[k]
#define KOLARI_INVERSE_MASS(body, k) ((body)->mass > 0 ? 1 / (body)->mass : 0)
#define KOLARI_INVERSE_INERTIA(body, k) (k % 4 == 0 ? (body)->inverseMoments[k / 4] : 0)
#include "kolari_legacy.h"

int main() {
    Particle bar = Particle(), floor = Particle();
    bar.xyzw[3] = floor.xyzw[3] = 1;
    bar.place = Vector(5, 0, 0);
    bar.speed = Vector(0.1, -5, 0);
    bar.mass = 2;
    bar.inverseMoments = Vector(7, 9, 0.5);

    const Vector end(7, 0, 0), up(0, 1, 0);
    Vector barVelocity, floorVelocity, impulse;
    pointVelocity(barVelocity, end, &bar);
    pointVelocity(floorVelocity, end, &floor);
    computeImpulse(impulse, 1, barVelocity, floorVelocity, end, up, &bar, &floor);
    applyImpulseToBody(&bar, impulse, end);
    std::printf("impulse %g, velocity %.12f %g, spin %g\n", impulse[1], bar.speed[0], bar.speed[1], bar.spin[2]);
    return 0;
}
