// gpuvec: vectors that live on the GPU. A C interface that needs no CUDA header.

#ifndef GPUVEC_H
#define GPUVEC_H

#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct gpuvec gpuvec;

// Plain ints, so that a value from any caller is safe to check. The numbers never change.
typedef int gpuvec_type;
enum { GPUVEC_FLOAT = 0, GPUVEC_DOUBLE = 1 };

typedef int gpuvec_status;
enum {
    GPUVEC_OK = 0,
    GPUVEC_INVALID_ARGUMENT = 1,
    GPUVEC_OUT_OF_MEMORY = 2,
    GPUVEC_NO_GPU = 3,
    GPUVEC_GPU_ERROR = 4
};

// Makes a vector of `size` zeros. On failure, *vector is null.
gpuvec_status gpuvec_create(gpuvec_type type, size_t size, gpuvec** vector);

// Does nothing with a null.
void gpuvec_destroy(gpuvec* vector);

// `values` has the vector's type, and `size` must be the vector's size.
gpuvec_status gpuvec_write(gpuvec* vector, const void* values, size_t size);
gpuvec_status gpuvec_read(const gpuvec* vector, void* values, size_t size);

// Multiplies every element, and waits until that is done.
gpuvec_status gpuvec_scale(gpuvec* vector, double factor);

// What a status means. Never null.
const char* gpuvec_status_message(gpuvec_status status);

// The details of this thread's latest failure, valid until its next one. Never null.
const char* gpuvec_last_error(void);

#ifdef __cplusplus
}
#endif

#endif
