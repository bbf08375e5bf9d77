#include "draw2d.h"

#include <math.h>
#include <stdlib.h>

#define LINE_WIDTH 2

View2D view2D(Svg *svg, const float centre[2], float halfHeight) {
    View2D view;
    view.svg = svg;
    view.centre[0] = centre[0];
    view.centre[1] = centre[1];
    view.pixelsAMetre = 0.5 * svg->height / halfHeight;
    return view;
}

/* Where the point x, y of a body appears. */
static Pixel project(const View2D *view, const float centre[2], float angle, double x, double y) {
    const double right = centre[0] + x * cos(angle) - y * sin(angle) - view->centre[0];
    const double up = centre[1] + x * sin(angle) + y * cos(angle) - view->centre[1];
    Pixel pixel;
    pixel.x = 0.5 * view->svg->width + right * view->pixelsAMetre;
    pixel.y = 0.5 * view->svg->height - up * view->pixelsAMetre;
    return pixel;
}

void drawCircle(const View2D *view, const float centre[2], float radius, float angle, Colour colour) {
    const Pixel hub = project(view, centre, angle, 0, 0);
    svgDisc(view->svg, hub, radius * view->pixelsAMetre, colour);
    svgLine(view->svg, hub, project(view, centre, angle, radius, 0), LINE_WIDTH, dimmed(colour, 0.7));
}

void drawRect(const View2D *view, const float centre[2], const float halfExtents[2], float angle, Colour colour) {
    Pixel corners[4];
    corners[0] = project(view, centre, angle, -halfExtents[0], -halfExtents[1]);
    corners[1] = project(view, centre, angle, halfExtents[0], -halfExtents[1]);
    corners[2] = project(view, centre, angle, halfExtents[0], halfExtents[1]);
    corners[3] = project(view, centre, angle, -halfExtents[0], halfExtents[1]);
    svgPolygon(view->svg, corners, 4, colour);
}

int drawPolygon(const View2D *view, const float centre[2], const float *points, int count, float angle, Colour colour) {
    Pixel *corners = malloc((size_t)count * sizeof *corners);
    int i;
    if (corners == NULL) return 0;
    for (i = 0; i < count; i++) corners[i] = project(view, centre, angle, points[2 * i], points[2 * i + 1]);
    svgPolygon(view->svg, corners, count, colour);
    free(corners);
    return 1;
}

void drawSegment(const View2D *view, const float from[2], const float to[2], Colour colour) {
    svgLine(view->svg, project(view, from, 0, 0, 0), project(view, to, 0, 0, 0), LINE_WIDTH, colour);
}
