#include "draw3d.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "kolari_legacy.h"

static double dot(const float a[3], const float b[3]) {
    return (double)a[0] * b[0] + (double)a[1] * b[1] + (double)a[2] * b[2];
}

static void subtract(float result[3], const float a[3], const float b[3]) {
    int axis;
    for (axis = 0; axis < 3; axis++) result[axis] = a[axis] - b[axis];
}

static void cross(float result[3], const float a[3], const float b[3]) {
    result[0] = a[1] * b[2] - a[2] * b[1];
    result[1] = a[2] * b[0] - a[0] * b[2];
    result[2] = a[0] * b[1] - a[1] * b[0];
}

static void normalise(float vector[3]) {
    const double length = sqrt(dot(vector, vector));
    int axis;
    for (axis = 0; axis < 3 && length > 0; axis++) vector[axis] = (float)(vector[axis] / length);
}

View3D view3D(Svg *svg, const float eye[3], const float target[3], float halfHeight) {
    static const float sky[3] = {0, 1, 0};
    View3D view;

    view.svg = svg;
    memcpy(view.eye, eye, sizeof view.eye);
    subtract(view.forward, target, eye);
    normalise(view.forward);
    cross(view.right, view.forward, sky);
    normalise(view.right);
    cross(view.up, view.right, view.forward);
    view.focalLength = 0.5 * svg->height * distanceFromEye(&view, target) / halfHeight;
    return view;
}

double distanceFromEye(const View3D *view, const float point[3]) {
    float sight[3];
    subtract(sight, point, view->eye);
    return sqrt(dot(sight, sight));
}

static int compareLayers(const void *first, const void *second) {
    const Layer *a = first, *b = second;
    if (a->distance == b->distance) return a->index - b->index;
    return a->distance > b->distance ? -1 : 1;
}

void sortFarToNear(Layer *layers, int count) {
    qsort(layers, (size_t)count, sizeof *layers, compareLayers);
}

static double pixelsAMetreAt(const View3D *view, const float point[3]) {
    return view->focalLength / (dot(point, view->forward) - dot(view->eye, view->forward));
}

static Pixel project(const View3D *view, const float point[3]) {
    const double scale = pixelsAMetreAt(view, point);
    float sight[3];
    Pixel pixel;

    subtract(sight, point, view->eye);
    pixel.x = 0.5 * view->svg->width + scale * dot(sight, view->right);
    pixel.y = 0.5 * view->svg->height - scale * dot(sight, view->up);
    return pixel;
}

void placePoint(float result[3], const float centre[3], const float orientation[4], const float point[3]) {
    float x[3], y[3], z[3];
    int axis;

    extractXAxisFromQuaternion(x, orientation);
    extractYAxisFromQuaternion(y, orientation);
    extractZAxisFromQuaternion(z, orientation);
    for (axis = 0; axis < 3; axis++) {
        result[axis] = centre[axis] + point[0] * x[axis] + point[1] * y[axis] + point[2] * z[axis];
    }
}

void drawFace(const View3D *view, const float *corners, int count, Colour colour) {
    static const float towardLight[3] = {-0.3f, 0.8f, 0.5f};
    float firstEdge[3], secondEdge[3], normal[3];
    Pixel outline[MOST_FACE_CORNERS];
    int i;

    subtract(firstEdge, corners + 3, corners);
    subtract(secondEdge, corners + 6, corners);
    cross(normal, firstEdge, secondEdge);
    normalise(normal);
    if (dot(normal, view->eye) <= dot(normal, corners)) return;

    for (i = 0; i < count && i < MOST_FACE_CORNERS; i++) outline[i] = project(view, corners + 3 * i);
    svgPolygon(view->svg, outline, i, dimmed(colour, 0.66 + 0.34 * dot(normal, towardLight)));
}

void drawSphere(const View3D *view, const float centre[3], float radius, Colour colour) {
    svgBall(view->svg, project(view, centre), radius * pixelsAMetreAt(view, centre), colour);
}

/* Bit 0, 1 or 2 of a corner's number is set when it is on the positive side in x, y or z. */
static void boxCorner(float result[3], const float centre[3], const float halfExtents[3], const float orientation[4],
                      int corner) {
    float local[3];
    int axis;
    for (axis = 0; axis < 3; axis++) local[axis] = corner >> axis & 1 ? halfExtents[axis] : -halfExtents[axis];
    placePoint(result, centre, orientation, local);
}

void drawBox(const View3D *view, const float centre[3], const float halfExtents[3], const float orientation[4],
             Colour colour) {
    static const int faces[6][4] = {{0, 4, 6, 2}, {1, 3, 7, 5}, {0, 1, 5, 4}, {2, 6, 7, 3}, {0, 2, 3, 1}, {4, 5, 7, 6}};
    float corners[4 * 3];
    int face, i;

    for (face = 0; face < 6; face++) {
        for (i = 0; i < 4; i++) boxCorner(corners + 3 * i, centre, halfExtents, orientation, faces[face][i]);
        drawFace(view, corners, 4, colour);
    }
}

void drawRoom(const View3D *view, const float centre[3], const float halfExtents[3], Colour colour) {
    static const float unturned[4] = {1, 0, 0, 0};
    float insideOut[3];
    Pixel corners[8];
    int corner, axis;

    for (axis = 0; axis < 3; axis++) insideOut[axis] = -halfExtents[axis];
    drawBox(view, centre, insideOut, unturned, colour);

    for (corner = 0; corner < 8; corner++) {
        float point[3];
        boxCorner(point, centre, halfExtents, unturned, corner);
        corners[corner] = project(view, point);
        for (axis = 0; axis < 3; axis++) {
            if (corner >> axis & 1) svgLine(view->svg, corners[corner ^ (1 << axis)], corners[corner], 1, colour);
        }
    }
}

void drawShadow(const View3D *view, const float centre[3], float radius, float floorHeight) {
    float spot[3];
    double halfWidth, slant;

    memcpy(spot, centre, sizeof spot);
    spot[1] = floorHeight;
    halfWidth = radius * pixelsAMetreAt(view, spot);
    slant = fabs(view->eye[1] - floorHeight) / distanceFromEye(view, spot);
    svgShadow(view->svg, project(view, spot), halfWidth, halfWidth * slant);
}
