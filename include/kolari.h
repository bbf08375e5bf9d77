/*
 * kolari: collision detection and impulse response for games that keep their own bodies. MIT licence.
 * Generated from src/ffi. Do not edit.
 *
 * Errors   A function that can fail returns an int. Zero or more is the answer; below zero is a KL_ERROR_ code, and
 *          your data is as it was. A pointer must be null or valid. A number must be finite, and no greater in
 *          magnitude than 1e18.
 * Units    Any consistent ones. Angles are radians, anticlockwise in 2D.
 * Turning  Quaternions are w, x, y, z. One of any non-zero length means its rotation.
 * Contacts A normal points from the second shape to the first. Depth is positive in overlap.
 * Threads  Any thread may call any function, but only one thread at a time may use a given scene.
 */
#ifndef KOLARI_H
#define KOLARI_H

#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

/* ---- Version and errors (kolari_legacy.h has this section too) ---- */

#ifndef KOLARI_STATUS_H
#define KOLARI_STATUS_H

/**
 * The version of this header: major * 10000 + minor * 100 + patch.
 */
#define KOLARI_VERSION 100

/**
 * A pointer that is needed is null.
 */
#define KL_ERROR_NULL -1

/**
 * A number is NaN, infinite, or greater in magnitude than 1e18.
 */
#define KL_ERROR_NOT_FINITE -2

/**
 * A number is outside its range: a negative size, count or mass, a zero quaternion, a time step of zero.
 */
#define KL_ERROR_RANGE -3

/**
 * A shape's kind is unknown, absent from this dimension, or not that of its geometry.
 */
#define KL_ERROR_KIND -4

/**
 * A reserved word or an unknown flag is set.
 */
#define KL_ERROR_RESERVED -5

/**
 * An index names nothing.
 */
#define KL_ERROR_INDEX -6

/**
 * The geometry has no volume, or no area in 2D.
 */
#define KL_ERROR_DEGENERATE -7

/**
 * The question has no answer for these kinds of shape, such as two planes.
 */
#define KL_ERROR_UNSUPPORTED -8

/**
 * A body that has mass has a mesh for its shape. Give it a compound.
 */
#define KL_ERROR_MOVING_MESH -9

/**
 * A body layout or a structSize cannot be right.
 */
#define KL_ERROR_LAYOUT -10

/**
 * Two bodies have the same id.
 */
#define KL_ERROR_DUPLICATE_ID -11

/**
 * There are more points, triangles, bodies or contacts than the stated limit.
 */
#define KL_ERROR_LIMIT -12

/**
 * The allocator gave no memory.
 */
#define KL_ERROR_MEMORY -13

/**
 * The allocator cannot change while a scene or geometry exists.
 */
#define KL_ERROR_IN_USE -14

/**
 * The library caught a fault of its own. The scene has forgotten its caches, and can be used again.
 */
#define KL_ERROR_INTERNAL -15

/**
 * Hears of bad input to a routine of kolari_legacy.h, on the thread that called it. routine is its name.
 */
typedef void (*KlErrorCallback)(const char *routine, int error, void *user);

/**
 * The version of the library that is linked, in the form of KOLARI_VERSION. Any at least as new as the header will do.
 */
int klVersion(void);

/**
 * An error code in English. The text is never null, and lasts as long as the library is loaded.
 */
const char *klErrorText(int error);

/**
 * Sets the one function that hears of bad input to the routines of kolari_legacy.h, which have no error code to
 * return. Null, the default, hears nothing. Any thread may call this at any time.
 */
void klSetErrorCallback(KlErrorCallback callback, void *user);

#endif

/* ---- Memory ---- */

/**
 * Returns size bytes, or null when there are none. Any alignment will do, so it can simply call malloc.
 */
typedef void *(*KlAllocate)(size_t size, void *user);

/**
 * Takes back a block that KlAllocate gave, with the size that was asked for.
 */
typedef void (*KlFree)(void *block, size_t size, void *user);

/**
 * Takes all of the library's memory from these two functions; two nulls mean malloc and free, the default. They are
 * called by whichever thread is creating, using or destroying a scene or geometry.
 *
 * Returns 0, KL_ERROR_NULL when only one is null, or KL_ERROR_IN_USE while a scene or geometry exists.
 */
int klSetAllocator(KlAllocate allocate, KlFree release, void *user);

/* ---- Contacts and distances ---- */



#ifdef __cplusplus
}
#endif

#endif
