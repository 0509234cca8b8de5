// A C client of the shared library. It is compiled and linked with no CUDA flag at all.

#include <stdio.h>
#include <stdlib.h>

#include "gpuvec.h"

int main(void) {
    enum { size = 3 };
    const float input[size] = {1, 2, 3};
    float output[size];

    gpuvec* vector = NULL;
    gpuvec_status status = gpuvec_create(GPUVEC_FLOAT, size, &vector);
    if (status == GPUVEC_OK) status = gpuvec_write(vector, input, size);
    if (status == GPUVEC_OK) status = gpuvec_scale(vector, 2.5);
    if (status == GPUVEC_OK) status = gpuvec_read(vector, output, size);
    gpuvec_destroy(vector);
    if (status != GPUVEC_OK) {
        fprintf(stderr, "%s: %s\n", gpuvec_status_message(status), gpuvec_last_error());
        return EXIT_FAILURE;
    }

    for (int i = 0; i < size; ++i) {
        if (output[i] == input[i] * 2.5F) continue;
        fprintf(stderr, "element %d is %g, not %g\n", i, output[i], input[i] * 2.5F);
        return EXIT_FAILURE;
    }
    printf("C, shared library: %g %g %g\n", output[0], output[1], output[2]);
    return EXIT_SUCCESS;
}
