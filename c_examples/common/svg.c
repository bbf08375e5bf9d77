#include "svg.h"

/* Coordinates are written as whole tenths of a pixel, which keeps the file small and the motion smooth. */
#define UNITS_A_PIXEL 10

static double units(double pixels) {
    return pixels * UNITS_A_PIXEL;
}

Colour paletteColour(int index) {
    static const Colour palette[] = {0xff7a6b, 0xffc857, 0x5fd0a5, 0x5ab8ff, 0xb99aff, 0xff9ecb, 0xf2efe6};
    return palette[(size_t)index % (sizeof palette / sizeof palette[0])];
}

Colour dimmed(Colour colour, double brightness) {
    Colour result = 0;
    int shift;
    for (shift = 0; shift < 24; shift += 8) result |= (Colour)(((colour >> shift) & 0xff) * brightness) << shift;
    return result;
}

static void defineGradients(FILE *file) {
    fputs("<radialGradient id='ball' cx='.36' cy='.28' r='.78'>"
          "<stop stop-color='#fff' stop-opacity='.55'/><stop offset='.3' stop-color='#fff' stop-opacity='0'/>"
          "<stop offset='.3' stop-opacity='0'/><stop offset='1' stop-opacity='.62'/></radialGradient>\n",
          file);
    fputs("<radialGradient id='shadow'>"
          "<stop offset='.55' stop-opacity='.3'/><stop offset='1' stop-opacity='0'/></radialGradient>\n",
          file);
}

int svgOpen(Svg *svg, const char *path, int width, int height, int frameCount) {
    svg->file = fopen(path, "w");
    if (svg->file == NULL) return 0;
    svg->width = width;
    svg->height = height;
    svg->frameCount = frameCount;
    svg->framesBegun = 0;

    fprintf(svg->file, "<svg xmlns='http://www.w3.org/2000/svg' width='%d' height='%d' viewBox='0 0 %.0f %.0f'>\n",
            width, height, units(width), units(height));
    defineGradients(svg->file);
    fputs("<rect width='100%' height='100%' fill='#141a24'/>\n<g>\n", svg->file);
    return 1;
}

/* The first frame is on show to begin with, so that a viewer that cannot animate has a picture too. */
void svgNextFrame(Svg *svg) {
    const int frame = svg->framesBegun++;
    const double count = svg->frameCount;

    fprintf(svg->file, "</g><g display='%s'>", frame == 0 ? "inline" : "none");
    fprintf(svg->file,
            "<animate attributeName='display' values='none;inline;none' keyTimes='0;%.5f;%.5f' dur='%.3fs' "
            "calcMode='discrete' repeatCount='indefinite'/>\n",
            frame / count, (frame + 1) / count, count / SVG_FRAMES_A_SECOND);
}

void svgPolygon(Svg *svg, const Pixel *corners, int count, Colour colour) {
    int i;
    fputs("<path d='", svg->file);
    for (i = 0; i < count; i++) {
        fprintf(svg->file, "%c%.0f %.0f", i == 0 ? 'M' : ' ', units(corners[i].x), units(corners[i].y));
    }
    fprintf(svg->file, "z' fill='#%06lx'/>", colour);
}

void svgLine(Svg *svg, Pixel from, Pixel to, double width, Colour colour) {
    fprintf(svg->file, "<path d='M%.0f %.0f %.0f %.0f' stroke='#%06lx' stroke-width='%.0f'/>", units(from.x),
            units(from.y), units(to.x), units(to.y), colour, units(width));
}

static void beginCircle(Svg *svg, Pixel centre, double radius) {
    fprintf(svg->file, "<circle cx='%.0f' cy='%.0f' r='%.0f' ", units(centre.x), units(centre.y), units(radius));
}

void svgDisc(Svg *svg, Pixel centre, double radius, Colour colour) {
    beginCircle(svg, centre, radius);
    fprintf(svg->file, "fill='#%06lx'/>", colour);
}

void svgBall(Svg *svg, Pixel centre, double radius, Colour colour) {
    svgDisc(svg, centre, radius, colour);
    beginCircle(svg, centre, radius);
    fputs("fill='url(#ball)'/>", svg->file);
}

void svgShadow(Svg *svg, Pixel centre, double halfWidth, double halfHeight) {
    fprintf(svg->file, "<ellipse cx='%.0f' cy='%.0f' rx='%.0f' ry='%.0f' fill='url(#shadow)'/>", units(centre.x),
            units(centre.y), units(halfWidth), units(halfHeight));
}

int svgClose(Svg *svg) {
    int written;
    fputs("</g></svg>\n", svg->file);
    written = !ferror(svg->file);
    return fclose(svg->file) == 0 && written;
}
