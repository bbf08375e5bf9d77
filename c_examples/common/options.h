/* The command line that every simulated example takes. */
#ifndef OPTIONS_H
#define OPTIONS_H

#include <stdio.h>

typedef struct {
    int bodies;
    int steps;
    unsigned long seed;
    float gravity; /* downward, in metres a second squared */
    float restitution;
    char picture[FILENAME_MAX]; /* where to write the picture: OUTPUT/NAME.svg */
} Options;

/*
 * Overrides the defaults that the caller has put in options. name is the program's.
 * Exits after printing the usage, when it is asked for or an argument is wrong.
 */
void parseOptions(Options *options, const char *name, int mostBodies, int argc, char **argv);

/* The value of an option, from its text. Exits with a message unless it is a whole number in this range. */
double wholeNumber(const char *option, const char *text, double least, double most);

#endif
