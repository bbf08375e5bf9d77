/* A character that walks, jumps, pushes crates and takes pickups. Compiled once for each dimension. */
#include "player.h"

#define DT (1.0f / STEPS_A_SECOND)
#define RADIUS 0.35f
#define HALF_HEIGHT 0.85f /* from its position to its feet */
#define EYE_HEIGHT 0.7f   /* over its position */
#define WALK_SPEED 4.0f
#define JUMP_SPEED 5.5f
#define TURN_SPEED 2.0f
#define GROUND_ACCELERATION 40.0f
#define AIR_ACCELERATION 15.0f
#define PUSH_FORCE 2000.0f
#define CAMERA_LAG 0.08f /* the share of the way that a camera catches up in a step */
#define EYE_LAG 0.3f

void KL(addPlayer)(Stage *stage, Vector feet) {
    const Shape capsule = {.kind = KL_CAPSULE, .size = {RADIUS, HALF_HEIGHT - RADIUS}};
    const Vector position = plus(feet, vector(0, HALF_HEIGHT, 0));

    check(KL(klCharacterInit)(&stage->player, sizeof stage->player, &capsule, 1));
    store(stage->player.position, position);
    /* A character is no body. This one stands in for it, so that crates bump into it and sensors see it. */
    stage->playerBody = KL(addBody)(stage, &capsule, 1, IMMOVABLE, position);
    stage->playerBody->flags = KL_ENGINE_MOVES | KL_SENSED;
    stage->player.ignore.body = stage->playerBody;
}

/* Walking, jumping and gravity are the game's: kolari only takes out of the velocity what runs into something. */
static void steer(KL(KlCharacter) *player, Vector wish, int jumps, float gravity) {
    const Vector velocity = load(player->velocity);
    const float most = (player->grounded ? GROUND_ACCELERATION : AIR_ACCELERATION) * DT;
    Vector change = minus(wish, vector(velocity.x, 0, velocity.z));

    if (length(change) > most) change = times(unit(change), most);
    change.y = player->grounded && jumps ? JUMP_SPEED : gravity * DT;
    store(player->velocity, plus(velocity, change));
}

/* A level push through the crate's middle slides it, where one at the hit would tip it over. */
static void pushCrate(Body *crate, Vector normal, Vector wish) {
    const Vector away = vector(-normal.x, 0, -normal.z);
    const float lacking = dot(minus(times(wish, 0.5f), load(crate->velocity)), away);
    float impulse[DIM];

    if (crate->inverseMass == 0 || lacking <= 0 || dot(wish, away) <= 0) return;
    store(impulse, times(away, fminf(lacking / crate->inverseMass, PUSH_FORCE * DT)));
    check(KL(klApplyImpulse)(crate, impulse, crate->position));
}

/* A pickup is a sensor. One that has been taken has no look. */
static void takePickups(Stage *stage) {
    KlEvent events[MOST_BODIES];
    const int count = check(KL(klSceneEvents)(stage->scene, events, MOST_BODIES));
    const int self = (int)(stage->playerBody - stage->bodies);

    for (int i = 0; i < count && i < MOST_BODIES; i++) {
        const int *pair = events[i].bodies, other = pair[0] == self ? pair[1] : pair[0];
        if (!events[i].began || (pair[0] != self && pair[1] != self)) continue;
        if (stage->bodies[other].flags & KL_SENSOR) freeModel(&stage->models[other]);
    }
}

/* A step lifts the character at once, so the camera's height lags a little. */
static void follow(Camera *camera, Vector position) {
    const Vector goal = plus(position, vector(0, EYE_HEIGHT, 0)), lag = minus(camera->target, goal);
    camera->target = plus(goal, DIM == 2 ? times(lag, 1 - CAMERA_LAG) : vector(0, lag.y * (1 - EYE_LAG), 0));
}

void KL(movePlayer)(Stage *stage, Pad pad, Camera *camera) {
    KL(KlCharacter) *player = &stage->player;
    KL(KlHit) hits[KL_MAX_CHARACTER_HITS];
    if (stage->playerBody == NULL) return;

    if (DIM == 3) camera->yaw -= pad.right * TURN_SPEED * DT;
    const Vector forward = vector(-sinf(camera->yaw), 0, -cosf(camera->yaw));
    const Vector wish = times(DIM == 2 ? vector(pad.right, 0, 0) : times(forward, pad.up), WALK_SPEED);
    steer(player, wish, pad.jumps || (DIM == 2 && pad.up > 0), stage->settings.gravity[1]);
    player->ignore.category = pad.drops || (DIM == 2 && pad.up < 0) ? LEDGE_CATEGORY : 0;

    const int count =
        check(KL(klMoveCharacter)(stage->scene, stage->bodies, stage->count, player, DT, hits, KL_MAX_CHARACTER_HITS));
    for (int i = 0; i < count; i++) {
        if (hits[i].body != player->groundBody) pushCrate(&stage->bodies[hits[i].body], load(hits[i].normal), wish);
    }
    store(stage->playerBody->position, load(player->position));
    takePickups(stage);
    follow(camera, load(player->position));
}
