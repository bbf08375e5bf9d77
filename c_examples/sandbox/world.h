/* What the window asks of the physics. world.c answers it once for 2D and once for 3D. */
#ifndef WORLD_H
#define WORLD_H

#include "camera.h"

#define STEPS_A_SECOND 60
#define SCENES_A_WORLD 8

typedef struct {
    int bodies, asleep;
    int hasPlayer, pickups;
} Census;

/* The keys that are held. The arrows are each from -1 to 1. */
typedef struct {
    float up, right;
    int jumps, drops;
} Pad;

typedef void ContactVisitor(Vector point, Vector normal, void *user);

typedef struct {
    /* Builds a scene, from 0 to SCENES_A_WORLD - 1, and returns the camera that suits it. */
    Camera (*load)(int scene);
    void (*unload)(void);
    void (*step)(void);
    /* Works the controls of the car, if there is one. Each is from -1 to 1: forward, and to the left. */
    void (*drive)(float throttle, float steering);
    /* Moves the player, if there is one, and the camera with it. Call it after each step. */
    void (*play)(Pad pad, Camera *camera);

    /* Takes hold of the body on a ray, if there is one; leads it toward another ray; lets it fly on. */
    int (*grab)(Ray ray);
    void (*drag)(Ray ray);
    void (*release)(void);
    /* Returns 0 when no body is held. Otherwise gives the held point, and where it is being led. */
    int (*tether)(Vector *held, Vector *goal);

    void (*draw)(void);
    void (*visitContacts)(ContactVisitor *visit, void *user);
    Census (*census)(void);
} World;

extern const World world2D, world3D;

#endif
