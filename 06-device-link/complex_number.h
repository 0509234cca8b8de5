// A class for host and device alike. Its operators are defined in polynomial.cu.

#pragma once

#ifdef __CUDACC__
#define HOST_DEVICE __host__ __device__
#else
#define HOST_DEVICE
#endif

struct Complex {
    float re, im;

    HOST_DEVICE Complex operator+(float real) const;
    HOST_DEVICE Complex operator*(Complex other) const;
};
