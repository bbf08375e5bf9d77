/* Points, directions and poses in 3D, y upward. The 2D scenes lie in the plane z = 0. */
#ifndef VECTOR_H
#define VECTOR_H

#include <math.h>

#define PI 3.14159265f

typedef struct {
    float x, y, z;
} Vector;

/* A place, and a unit quaternion whose scalar part is w. */
typedef struct {
    Vector position;
    float w;
    Vector xyz;
} Pose;

typedef struct {
    Vector origin, direction;
} Ray;

static inline Vector vector(float x, float y, float z) { return (Vector){x, y, z}; }
static inline Vector plus(Vector a, Vector b) { return vector(a.x + b.x, a.y + b.y, a.z + b.z); }
static inline Vector minus(Vector a, Vector b) { return vector(a.x - b.x, a.y - b.y, a.z - b.z); }
static inline Vector times(Vector a, float factor) { return vector(a.x * factor, a.y * factor, a.z * factor); }
static inline float dot(Vector a, Vector b) { return a.x * b.x + a.y * b.y + a.z * b.z; }
static inline float length(Vector a) { return sqrtf(dot(a, a)); }
static inline Vector unit(Vector a) { return times(a, 1 / length(a)); }
static inline Vector along(Ray ray, float t) { return plus(ray.origin, times(ray.direction, t)); }

static inline Vector cross(Vector a, Vector b) {
    return vector(a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x);
}

static inline float clamp(float value, float least, float most) {
    const float raised = value > least ? value : least;
    return raised < most ? raised : most;
}

static inline Vector turn(Pose pose, Vector direction) {
    const Vector twice = times(cross(pose.xyz, direction), 2);
    return plus(plus(direction, times(twice, pose.w)), cross(pose.xyz, twice));
}

static inline Vector place(Pose pose, Vector point) { return plus(pose.position, turn(pose, point)); }

/* Undoes place. */
static inline Vector unplace(Pose pose, Vector point) {
    pose.w = -pose.w;
    return turn(pose, minus(point, pose.position));
}

#endif
