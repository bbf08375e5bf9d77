/* Draws a 2D world, y upward, into an SVG. Each shape covers those drawn before it. */
#ifndef DRAW2D_H
#define DRAW2D_H

#include "svg.h"

typedef struct {
    Svg *svg;
    double centre[2], pixelsAMetre;
} View2D;

/* A view of centre that takes in halfHeight above and below it. */
View2D view2D(Svg *svg, const float centre[2], float halfHeight);

/* A spoke shows the angle. */
void drawCircle(const View2D *view, const float centre[2], float radius, float angle, Colour colour);

void drawRect(const View2D *view, const float centre[2], const float halfExtents[2], float angle, Colour colour);

/* points holds x and y of each corner in the body's frame. Returns 0 when there is no memory. */
int drawPolygon(const View2D *view, const float centre[2], const float *points, int count, float angle, Colour colour);

void drawSegment(const View2D *view, const float from[2], const float to[2], Colour colour);

#endif
