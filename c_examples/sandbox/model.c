#include "model.h"

#include "check.h"

#define SECTORS 24 /* around a round shape */
#define RINGS 6    /* from a ball's equator to its pole */

/* A point on the outline of a round shape: x is its distance from the axis, and y its height. */
typedef struct {
    Vector point, normal;
} Ring;

static void append(Model *model, Triangle triangle) {
    if (model->count == model->capacity) {
        model->capacity = 2 * model->capacity + 16;
        model->triangles = resize(model->triangles, model->capacity, sizeof triangle);
    }
    model->triangles[model->count++] = triangle;
}

void addTriangle(Model *model, Vector a, Vector b, Vector c, float shade) {
    const Vector area = cross(minus(b, a), minus(c, a));
    if (length(area) == 0) return;
    const Vector normal = unit(area);
    append(model, (Triangle){{a, b, c}, {normal, normal, normal}, shade});
}

/* Each list is asked for its length first. A face is its number of corners, then their indices. */
static void addFaces(Model *model, const KlGeometry3D *hull, float shade) {
    const int pointCount = check(klHullPoints3D(hull, NULL, 0)), listLength = check(klHullFaces3D(hull, NULL, 0));
    Vector *points = resize(NULL, pointCount, sizeof *points);
    int *list = resize(NULL, listLength, sizeof *list);

    check(klHullPoints3D(hull, (float *)points, pointCount));
    check(klHullFaces3D(hull, list, listLength));
    for (int face = 0; face < listLength; face += 1 + list[face]) {
        const int *corners = &list[face + 1];
        for (int i = 2; i < list[face]; i++) {
            addTriangle(model, points[corners[0]], points[corners[i - 1]], points[corners[i]], shade);
        }
    }
    free(points);
    free(list);
}

void addHull(Model *model, const Vector *points, int count, float shade) {
    KlGeometry3D *hull;
    check(klHullCreate3D(&hull, (const float *)points, count));
    addFaces(model, hull, shade);
    klGeometryDestroy3D(hull);
}

static void addBox(Model *model, const float size[3]) {
    Vector points[8 * 3];
    for (int i = 0; i < 8 * 3; i++) {
        const int corner = i / 3, face = i % 3;
        float point[3];
        for (int axis = 0; axis < 3; axis++) {
            point[axis] = (corner >> axis & 1 ? 1 : -1) * (size[axis] - (axis == face ? 0 : BEVEL));
        }
        points[i] = vector(point[0], point[1], point[2]);
    }
    addHull(model, points, 8 * 3, 1);
}

static Vector swing(Vector v, int sector) {
    const float angle = 2 * PI * (sector % SECTORS) / SECTORS;
    return vector(v.x * cosf(angle), v.y, -v.x * sinf(angle));
}

/* The surface between two rings around the y axis. Its stripes show how it turns. */
static void addBand(Model *model, Ring low, Ring high) {
    for (int i = 0; i < SECTORS; i++) {
        const float shade = 4 * i / SECTORS % 2 ? 0.8f : 1;
        const Vector a = swing(low.point, i), b = swing(low.point, i + 1);
        const Vector c = swing(high.point, i + 1), d = swing(high.point, i);
        const Vector atA = swing(low.normal, i), atC = swing(high.normal, i + 1);
        append(model, (Triangle){{a, b, c}, {atA, swing(low.normal, i + 1), atC}, shade});
        append(model, (Triangle){{a, c, d}, {atA, atC, swing(high.normal, i)}, shade});
    }
}

/* A band whose outline is straight. */
static void addSlope(Model *model, float lowRadius, float low, float highRadius, float high) {
    const Vector normal = unit(vector(high - low, lowRadius - highRadius, 0));
    addBand(model, (Ring){{lowRadius, low, 0}, normal}, (Ring){{highRadius, high, 0}, normal});
}

static Ring ballRing(float radius, int ring, float height) {
    const Vector normal = vector(cosf(0.5f * PI * ring / RINGS), sinf(0.5f * PI * ring / RINGS), 0);
    return (Ring){plus(times(normal, radius), vector(0, height, 0)), normal};
}

static void addCapsule(Model *model, float radius, float half) {
    for (int ring = 0; ring < RINGS; ring++) {
        addBand(model, ballRing(radius, ring, half), ballRing(radius, ring + 1, half));
        addBand(model, ballRing(radius, -ring - 1, -half), ballRing(radius, -ring, -half));
    }
    if (half > 0) addSlope(model, radius, -half, radius, half);
}

void addSolid(Model *model, const KlShape3D *shape) {
    const float radius = shape->size[0], half = shape->size[1];

    switch (shape->kind) {
    case KL_SPHERE: addCapsule(model, radius, 0); break;
    case KL_BOX: addBox(model, shape->size); break;
    case KL_CAPSULE: addCapsule(model, radius, half); break;
    case KL_CYLINDER:
        addSlope(model, 0, -half, radius, -half);
        addSlope(model, radius, -half, radius, half);
        addSlope(model, radius, half, 0, half);
        break;
    case KL_CONE:
        addSlope(model, 0, -half, radius, -half);
        addSlope(model, radius, -half, 0, half);
        break;
    case KL_HULL: addFaces(model, shape->geometry, 1); break;
    }
}

void addTiles(Model *model, Vector centre, Vector u, Vector v, int count) {
    for (int i = 0; i < count; i++) {
        for (int j = 0; j < count; j++) {
            const Vector corner = plus(centre, plus(times(u, i - 0.5f * count), times(v, j - 0.5f * count)));
            const float shade = (i + j) % 2 ? 0.92f : 1;
            addTriangle(model, corner, plus(corner, u), plus(corner, plus(u, v)), shade);
            addTriangle(model, corner, plus(corner, plus(u, v)), plus(corner, v), shade);
        }
    }
}

void moveTriangles(Model *model, int first, Pose pose) {
    for (int i = first; i < model->count; i++) {
        Triangle *triangle = &model->triangles[i];
        for (int k = 0; k < 3; k++) {
            triangle->corners[k] = place(pose, triangle->corners[k]);
            triangle->normals[k] = turn(pose, triangle->normals[k]);
        }
    }
}

void freeModel(Model *model) {
    free(model->triangles);
    *model = (Model){0};
}
