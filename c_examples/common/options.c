#include "options.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static void printUsage(FILE *to, const char *name, const Options *defaults) {
    fprintf(to, "usage: %s [OPTION VALUE]...\n", name);
    fprintf(to, "  --bodies N       how many bodies move (%d)\n", defaults->bodies);
    fprintf(to, "  --steps N        how many steps to take (%d)\n", defaults->steps);
    fprintf(to, "  --seed N         chooses the sizes, places and speeds (%lu)\n", defaults->seed);
    fprintf(to, "  --gravity G      downward, in m/s^2 (%g)\n", defaults->gravity);
    fprintf(to, "  --restitution E  from 0, no bounce, to 1, no loss (%g)\n", defaults->restitution);
    fprintf(to, "  --output FOLDER  where to write %s.svg\n", name);
}

static void refuse(const char *option, const char *wanted, double least, double most, const char *text) {
    fprintf(stderr, "%s takes %s from %.0f to %.0f, not \"%s\"\n", option, wanted, least, most, text);
    exit(2);
}

/* Written so that NaN fails. */
static int isNumberBetween(const char *text, double least, double most) {
    char *end;
    double value = strtod(text, &end);
    return end != text && *end == '\0' && value >= least && value <= most;
}

static float number(const char *option, const char *text, double least, double most) {
    if (!isNumberBetween(text, least, most)) refuse(option, "a number", least, most, text);
    return (float)atof(text);
}

double wholeNumber(const char *option, const char *text, double least, double most) {
    if (!isNumberBetween(text, least, most) || atof(text) != floor(atof(text))) {
        refuse(option, "a whole number", least, most, text);
    }
    return atof(text);
}

static void namePicture(Options *options, const char *folder, const char *name) {
    if (*folder == '\0' || strlen(folder) + strlen(name) + sizeof "/.svg" > sizeof options->picture) {
        fprintf(stderr, "--output takes the name of a folder, not \"%s\"\n", folder);
        exit(2);
    }
    sprintf(options->picture, "%s/%s.svg", folder, name);
}

void parseOptions(Options *options, const char *name, int mostBodies, int argc, char **argv) {
    const Options defaults = *options;
    int i;

    namePicture(options, ".", name);
    for (i = 1; i < argc; i += 2) {
        const char *option = argv[i];
        const char *value = i + 1 < argc ? argv[i + 1] : "";

        if (strcmp(option, "--bodies") == 0) {
            options->bodies = (int)wholeNumber(option, value, 1, mostBodies);
        } else if (strcmp(option, "--steps") == 0) {
            options->steps = (int)wholeNumber(option, value, 1, 1e9);
        } else if (strcmp(option, "--seed") == 0) {
            options->seed = (unsigned long)wholeNumber(option, value, 0, 4294967295.0);
        } else if (strcmp(option, "--gravity") == 0) {
            options->gravity = number(option, value, 0, 30);
        } else if (strcmp(option, "--restitution") == 0) {
            options->restitution = number(option, value, 0, 1);
        } else if (strcmp(option, "--output") == 0) {
            namePicture(options, value, name);
        } else if (strcmp(option, "--help") == 0) {
            printUsage(stdout, name, &defaults);
            exit(0);
        } else {
            fprintf(stderr, "there is no option %s\n", option);
            printUsage(stderr, name, &defaults);
            exit(2);
        }
    }
}
