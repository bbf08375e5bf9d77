/*
 * Draws a 3D world, y upward, into an SVG, in perspective and lit from above. Each shape covers those drawn before it,
 * so draw them in the order that sortFarToNear gives. Keep everything in front of the eye.
 */
#ifndef DRAW3D_H
#define DRAW3D_H

#include "svg.h"

#define MOST_FACE_CORNERS 16

typedef struct {
    Svg *svg;
    float eye[3], right[3], up[3], forward[3];
    double focalLength; /* in pixels */
} View3D;

/* One thing to draw. The caller sets index, and sets distance from distanceFromEye. */
typedef struct {
    int index;
    double distance;
} Layer;

/* A view from eye that takes in halfHeight above and below target. The eye must not be straight above the target. */
View3D view3D(Svg *svg, const float eye[3], const float target[3], float halfHeight);

double distanceFromEye(const View3D *view, const float point[3]);
void sortFarToNear(Layer *layers, int count);

/* A point of a body, in the world. The orientation is a quaternion: w, x, y, z. */
void placePoint(float result[3], const float centre[3], const float orientation[4], const float point[3]);

/* A flat face, from x, y and z of each of 3 to MOST_FACE_CORNERS corners. It shows only if they run anticlockwise. */
void drawFace(const View3D *view, const float *corners, int count, Colour colour);

void drawSphere(const View3D *view, const float centre[3], float radius, Colour colour);
void drawBox(const View3D *view, const float centre[3], const float halfExtents[3], const float orientation[4],
             Colour colour);

/* An unturned box seen from within: its far sides, and the edges of the near ones. */
void drawRoom(const View3D *view, const float centre[3], const float halfExtents[3], Colour colour);

/* A soft round shadow on a level floor, straight below centre. */
void drawShadow(const View3D *view, const float centre[3], float radius, float floorHeight);

#endif
