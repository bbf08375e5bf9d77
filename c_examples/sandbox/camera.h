/* A camera that orbits a target. */
#ifndef CAMERA_H
#define CAMERA_H

#include "vector.h"

/* In pixels. */
#define PICTURE_WIDTH 1024
#define PICTURE_HEIGHT 640
#define FOCAL_LENGTH 1100.0f

#define NEAREST 0.2f /* nothing nearer to the eye is drawn */

typedef struct {
    Vector target;
    float distance, yaw, pitch;
} Camera;

/* An eye and its axes. */
typedef struct {
    Vector eye, right, up, forward;
} View;

static inline View viewOf(Camera camera) {
    const float level = cosf(camera.pitch);
    const Vector back = vector(level * sinf(camera.yaw), sinf(camera.pitch), level * cosf(camera.yaw));
    const Vector right = vector(cosf(camera.yaw), 0, -sinf(camera.yaw));
    return (View){plus(camera.target, times(back, camera.distance)), right, cross(back, right), times(back, -1)};
}

/* How far a point is to the right of the eye, above it and ahead of it. */
static inline Vector seenFrom(const View *view, Vector point) {
    const Vector offset = minus(point, view->eye);
    return vector(dot(offset, view->right), dot(offset, view->up), dot(offset, view->forward));
}

/* The pixel of a point that is seen ahead. z is its nearness: one over its depth. */
static inline Vector project(Vector seen) {
    const float scale = FOCAL_LENGTH / seen.z;
    return vector(PICTURE_WIDTH / 2 + seen.x * scale, PICTURE_HEIGHT / 2 - seen.y * scale, 1 / seen.z);
}

/* The ray through a pixel. Its t is the depth. */
static inline Ray rayThrough(const View *view, float x, float y) {
    const Vector across = times(view->right, (x - PICTURE_WIDTH / 2) * (1 / FOCAL_LENGTH));
    const Vector upward = times(view->up, (PICTURE_HEIGHT / 2 - y) * (1 / FOCAL_LENGTH));
    return (Ray){view->eye, plus(view->forward, plus(across, upward))};
}

#endif
