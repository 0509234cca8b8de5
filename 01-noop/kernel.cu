__global__ void noopKernel() {}
