/* An animated SVG file that plays in a browser: a still backdrop, then frames that show one at a time, in a loop. */
#ifndef SVG_H
#define SVG_H

#include <stdio.h>

#define SVG_FRAMES_A_SECOND 30

/* 0xRRGGBB */
typedef unsigned long Colour;

/* In pixels from the top left corner. */
typedef struct {
    double x, y;
} Pixel;

typedef struct {
    FILE *file;
    int width, height;
    int frameCount, framesBegun;
} Svg;

/* A colour for the body of this index. */
Colour paletteColour(int index);

/* The colour at a brightness from 0 to 1. */
Colour dimmed(Colour colour, double brightness);

/* Returns 0 when the file cannot be made. What is drawn before the first frame is the backdrop. */
int svgOpen(Svg *svg, const char *path, int width, int height, int frameCount);

/* Begins a frame. Call it frameCount times. */
void svgNextFrame(Svg *svg);

void svgPolygon(Svg *svg, const Pixel *corners, int count, Colour colour);
void svgLine(Svg *svg, Pixel from, Pixel to, double width, Colour colour);
void svgDisc(Svg *svg, Pixel centre, double radius, Colour colour);

/* A disc that is shaded as a ball. */
void svgBall(Svg *svg, Pixel centre, double radius, Colour colour);

/* An ellipse that darkens what is under it, and fades toward its edge. */
void svgShadow(Svg *svg, Pixel centre, double halfWidth, double halfHeight);

/* Returns 0 when some of the file could not be written. */
int svgClose(Svg *svg);

#endif
