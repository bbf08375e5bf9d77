/*
 * Balls and boxes fall into a room and pile up. All of the physics is one call of klStep.
 * Compile with -DKOLARI_DIM=2 or 3.
 */
#include <math.h>
#include <stdlib.h>
#include <time.h>

#include "common/draw2d.h"
#include "common/draw3d.h"
#include "common/options.h"
#include "common/random.h"
#include "kolari.h"

#define DIM KOLARI_DIM
#if DIM == 2
#define KL(name) name##2D
#define PROGRAM_NAME "pile2d"
#define CELLS_ACROSS 12
#else
#define KL(name) name##3D
#define PROGRAM_NAME "pile3d"
#define CELLS_ACROSS 4
#endif

#define UP 1
#define WALL_COUNT (2 * DIM - 1) /* the room has no ceiling */
#define MOST_BODIES 2000
#define CELL_WIDTH 1.7f /* each body starts in a cell of its own, which holds the largest at any angle */
#define HALF_WIDTH (0.5f * CELL_WIDTH * CELLS_ACROSS)
#define WALL_HALF_HEIGHT 500.0f
#define STEPS_A_SECOND 60
#define STEPS_A_FRAME (STEPS_A_SECOND / SVG_FRAMES_A_SECOND)
#define MOST_FRAMES (6 * SVG_FRAMES_A_SECOND)
#define PICTURE_SIZE 480

typedef KL(KlBody) Body;
typedef KL(KlScene) Scene;

/* The bodies are ours. The walls come first. */
static Body bodies[WALL_COUNT + MOST_BODIES];
static int bodyCount;

/* Passes on an answer, and ends the program on an error. */
static int check(int result) {
    if (result < 0) {
        fprintf(stderr, "%s: %s\n", PROGRAM_NAME, klErrorText(result));
        exit(EXIT_FAILURE);
    }
    return result;
}

/* ---- Filling the room ---- */

static Body *addBody(const KL(KlShape) *shape, float density) {
    Body *body = &bodies[bodyCount++];
    check(KL(klBodyInit)(body, shape, density));
    return body;
}

/* A density of 0 makes it immovable. side is -1 or 1. The floor's top is at height 0. */
static void addWall(int across, float side) {
    KL(KlShape) shape = {0};
    int axis;

    shape.kind = KL_BOX;
    for (axis = 0; axis < DIM; axis++) shape.size[axis] = axis == UP ? WALL_HALF_HEIGHT : 2 * HALF_WIDTH;
    shape.size[across] = HALF_WIDTH;
    addBody(&shape, 0)->position[across] = side * (across == UP ? HALF_WIDTH : 2 * HALF_WIDTH);
}

static void addFallingBody(int cell, float restitution, Random *random) {
    KL(KlShape) shape = {0};
    Body *body;
    int axis;

    shape.kind = randomBetween(random, 0, 1) < 0.35f ? KL_SPHERE : KL_BOX;
    for (axis = 0; axis < DIM; axis++) shape.size[axis] = randomBetween(random, 0.3f, 0.48f);
    body = addBody(&shape, 500);
    body->restitution = restitution;
    for (axis = 0; axis < DIM; axis++) {
        if (axis == UP) continue;
        body->position[axis] = CELL_WIDTH * (cell % CELLS_ACROSS + 0.5f) - HALF_WIDTH;
        body->velocity[axis] = randomBetween(random, -1, 1);
        cell /= CELLS_ACROSS;
    }
    body->position[UP] = CELL_WIDTH * (cell + 2);
#if DIM == 2
    body->orientation = randomBetween(random, -3, 3);
#else
    randomDirection(random, body->orientation, 4);
#endif
}

static void fillRoom(const Options *options) {
    Random random;
    int axis, cell;

    for (axis = 0; axis < DIM; axis++) {
        addWall(axis, -1);
        if (axis != UP) addWall(axis, 1);
    }
    random.state = options->seed;
    for (cell = 0; cell < options->bodies; cell++) addFallingBody(cell, options->restitution, &random);
}

/* ---- Drawing. Bodies that sleep are dimmed ---- */

static const float middle[3] = {0, HALF_WIDTH, 0};
static const float inside[3] = {HALF_WIDTH, HALF_WIDTH, HALF_WIDTH};

static Colour colourOf(const Scene *scene, int index) {
    return dimmed(paletteColour(index), check(KL(klIsAsleep)(scene, index)) ? 0.7 : 1);
}

#if DIM == 2
typedef View2D View;

static View drawWalls(Svg *svg) {
    const View view = view2D(svg, middle, 1.06f * HALF_WIDTH);
    drawRect(&view, middle, inside, 0, 0x2f3b50);
    return view;
}

static void drawBodies(const View *view, const Scene *scene) {
    int i;

    for (i = WALL_COUNT; i < bodyCount; i++) {
        const Body *body = &bodies[i];
        if (body->position[UP] > 2.2f * HALF_WIDTH) continue;
        if (body->shape.kind == KL_SPHERE) {
            drawCircle(view, body->position, body->shape.size[0], body->orientation, colourOf(scene, i));
        } else {
            drawRect(view, body->position, body->shape.size, body->orientation, colourOf(scene, i));
        }
    }
}
#else
typedef View3D View;

