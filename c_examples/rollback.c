/* Two peers each steer a ball into a stack of crates. Each hears of the other's input some frames late, so it guesses,
   and rolls back when the guess was wrong. They end with the same bits as a game that had no delay. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "kolari.h"

enum { PLAYERS = 2, CRATES = 10, GROUND = PLAYERS + CRATES, BODY_COUNT };
/* A peer can go back by fewer frames than HISTORY. */
enum { FRAMES = 300, HISTORY = 8 };

/* All that a game needs to go back to the start of a frame. This one never changes its settings or joints. */
typedef struct {
    KlBody2D bodies[BODY_COUNT];
    unsigned char *snapshot;
    int size, capacity;
} Save;

typedef struct {
    KlScene2D *scene;
    KlBody2D bodies[BODY_COUNT];
    Save saves[HISTORY];
    /* What each player did in each frame, as far as this peer knows or guesses: -1, 0 or 1. */
    int inputs[FRAMES][PLAYERS];
    /* Its own player, how many frames late the other's input comes, and how often it has rolled back. */
    int player, delay, rollbacks;
} Peer;

/* Stops at an error. */
static int check(int status) {
    if (status < 0) {
        fprintf(stderr, "kolari: %s\n", klErrorText(status));
        exit(EXIT_FAILURE);
    }
    return status;
}

/* Stands for a gamepad: toward the middle, then idle, then away. */
static int readInput(int player, int frame) {
    static const int pattern[] = {1, 1, 0, -1, 1};
    return pattern[frame / (player == 0 ? 40 : 31) % 5] * (player == 0 ? 1 : -1);
}

static void makeBody(KlBody2D *body, int kind, float halfWidth, float density, float x, float y) {
    KlShape2D shape = {0};

    shape.kind = kind;
    shape.size[0] = halfWidth;
    shape.size[1] = 0.5f;
    check(klBodyInit2D(body, &shape, density));
    body->position[0] = x;
    body->position[1] = y;
}

static void startPeer(Peer *peer, int player, int delay) {
    KlSettings2D settings;
    int crate;

    peer->player = player;
    peer->delay = delay;
    check(klDefaultSettings2D(&settings, sizeof settings));
    check(klSceneCreate2D(&peer->scene, &settings));
    makeBody(&peer->bodies[0], KL_SPHERE, 0.5f, 4, -4, 0.5f);
    makeBody(&peer->bodies[1], KL_SPHERE, 0.5f, 4, 4, 0.5f);
    for (crate = 0; crate < CRATES; crate++) {
        makeBody(&peer->bodies[PLAYERS + crate], KL_BOX, 0.25f, 1, crate % 2 - 0.5f, crate / 2 + 0.5f);
    }
    makeBody(&peer->bodies[GROUND], KL_BOX, 100, 0, 0, -0.5f);
}

static void stopPeer(Peer *peer) {
    int place;

    for (place = 0; place < HISTORY; place++) free(peer->saves[place].snapshot);
    klSceneDestroy2D(peer->scene);
}

/* A snapshot's size changes with the contacts, so the buffer grows when one does not fit. */
static void saveFrame(Peer *peer, int frame) {
    Save *save = &peer->saves[frame % HISTORY];

    memcpy(save->bodies, peer->bodies, sizeof peer->bodies);
    for (;;) {
        save->size = check(klSceneSave2D(peer->scene, peer->bodies, BODY_COUNT, save->snapshot, save->capacity));
        if (save->size <= save->capacity) return;
        save->capacity = 2 * save->size;
        free(save->snapshot);
        save->snapshot = malloc((size_t)save->capacity);
        if (!save->snapshot) check(KL_ERROR_MEMORY);
    }
}

/* The bodies come first, and then the scene. */
static void loadFrame(Peer *peer, int frame) {
    const Save *save = &peer->saves[frame % HISTORY];

    memcpy(peer->bodies, save->bodies, sizeof peer->bodies);
    check(klSceneLoad2D(peer->scene, peer->bodies, BODY_COUNT, save->snapshot, save->size));
}

static void playFrame(Peer *peer, int frame) {
    int player;

    saveFrame(peer, frame);
    for (player = 0; player < PLAYERS; player++) peer->bodies[player].force[0] = 40.0f * peer->inputs[frame][player];
    check(klStep2D(peer->scene, peer->bodies, BODY_COUNT, 1.0f / 60));
}

/* Takes the other player's input of an earlier frame. If the guess was wrong, plays again from there up to now. */
static void receive(Peer *peer, int frame, int now) {
    int other = 1 - peer->player, input = readInput(other, frame);

    if (peer->inputs[frame][other] == input) return;
    peer->rollbacks++;
    loadFrame(peer, frame);
    for (; frame < now; frame++) {
        peer->inputs[frame][other] = input;
        playFrame(peer, frame);
    }
}

static void playGame(Peer *peer) {
    int other = 1 - peer->player, now, late;

    for (now = 0; now < FRAMES; now++) {
        /* The guess is that the other player goes on as before. */
        int guess = now == 0 ? 0 : peer->inputs[now - 1][other];

        peer->inputs[now][peer->player] = readInput(peer->player, now);
        peer->inputs[now][other] = peer->delay == 0 ? readInput(other, now) : guess;
        playFrame(peer, now);
        if (now >= peer->delay) receive(peer, now - peer->delay, now + 1);
    }
    for (late = FRAMES - peer->delay; late < FRAMES; late++) receive(peer, late, FRAMES);
}

/* A snapshot ends with a checksum, which covers the bodies' poses and velocities too. Peers can compare those. */
static void printHash(Peer *peer) {
    const Save *save = &peer->saves[FRAMES % HISTORY];
    int byte;

    saveFrame(peer, FRAMES);
    for (byte = save->size - 8; byte < save->size; byte++) printf("%02x", save->snapshot[byte]);
}

int main(void) {
    static const int delays[] = {3, 6, 0};
    static Peer peers[3];
    int index;

    for (index = 0; index < 3; index++) {
        Peer *peer = &peers[index];

        startPeer(peer, index % PLAYERS, delays[index]);
        playGame(peer);
        printf("With a delay of %d frames and %d rollbacks: ", peer->delay, peer->rollbacks);
        printHash(peer);
        printf("\n");
        stopPeer(peer);
    }
    return 0;
}
