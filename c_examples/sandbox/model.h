/* What a body looks like: a list of triangles. kolari never sees these. */
#ifndef MODEL_H
#define MODEL_H

#include "kolari.h"
#include "vector.h"

/* Edges are drawn cut back by this much, so that they catch the light. */
#define BEVEL 0.035f

/* It shows from the side on which its corners run anticlockwise. */
typedef struct {
    Vector corners[3], normals[3];
    float shade; /* scales the body's colour */
} Triangle;

/* Starts as all zeros. */
typedef struct {
    Triangle *triangles;
    int count, capacity;
} Model;

/* A flat triangle. */
void addTriangle(Model *model, Vector a, Vector b, Vector c, float shade);

/* The convex hull of these points. */
void addHull(Model *model, const Vector *points, int count, float shade);

/* Any convex shape but a plane, in its own frame. */
void addSolid(Model *model, const KlShape3D *shape);

/* A chessboard of count by count tiles, whose sides are u and v. It faces along their cross product. */
void addTiles(Model *model, Vector centre, Vector u, Vector v, int count);

/* Moves the triangles from index first on. */
void moveTriangles(Model *model, int first, Pose pose);

/* Leaves the model empty. */
void freeModel(Model *model);

#endif
