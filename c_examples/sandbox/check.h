#ifndef CHECK_H
#define CHECK_H

#include <stdio.h>
#include <stdlib.h>

#include "kolari.h"

/* Passes on an answer of kolari's, and ends the program on an error. */
static inline int check(int result) {
    if (result < 0) {
        fprintf(stderr, "sandbox: %s\n", klErrorText(result));
        exit(EXIT_FAILURE);
    }
    return result;
}

/* Makes room for count items, keeping those of block, which may be null. */
static inline void *resize(void *block, int count, size_t itemSize) {
    block = realloc(block, ((size_t)count + 1) * itemSize);
    if (block == NULL) check(KL_ERROR_MEMORY);
    return block;
}

#endif
