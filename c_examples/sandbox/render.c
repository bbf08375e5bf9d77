#include "render.h"

#include <string.h>

#define PIXELS (PICTURE_WIDTH * PICTURE_HEIGHT)
#define SHADOW_SIZE 1280
#define SHADOW_WIDTH 40.0f /* in metres, around the origin */
#define HAZE_START 18.0f   /* things fade into the background between these distances from the origin */
#define HAZE_END 30.0f
#define BACKGROUND 0x161c28

/* x and y are in pixels. The greater z is the nearer. */
typedef struct {
    Vector at;
    float sunlight, skylight;
} Corner;

/* What a pixel shows, before it is lit. */
typedef struct {
    uint32_t colour;
    float sunlight, skylight;
} Surface;

/* A nearness of 0 is nothing at all. The shadow map has no surfaces. */
typedef struct {
    int width, height;
    float *nearness;
    Surface *surfaces;
} Target;

static float nearness[PIXELS], nearnessToSun[SHADOW_SIZE * SHADOW_SIZE];
static Surface surfaces[PIXELS];
static uint32_t pixels[PIXELS];
static const Target picture = {PICTURE_WIDTH, PICTURE_HEIGHT, nearness, surfaces};
static const Target shadowMap = {SHADOW_SIZE, SHADOW_SIZE, nearnessToSun, NULL};
static View eye, sun;

/* ---- Filling triangles ---- */

static inline float mix(float from, float to, float share) { return from + (to - from) * share; }

static inline Corner between(Corner a, Corner b, float share) {
    return (Corner){plus(a.at, times(minus(b.at, a.at), share)), mix(a.sunlight, b.sunlight, share),
                    mix(a.skylight, b.skylight, share)};
}

static inline Corner atRow(Corner top, Corner bottom, int row) {
    return between(top, bottom, (row - top.at.y) / (bottom.at.y - top.at.y));
}

static inline int firstPixelFrom(float place, int limit) { return (int)ceilf(clamp(place, 0, (float)limit)); }

static void fillRow(const Target *target, int row, Corner left, Corner right, uint32_t colour) {
    const int end = firstPixelFrom(right.at.x, target->width);
    const float sharePerPixel = 1 / (right.at.x - left.at.x);

    for (int x = firstPixelFrom(left.at.x, target->width); x < end; x++) {
        const Corner here = between(left, right, (x - left.at.x) * sharePerPixel);
        const int index = row * target->width + x;
        if (here.at.z <= target->nearness[index]) continue;
        target->nearness[index] = here.at.z;
        if (target->surfaces) target->surfaces[index] = (Surface){colour, here.sunlight, here.skylight};
    }
}

static void putHigherFirst(Corner *a, Corner *b) {
    const Corner first = *a;
    if (first.at.y > b->at.y) *a = *b, *b = first;
}

static void fillTriangle(const Target *target, Corner a, Corner b, Corner c, uint32_t colour) {
    putHigherFirst(&a, &b);
    putHigherFirst(&b, &c);
    putHigherFirst(&a, &b);
    const int end = firstPixelFrom(c.at.y, target->height);
    for (int row = firstPixelFrom(a.at.y, target->height); row < end; row++) {
        const Corner one = atRow(a, c, row), other = row < b.at.y ? atRow(a, b, row) : atRow(b, c, row);
        if (one.at.x < other.at.x) fillRow(target, row, one, other, colour);
        if (other.at.x < one.at.x) fillRow(target, row, other, one, colour);
    }
}

/* Cuts off the part that is too near, which leaves up to four corners. */
static void fillSeenTriangle(const Corner seen[3], uint32_t colour) {
    Corner kept[4];
    int count = 0;

    for (int i = 0; i < 3; i++) {
        const Corner from = seen[i], to = seen[(i + 1) % 3];
        if (from.at.z >= NEAREST) kept[count++] = from;
        if ((from.at.z >= NEAREST) != (to.at.z >= NEAREST)) {
            kept[count++] = between(from, to, (NEAREST - from.at.z) / (to.at.z - from.at.z));
        }
    }
    for (int i = 0; i < count; i++) kept[i].at = project(kept[i].at);
    for (int i = 2; i < count; i++) fillTriangle(&picture, kept[0], kept[i - 1], kept[i], colour);
}

/* ---- Light ---- */

