/* Fills the room, runs it while drawing its first seconds, and reports how well the physics held. */
#include <math.h>
#include <stdlib.h>
#include <time.h>

#include "../common/options.h"
#include "room.h"

#define MOST_BODIES 1000
#define CELL_WIDTH 1.7f /* each body starts in a cell of its own, which holds the largest at any angle */
#define PICTURE_SIZE 480
#define MOST_FRAMES (8 * SVG_FRAMES_A_SECOND)
#define STEPS_A_FRAME (STEPS_A_SECOND / SVG_FRAMES_A_SECOND)

typedef struct {
    double firstEnergy;
    double deepestInWall;
    clock_t timeStepping;
} Record;

static void setReach(Body *body) {
    double squaredDiagonal = 0;
    int axis;
    for (axis = 0; axis < DIM; axis++) squaredDiagonal += body->size[axis] * body->size[axis];
    body->reach = body->isBall ? body->size[0] : (float)sqrt(squaredDiagonal);
}

/* Walls are as thick as the room is wide, and overlap at its corners. */
static void buildWall(Body *wall, int index, float halfWidth) {
    const int across = index / 2;
    int axis;

    for (axis = 0; axis < DIM; axis++) wall->size[axis] = axis == across ? halfWidth : 2 * halfWidth;
    wall->rigid.position[across] = index % 2 ? 2 * halfWidth : -2 * halfWidth;
    setReach(wall);
    makeImmovable(wall);
}

static void buildBody(Body *body, int cell, int cellsAcross, Random *random) {
    int axis;

    body->isBall = cell % 2;
    for (axis = 0; axis < DIM; axis++) {
        body->size[axis] = body->isBall && axis > 0 ? body->size[0] : randomBetween(random, 0.26f, 0.47f);
        body->rigid.position[axis] = CELL_WIDTH * (cell % cellsAcross - 0.5f * (cellsAcross - 1));
        body->rigid.velocity[axis] = randomBetween(random, -2, 2);
        cell /= cellsAcross;
    }
    setReach(body);
    makeMovable(body, random);
}

static int buildRoom(Room *room, const Options *options) {
    Random random;
    int cellsAcross = 2, i;

    while (pow(cellsAcross, DIM) + 0.5 < options->bodies) cellsAcross++;
    room->halfWidth = 0.5f * CELL_WIDTH * cellsAcross;
    room->gravity = options->gravity;
    room->restitution = options->restitution;
    room->bodyCount = WALL_COUNT + options->bodies;
    room->bodies = calloc((size_t)room->bodyCount, sizeof *room->bodies);
    if (room->bodies == NULL) return 0;

    random.state = options->seed;
    for (i = 0; i < WALL_COUNT; i++) buildWall(&room->bodies[i], i, room->halfWidth);
    for (i = 0; i < options->bodies; i++) buildBody(&room->bodies[WALL_COUNT + i], i, cellsAcross, &random);
    return 1;
}

/* Kinetic, and potential above the floor. */
static double energy(const Room *room) {
    double total = 0;
    int i, axis;

    for (i = WALL_COUNT; i < room->bodyCount; i++) {
        const RigidBody *rigid = &room->bodies[i].rigid;
        double perKilogram = (double)room->gravity * (rigid->position[UP] + room->halfWidth);
        for (axis = 0; axis < DIM; axis++) perKilogram += 0.5 * rigid->velocity[axis] * rigid->velocity[axis];
        total += perKilogram / rigid->inverseMass + spinEnergy(rigid);
    }
    return total;
}

/* The furthest that any body reaches past the face of a wall, or 0. */
static double depthInWalls(const Room *room) {
    double deepest = 0;
    int i, axis;

    for (i = WALL_COUNT; i < room->bodyCount; i++) {
        const Body *body = &room->bodies[i];
        for (axis = 0; axis < DIM; axis++) {
            const double extent = body->isBall ? body->reach : boxExtent(body, axis);
            const double depth = fabs(body->rigid.position[axis]) + extent - room->halfWidth;
            if (depth > deepest) deepest = depth;
        }
    }
    return deepest;
}

/* How many bodies have their centre outside the room. */
static int escapes(const Room *room) {
    int count = 0, i, axis;

    for (i = WALL_COUNT; i < room->bodyCount; i++) {
        int inside = 1;
        for (axis = 0; axis < DIM; axis++) inside &= fabs(room->bodies[i].rigid.position[axis]) < room->halfWidth;
        count += !inside;
    }
    return count;
}

/* Returns 0 when there is no memory. */
static int simulate(Room *room, int steps, Svg *svg, Record *record) {
    int step;

    record->firstEnergy = energy(room);
    drawWalls(svg, room);
    for (step = 0; step < steps; step++) {
        clock_t start;
        double depth;

        if (step % STEPS_A_FRAME == 0 && svg->framesBegun < svg->frameCount) {
            svgNextFrame(svg);
            if (!drawBodies(svg, room)) return 0;
        }
        start = clock();
        if (!stepRoom(room)) return 0;
        record->timeStepping += clock() - start;

        depth = depthInWalls(room);
        if (depth > record->deepestInWall) record->deepestInWall = depth;
    }
    return 1;
}

static void report(const Room *room, const Options *options, const Record *record) {
    printf("%s: %d bodies, %d steps of 1/%d s\n", PROGRAM_NAME, options->bodies, options->steps, STEPS_A_SECOND);
    printf("  energy drift:       %+.1e of the energy at the start\n", energy(room) / record->firstEnergy - 1);
    printf("  escapes:            %d\n", escapes(room));
    printf("  deepest in a wall:  %.1f mm\n", 1e3 * record->deepestInWall);
    printf("  and at the end:     %.1f mm\n", 1e3 * depthInWalls(room));
    printf("  time a step:        %.1f microseconds\n", 1e6 * record->timeStepping / CLOCKS_PER_SEC / options->steps);
    printf("  picture:            %s\n", options->picture);
}

/* The drop-in routines have no error code to return, so they report bad input here. */
static void stopOnBadInput(const char *routine, int error, void *user) {
    (void)user;
    fprintf(stderr, "%s: %s\n", routine, klErrorText(error));
    exit(EXIT_FAILURE);
}

static int fail(const char *problem, const char *subject) {
    fprintf(stderr, "%s: %s %s\n", PROGRAM_NAME, problem, subject);
    return EXIT_FAILURE;
}

static int run(Room *room, const Options *options) {
    const int frames = (options->steps + STEPS_A_FRAME - 1) / STEPS_A_FRAME;
    Record record = {0};
    Svg svg;
    int simulated;

    if (!buildRoom(room, options)) return fail("no memory for", "the bodies");
    if (!svgOpen(&svg, options->picture, PICTURE_SIZE, PICTURE_SIZE, frames < MOST_FRAMES ? frames : MOST_FRAMES)) {
        return fail("cannot create", options->picture);
    }
    simulated = simulate(room, options->steps, &svg, &record);
    if (!svgClose(&svg)) return fail("cannot write", options->picture);
    if (!simulated) return fail("no memory for", "a step");
    report(room, options, &record);
    return EXIT_SUCCESS;
}

int main(int argc, char **argv) {
    Options options = {0};
    Room room = {0};
    int status;

    options.bodies = DIM == 2 ? 25 : 27;
    options.steps = 10000;
    options.seed = 1;
    options.restitution = 1;
    parseOptions(&options, PROGRAM_NAME, MOST_BODIES, argc, argv);

    klSetErrorCallback(stopOnBadInput, NULL);
    status = run(&room, &options);
    free(room.bodies);
    free(room.contacts);
    return status;
}
