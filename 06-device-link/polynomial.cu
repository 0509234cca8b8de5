// Device code with no kernel: all of it is for other files.

#include "polynomial.cuh"

__constant__ float coefficientTable[termCount];

HOST_DEVICE Complex Complex::operator+(float real) const { return {re + real, im}; }

HOST_DEVICE Complex Complex::operator*(Complex other) const {
    return {re * other.re - im * other.im, re * other.im + im * other.re};
}

__device__ Complex evaluate(Complex z) {
    Complex value{0, 0};
    for (const float coefficient : coefficientTable) value = value * z + coefficient;
    return value;
}
