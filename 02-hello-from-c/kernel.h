// All that C knows of the GPU code. Both sides include it, so both compilers check it.

#ifndef KERNEL_H
#define KERNEL_H

#ifdef __cplusplus
extern "C" {
#endif

// Queues a kernel that prints value. The caller checks the launch and waits for it.
void hello_kernel(int value);

#ifdef __cplusplus
}
#endif

#endif