static View drawWalls(Svg *svg) {
    static const float eye[3] = {2.6f * HALF_WIDTH, 3.2f * HALF_WIDTH, 5.4f * HALF_WIDTH};
    static const float target[3] = {0, 0.86f * HALF_WIDTH, 0};
    const View view = view3D(svg, eye, target, 1.6f * HALF_WIDTH);
    drawRoom(&view, middle, inside, 0x42526e);
    return view;
}

static void drawBodies(const View *view, const Scene *scene) {
    static Layer layers[MOST_BODIES];
    int count = 0, i;

    for (i = WALL_COUNT; i < bodyCount; i++) {
        if (bodies[i].position[UP] > 3 * HALF_WIDTH) continue;
        layers[count].index = i;
        layers[count++].distance = distanceFromEye(view, bodies[i].position);
    }
    sortFarToNear(layers, count);
    for (i = 0; i < count; i++) {
        const Body *body = &bodies[layers[i].index];
        const Colour colour = colourOf(scene, layers[i].index);
        if (body->shape.kind == KL_SPHERE) {
            drawSphere(view, body->position, body->shape.size[0], colour);
        } else {
            drawBox(view, body->position, body->shape.size, body->orientation, colour);
        }
    }
}
#endif

/* ---- Running ---- */

/* Returns the time that the steps took, in seconds. */
static double simulate(Scene *scene, int steps, Svg *svg) {
    const View view = drawWalls(svg);
    clock_t stepping = 0;
    int step;

    for (step = 0; step < steps; step++) {
        const clock_t start = clock();
        const int skipped = check(KL(klStep)(scene, bodies, bodyCount, 1.0f / STEPS_A_SECOND));
        stepping += clock() - start;

        if (skipped > 0) {
            KlBadBody first;
            check(KL(klBadBodies)(scene, &first, 1));
            fprintf(stderr, "body %d: %s\n", first.index, klErrorText(first.error));
        }
        if (step % STEPS_A_FRAME == 0 && svg->framesBegun < svg->frameCount) {
            svgNextFrame(svg);
            drawBodies(&view, scene);
        }
    }
    return (double)stepping / CLOCKS_PER_SEC;
}

static int isInRoom(const Body *body) {
    int isInside = 1, axis;
    for (axis = 0; axis < DIM; axis++) {
        isInside &= axis == UP ? body->position[axis] > 0 : fabs(body->position[axis]) < HALF_WIDTH;
    }
    return isInside;
}

/* Asks how many contacts there are, then fetches them. */
static double deepestOverlap(const Scene *scene) {
    const int count = check(KL(klSceneContacts)(scene, NULL, 0));
    KL(KlContact) *contacts = malloc(((size_t)count + 1) * sizeof *contacts);
    double deepest = 0;
    int i, point;

    if (contacts == NULL) check(KL_ERROR_MEMORY);
    check(KL(klSceneContacts)(scene, contacts, count));
    for (i = 0; i < count; i++) {
        for (point = 0; point < contacts[i].manifold.count; point++) {
            const double depth = contacts[i].manifold.points[point].depth;
            if (depth > deepest) deepest = depth;
        }
    }
    free(contacts);
    return deepest;
}

static void report(const Scene *scene, const Options *options, double seconds) {
    int asleep = 0, escapes = 0, i;

    for (i = WALL_COUNT; i < bodyCount; i++) {
        asleep += check(KL(klIsAsleep)(scene, i));
        escapes += !isInRoom(&bodies[i]);
    }
    printf("%s: %d bodies, %d steps of 1/%d s\n", PROGRAM_NAME, options->bodies, options->steps, STEPS_A_SECOND);
    printf("  asleep:             %d\n", asleep);
    printf("  escapes:            %d\n", escapes);
    printf("  deepest overlap:    %.1f mm\n", 1e3 * deepestOverlap(scene));
    printf("  time a step:        %.1f microseconds\n", 1e6 * seconds / options->steps);
    printf("  picture:            %s\n", options->picture);
}

static int run(Scene *scene, const Options *options) {
    const int frames = (options->steps + STEPS_A_FRAME - 1) / STEPS_A_FRAME;
    double seconds;
    Svg svg;

    if (!svgOpen(&svg, options->picture, PICTURE_SIZE, PICTURE_SIZE, frames < MOST_FRAMES ? frames : MOST_FRAMES)) {
        fprintf(stderr, "%s: cannot create %s\n", PROGRAM_NAME, options->picture);
        return EXIT_FAILURE;
    }
    seconds = simulate(scene, options->steps, &svg);
    if (!svgClose(&svg)) {
        fprintf(stderr, "%s: cannot write %s\n", PROGRAM_NAME, options->picture);
        return EXIT_FAILURE;
    }
    report(scene, options, seconds);
    return EXIT_SUCCESS;
}

int main(int argc, char **argv) {
    Options options = {0};
    KL(KlSettings) settings;
    Scene *scene;
    int status;

    options.bodies = DIM == 2 ? 200 : 160;
    options.steps = 20 * STEPS_A_SECOND;
    options.seed = 1;
    options.gravity = 9.81f;
    options.restitution = 0.2f;
    parseOptions(&options, PROGRAM_NAME, MOST_BODIES, argc, argv);
    fillRoom(&options);

    check(KL(klDefaultSettings)(&settings, sizeof settings));
    settings.gravity[UP] = -options.gravity;
    check(KL(klSceneCreate)(&scene, &settings));
    status = run(scene, &options);
    KL(klSceneDestroy)(scene);
    return status;
}
