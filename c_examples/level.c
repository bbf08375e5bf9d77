/*
 * A level and its props. The ground is a mesh, as an exporter leaves it: every triangle has vertices of its own. The
 * props are stools, each a compound of five boxes. A ray finds the ground under each, and the scene does the rest.
 */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include <kolari.h>

#include "common/draw3d.h"
#include "common/options.h"
#include "common/random.h"

#define CELLS 16 /* along each side of the ground */
#define CELL_WIDTH 0.75f
#define TRIANGLES (2 * CELLS * CELLS)
#define STOOL_PARTS 5
#define MOST_STOOLS 36
#define STEPS_A_SECOND 60
#define MOST_FRAMES (4 * SVG_FRAMES_A_SECOND)

typedef struct {
    float corners[TRIANGLES][3][3];
    KlShape3D stoolParts[STOOL_PARTS];
    KlGeometry3D *ground, *stool;
    KlBody3D bodies[1 + MOST_STOOLS]; /* the ground comes first */
    int bodyCount;
} Level;

static int check(int status) {
    if (status < 0) {
        fprintf(stderr, "level: %s\n", klErrorText(status));
        exit(EXIT_FAILURE);
    }
    return status;
}

/* A bumpy basin. */
static void groundPoint(float point[3], int column, int row) {
    const float x = CELL_WIDTH * (column - CELLS / 2), z = CELL_WIDTH * (row - CELLS / 2);
    point[0] = x;
    point[1] = (float)(0.035 * (x * x + z * z) + 0.2 * sin(1.3 * x) * cos(1.1 * z));
    point[2] = z;
}

static void buildGround(Level *level) {
    /* The column and row of each corner of a cell's two triangles, anticlockwise seen from above. */
    static const int steps[2][3][2] = {{{0, 0}, {0, 1}, {1, 0}}, {{1, 0}, {0, 1}, {1, 1}}};
    int indices[3 * TRIANGLES], triangle, corner;
    KlShape3D shape = {0};

    for (triangle = 0; triangle < TRIANGLES; triangle++) {
        for (corner = 0; corner < 3; corner++) {
            const int cell = triangle / 2, *step = steps[triangle % 2][corner];
            groundPoint(level->corners[triangle][corner], cell % CELLS + step[0], cell / CELLS + step[1]);
            indices[3 * triangle + corner] = 3 * triangle + corner;
        }
    }
    check(klMeshCreate3D(&level->ground, level->corners[0][0], 3 * TRIANGLES, indices, TRIANGLES));
    shape.kind = KL_MESH;
    shape.geometry = level->ground;
    check(klBodyInit3D(&level->bodies[level->bodyCount++], &shape, 0)); /* no density: immovable */
}

/* A seat, and a leg under each of its corners. */
static void buildStool(Level *level) {
    int i;

    for (i = 0; i < STOOL_PARTS; i++) {
        KlShape3D *part = &level->stoolParts[i];
        const int isSeat = i == 0;
        part->kind = KL_BOX;
        part->size[0] = part->size[2] = isSeat ? 0.45f : 0.07f;
        part->size[1] = isSeat ? 0.07f : 0.3f;
        if (isSeat) continue;
        part->offset[0] = i % 2 ? 0.36f : -0.36f;
        part->offset[1] = -0.37f;
        part->offset[2] = i > 2 ? 0.36f : -0.36f;
    }
    check(klCompoundCreate3D(&level->stool, level->stoolParts, STOOL_PARTS));
}

/* Returns whether there is ground at the x and z of point. */
static int findGround(const Level *level, const float point[3], KlHit3D *hit) {
    static const float down[3] = {0, -1, 0};
    const KlBody3D *ground = &level->bodies[0];
    float sky[3];

    memcpy(sky, point, sizeof sky);
    sky[1] = 100;
    return check(klRayCast3D(&ground->shape, ground->position, ground->orientation, sky, down, 200, hit));
}

static void dropStools(Level *level, const Options *options) {
    KlShape3D shape = {0};
    Random random;
    int i;

    shape.kind = KL_COMPOUND;
    shape.geometry = level->stool;
    random.state = options->seed;
    for (i = 0; i < options->bodies; i++) {
        KlBody3D *body = &level->bodies[level->bodyCount++];
        KlHit3D hit;

        check(klBodyInit3D(body, &shape, 600));
        body->restitution = options->restitution;
        body->position[0] = 2.0f * (i % 4) - 3;
        body->position[2] = 2.5f * (i / 4 % 3) - 2.5f;
        if (findGround(level, body->position, &hit)) body->position[1] = hit.point[1];
        body->position[1] += 2.5f * (i / 12) + randomBetween(&random, 1.5f, 2.2f);
        randomDirection(&random, body->orientation, 4);
    }
}

