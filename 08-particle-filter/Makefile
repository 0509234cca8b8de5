# A whole program: two .cu files for nvcc, and all the rest for g++. NVCC=none leaves out the GPU.

-include ../tools/toolkit.mk # optional: finds the toolkit

CUDA_HOME    ?= $(wildcard /usr/local/cuda)
NVCC         ?= $(if $(CUDA_HOME),$(CUDA_HOME)/bin/nvcc,none)
CUDA_INCLUDE ?= $(CUDA_HOME)/include
CUDA_LIB     ?= $(CUDA_HOME)/lib64

ARCH    = $(addprefix -arch=,$(CUDA_ARCH))
CUDART  = -lcudart_static -ldl -lrt -lpthread
BACKEND = $(if $(filter gpu,$(DEVICE)),--backend gpu)$(if $(filter cpu,$(DEVICE)),--backend serial)
HOST    = main.o options.o drive.o table.o report.o output_files.o particle_filter.o serial_backend.o

ifeq ($(NVCC),none)
app: $(HOST) no_gpu_backend.o
	$(CXX) $^ $(LDFLAGS) -o $@
else
app: $(HOST) gpu_backend.o kernel.o resample.o
	$(CXX) $^ -L$(CUDA_LIB) $(LDFLAGS) $(CUDART) -o $@
endif

# With this many headers, the compilers list who includes what: -MMD writes the .d files.
$(HOST) no_gpu_backend.o: %.o: %.cpp
	$(CXX) -std=c++17 -O2 -MMD -MP $(CXXFLAGS) -c $< -o $@

gpu_backend.o: gpu_backend.cpp
	$(CXX) -std=c++17 -O2 -MMD -MP -I$(CUDA_INCLUDE) $(CXXFLAGS) -c $< -o $@

kernel.o resample.o: %.o: %.cu
	$(NVCC) -std=c++17 -O2 -MMD -MP --use_fast_math $(ARCH) $(NVCCFLAGS) -c $< -o $@

-include $(wildcard *.d)

run: app
	./app $(BACKEND) $(ARGS)

clean:
	$(RM) app *.o *.d

.PHONY: run clean
