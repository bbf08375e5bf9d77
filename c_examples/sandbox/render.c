#include "render.h"

#include <string.h>

#define PIXELS (PICTURE_WIDTH * PICTURE_HEIGHT)
#define SHADOW_SIZE 1280
#define SHADOW_WIDTH 40.0f /* in metres, around the origin */
#define HAZE_START 18.0f   /* things fade into the background between these distances from the origin */
#define HAZE_END 30.0f
#define HORIZON 1e-6f      /* a nearness that puts an empty pixel deep in the haze */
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

/* Rounds up, to between 0 and limit. */
static inline int firstPixelFrom(float place, int limit) {
    const float within = clamp(place, 0, (float)limit);
    return (int)within + ((int)within < within);
}

static inline void fillRow(const Target *target, int row, Corner left, Corner right, uint32_t colour) {
    const int start = firstPixelFrom(left.at.x, target->width), end = firstPixelFrom(right.at.x, target->width);
    const float sharePerPixel = 1 / (right.at.x - left.at.x);
    float *nearest = &target->nearness[row * target->width];
    Surface *shown = target->surfaces ? &target->surfaces[row * target->width] : NULL;

    for (int x = start; x < end; x++) {
        const Corner here = between(left, right, (x - left.at.x) * sharePerPixel);
        if (here.at.z <= nearest[x]) continue;
        nearest[x] = here.at.z;
        if (shown) shown[x] = (Surface){colour, here.sunlight, here.skylight};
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

/* Of a place in the shadow map: from 0 in shadow to 1. Blending four samples softens the edge. */
static inline float sunshineAt(float across, float down, float height) {
    const int x = (int)across, y = (int)down;
    if ((unsigned)x >= SHADOW_SIZE - 1 || (unsigned)y >= SHADOW_SIZE - 1) return 1;

    const float *row = &nearnessToSun[y * SHADOW_SIZE + x], *next = row + SHADOW_SIZE;
    const int a = row[0] <= height, b = row[1] <= height, c = next[0] <= height, d = next[1] <= height;
    if (a & b & c & d) return 1;
    return mix(mix(a, b, across - x), mix(c, d, across - x), down - y);
}

/* Scales a colour by a share from 0 to 1: red and blue in one product, and green in another. */
static inline uint32_t scaled(uint32_t colour, float share) {
    const uint32_t factor = (uint32_t)(int)(256 * share);
    return ((colour & 0xff00ff) * factor >> 8 & 0xff00ff) | ((colour & 0xff00) * factor >> 8 & 0xff00);
}

/* In three loops, because the compiler can give the first and the last to SIMD. */
static void lightRow(int y) {
    static float across[PICTURE_WIDTH], down[PICTURE_WIDTH], height[PICTURE_WIDTH];
    static float haze[PICTURE_WIDTH], light[PICTURE_WIDTH];
    const int first = y * PICTURE_WIDTH;
    const Surface *row = &surfaces[first];

    for (int x = 0; x < PICTURE_WIDTH; x++) {
        const Vector point = along(rayThrough(&eye, x, y), 1 / (nearness[first + x] + HORIZON));
        const Vector at = inShadowMap(point);
        across[x] = at.x, down[x] = at.y, height[x] = at.z;
        haze[x] = clamp((length(point) - HAZE_START) * (1 / (HAZE_END - HAZE_START)), 0, 1);
    }
    for (int x = 0; x < PICTURE_WIDTH; x++) {
        light[x] = row[x].skylight + row[x].sunlight * sunshineAt(across[x], down[x], height[x]);
        pixels[first + x] = row[x].colour;
    }
    for (int x = 0; x < PICTURE_WIDTH; x++) {
        const float share = clamp(light[x], 0, 1) * (1 - haze[x]);
        pixels[first + x] = scaled(pixels[first + x], share) + scaled(BACKGROUND, haze[x]);
    }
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
    for (int y = 0; y < PICTURE_HEIGHT; y++) lightRow(y);
    smooth();
    return pixels;
}
