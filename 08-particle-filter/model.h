// The motion and measurement model, written once for host and device.
// Positions are floats, in metres from where the drive started.

#pragma once

#include <cmath>

#ifdef __CUDACC__
#define HOST_DEVICE __host__ __device__
#else
#define HOST_DEVICE
#endif

constexpr double twoPi = 6.283185307179586;

struct Point {
    float x, y;
};

struct Particle {
    float x, y, yaw;
};

// At constant speed and turn rate a vehicle follows an arc. It ends where it would by turning
// half way, driving along the arc's chord, and turning the other half.
struct Motion {
    float halfTurn, chord;
};

inline Motion motionOf(double speed, double yawRate, double seconds) {
    const double halfTurn = yawRate * seconds / 2;
    const double chordPerArc = halfTurn == 0 ? 1 : std::sin(halfTurn) / halfTurn;
    return {static_cast<float>(std::remainder(halfTurn, twoPi)),
            static_cast<float>(speed * seconds * chordPerArc)};
}

// Into [-pi, pi], where a float is precise and the GPU's fast sine is accurate.
HOST_DEVICE inline float wrapped(float angle) {
    constexpr auto turn = static_cast<float>(twoPi);
    return angle - turn * rintf(angle * (1 / turn));
}

HOST_DEVICE inline Particle moved(Particle p, Motion motion) {
    const float heading = p.yaw + motion.halfTurn;
    return {p.x + motion.chord * cosf(heading), p.y + motion.chord * sinf(heading),
            heading + motion.halfTurn};
}

// `normal` holds three draws from the standard normal distribution.
HOST_DEVICE inline Particle jittered(Particle p, Particle sigma, Particle normal) {
    return {p.x + sigma.x * normal.x, p.y + sigma.y * normal.y,
            wrapped(p.yaw + sigma.yaw * normal.yaw)};
}

// A particle with its sine and cosine taken once, for all its observations.
struct Frame {
    float x, y, cos, sin;
};

HOST_DEVICE inline Frame frameOf(Particle p) { return {p.x, p.y, cosf(p.yaw), sinf(p.yaw)}; }

// An observation has x ahead of the vehicle and y to its left.
HOST_DEVICE inline Point onMap(Frame frame, Point seen) {
    return {frame.x + frame.cos * seen.x - frame.sin * seen.y,
            frame.y + frame.sin * seen.x + frame.cos * seen.y};
}

HOST_DEVICE inline float distanceSquared(Point a, Point b) {
    return (a.x - b.x) * (a.x - b.x) + (a.y - b.y) * (a.y - b.y);
}

// The logarithm of a Gaussian, less a constant that all particles share. `missSquared` is the
// sum, over the observations, of the squared distance to the nearest landmark.
HOST_DEVICE inline float logLikelihood(float missSquared, float sigma) {
    return missSquared * (-0.5F / (sigma * sigma));
}
