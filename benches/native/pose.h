// A box as an engine holds it. This mirrors `Cuboid` in benches/calls/pairs.rs.
#pragma once

struct Cuboid {
    float position[3];
    float halfExtents[3];
    float orientation[4]; // w, x, y, z
    float angle;
};