static void drawGround(const View3D *view, const Level *level) {
    int triangle;
    /* The eye is on the side of +z, so the rows already run from far to near. */
    for (triangle = 0; triangle < TRIANGLES; triangle++) {
        drawFace(view, level->corners[triangle][0], 3, triangle % 2 ? 0xb9c9a3 : 0xb1c29a);
    }
}

/* klBodyInit3D moved the compound within its body, by shape.offset, to bring its centre of mass to the position. */
static void partCentre(float centre[3], const KlBody3D *body, const KlShape3D *part) {
    float inBody[3];
    int axis;
    for (axis = 0; axis < 3; axis++) inBody[axis] = body->shape.offset[axis] + part->offset[axis];
    placePoint(centre, body->position, body->orientation, inBody);
}

static void drawStools(const View3D *view, const Level *level) {
    const KlBody3D *stools = level->bodies + 1;
    const int count = (level->bodyCount - 1) * STOOL_PARTS;
    float centres[MOST_STOOLS * STOOL_PARTS][3];
    Layer layers[MOST_STOOLS * STOOL_PARTS];
    int i;

    for (i = 0; i < count; i++) {
        partCentre(centres[i], &stools[i / STOOL_PARTS], &level->stoolParts[i % STOOL_PARTS]);
        layers[i].index = i;
        layers[i].distance = distanceFromEye(view, centres[i]);
    }
    sortFarToNear(layers, count);
    for (i = 0; i < count; i++) {
        const int index = layers[i].index, stool = index / STOOL_PARTS;
        const KlShape3D *part = &level->stoolParts[index % STOOL_PARTS];
        drawBox(view, centres[index], part->size, stools[stool].orientation, paletteColour(stool));
    }
}

/* Returns 0 when the picture cannot be written. */
static int simulate(Level *level, const Options *options) {
    static const float eye[3] = {3, 12, 15}, target[3] = {0, 0.8f, 0.6f};
    const int stepsAFrame = STEPS_A_SECOND / SVG_FRAMES_A_SECOND, frames = (options->steps - 1) / stepsAFrame + 1;
    KlSettings3D settings;
    KlScene3D *scene;
    View3D view;
    Svg svg;
    int step;

    if (!svgOpen(&svg, options->picture, 720, 440, frames < MOST_FRAMES ? frames : MOST_FRAMES)) return 0;
    view = view3D(&svg, eye, target, 5.6f);
    drawGround(&view, level);

    check(klDefaultSettings3D(&settings, sizeof settings));
    settings.gravity[1] = -options->gravity;
    check(klSceneCreate3D(&scene, &settings));
    for (step = 0; step < options->steps; step++) {
        if (step % stepsAFrame == 0 && svg.framesBegun < svg.frameCount) {
            svgNextFrame(&svg);
            drawStools(&view, level);
        }
        check(klStep3D(scene, level->bodies, level->bodyCount, 1.0f / STEPS_A_SECOND));
    }
    klSceneDestroy3D(scene);
    return svgClose(&svg);
}

static int stoolsAboveGround(const Level *level) {
    int count = 0, i;
    for (i = 1; i < level->bodyCount; i++) {
        const float *position = level->bodies[i].position;
        KlHit3D hit;
        count += findGround(level, position, &hit) && position[1] > hit.point[1];
    }
    return count;
}

int main(int argc, char **argv) {
    static Level level;
    Options options = {0};
    int written;

    options.bodies = 12;
    options.steps = 4 * STEPS_A_SECOND;
    options.seed = 1;
    options.gravity = 9.81f;
    options.restitution = 0.2f;
    parseOptions(&options, "level", MOST_STOOLS, argc, argv);

    buildGround(&level);
    buildStool(&level);
    dropStools(&level, &options);
    written = simulate(&level, &options);
    printf("stools above the ground: %d of %d\n", stoolsAboveGround(&level), options.bodies);
    fprintf(written ? stdout : stderr, written ? "picture: %s\n" : "level: cannot write %s\n", options.picture);

    klGeometryDestroy3D(level.stool);
    klGeometryDestroy3D(level.ground);
    return written ? EXIT_SUCCESS : EXIT_FAILURE;
}