static inline Vector inShadowMap(Vector point) {
    const Vector seen = seenFrom(&sun, point);
    const float scale = SHADOW_SIZE / SHADOW_WIDTH;
    return vector(SHADOW_SIZE / 2 + seen.x * scale, SHADOW_SIZE / 2 + seen.y * scale, 4 * SHADOW_WIDTH - seen.z);
}

/* From 0 in shadow to 1. Blending four samples softens the edge. */
static inline float sunshineAt(Vector point) {
    const Vector at = inShadowMap(point);
    if (at.x < 0 || at.y < 0 || at.x >= SHADOW_SIZE - 1 || at.y >= SHADOW_SIZE - 1) return 1;
    const int x = (int)at.x, y = (int)at.y;
    const float *row = &nearnessToSun[y * SHADOW_SIZE + x], *next = row + SHADOW_SIZE;
    return mix(mix(row[0] <= at.z, row[1] <= at.z, at.x - x), mix(next[0] <= at.z, next[1] <= at.z, at.x - x), at.y - y);
}

/* Scales a colour by a share from 0 to 1: red and blue in one product, and green in another. */
static inline uint32_t scaled(uint32_t colour, float share) {
    const uint32_t factor = (uint32_t)(int)(256 * share);
    return ((colour & 0xff00ff) * factor >> 8 & 0xff00ff) | ((colour & 0xff00) * factor >> 8 & 0xff00);
}

static inline uint32_t litColour(Surface surface, Vector point) {
    const float light = clamp(surface.skylight + surface.sunlight * sunshineAt(point), 0, 1);
    const float haze = clamp((length(point) - HAZE_START) * (1 / (HAZE_END - HAZE_START)), 0, 1);
    return scaled(surface.colour, light * (1 - haze)) + scaled(BACKGROUND, haze);
}

static Corner litCorner(Vector point, Vector normal) {
    const float sunlight = 0.55f * clamp(-dot(normal, sun.forward), 0, 1);
    return (Corner){seenFrom(&eye, point), sunlight, 0.43f + 0.1f * normal.y - 0.12f * dot(normal, eye.forward)};
}

/* ---- A picture ---- */

void beginPicture(View view) {
    eye = view;
    sun = viewOf((Camera){.distance = SHADOW_WIDTH, .yaw = -0.55f, .pitch = 0.8f});
    memset(nearness, 0, sizeof nearness);
    memset(nearnessToSun, 0, sizeof nearnessToSun);
}

void drawModel(const Model *model, Pose pose, Colour colour, int castsShadow) {
    for (int i = 0; i < model->count; i++) {
        const Triangle *triangle = &model->triangles[i];
        Vector points[3];
        Corner corners[3];

        for (int k = 0; k < 3; k++) points[k] = place(pose, triangle->corners[k]);
        const Vector facing = cross(minus(points[1], points[0]), minus(points[2], points[0]));
        if (dot(facing, minus(eye.eye, points[0])) > 0) {
            for (int k = 0; k < 3; k++) corners[k] = litCorner(points[k], turn(pose, triangle->normals[k]));
            fillSeenTriangle(corners, scaled((uint32_t)colour, triangle->shade));
        }
        /* Only the sides away from the sun cast shadows, so that a lit side never shades itself. */
        if (castsShadow && dot(facing, sun.forward) > 0) {
            for (int k = 0; k < 3; k++) corners[k] = (Corner){.at = inShadowMap(points[k])};
            fillTriangle(&shadowMap, corners[0], corners[1], corners[2], 0);
        }
    }
}

static inline uint32_t average(uint32_t a, uint32_t b) { return (a & b) + ((a ^ b) >> 1 & 0x7f7f7f); }

/* Averages each square of four pixels, which takes the steps out of edges. */
static void smooth(void) {
    for (int y = 0; y + 1 < PICTURE_HEIGHT; y++) {
        uint32_t *row = &pixels[y * PICTURE_WIDTH], *next = row + PICTURE_WIDTH;
        for (int x = 0; x + 1 < PICTURE_WIDTH; x++) {
            row[x] = average(average(row[x], row[x + 1]), average(next[x], next[x + 1]));
        }
    }
}

const uint32_t *finishPicture(void) {
    for (int y = 0, index = 0; y < PICTURE_HEIGHT; y++) {
        for (int x = 0; x < PICTURE_WIDTH; x++, index++) {
            pixels[index] = BACKGROUND;
            if (nearness[index] == 0) continue;
            pixels[index] = litColour(surfaces[index], along(rayThrough(&eye, x, y), 1 / nearness[index]));
        }
    }
    smooth();
    return pixels;
}
