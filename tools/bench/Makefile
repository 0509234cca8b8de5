# Builds the benchmark programs, from the lessons' own sources, in the folder it is run from.
# tools/bench/run calls it, and sets HERE and the toolkit's variables.

COURSE = $(HERE)/../..
FILTER = $(COURSE)/08-particle-filter
HOST   = $(CXX) -std=c++17 -O2 -I$(FILTER) -I$(CUDA_INCLUDE) $(CXXFLAGS)
DEVICE_COMPILER = $(NVCC) -std=c++17 -O2 $(addprefix -arch=,$(CUDA_ARCH)) $(NVCCFLAGS) -L$(CUDA_LIB)
CUDART = -L$(CUDA_LIB) $(LDFLAGS) -lcudart_static -ldl -lrt -lpthread

vpath %.cpp $(HERE) $(FILTER)
vpath %.cu $(HERE) $(FILTER) $(COURSE)/06-device-link

%.o: %.cpp
	$(HOST) -c $< -o $@

kernel.o resample.o filter_stages.o: %.o: %.cu
	$(DEVICE_COMPILER) --use_fast_math -I$(FILTER) -c $< -o $@

launch_kernel.o: launch_kernel.cu
	$(DEVICE_COMPILER) -c $< -o $@

launch: launch.o launch_kernel.o
	$(CXX) $^ $(CUDART) -o $@

filter: filter_stages.o kernel.o resample.o filter.o drive.o table.o report.o particle_filter.o \
        serial_backend.o gpu_backend.o
	$(CXX) $^ $(CUDART) -o $@

bandwidth: bandwidth.cu $(addprefix $(COURSE)/03-class-wrapper/,kernel.cu vector_adder.cpp)
	$(DEVICE_COMPILER) $^ -o $@

link_inline: device_link.cu
	$(DEVICE_COMPILER) -rdc=true -DONE_FILE $^ -o $@

link_dc: device_link.cu polynomial.cu
	$(DEVICE_COMPILER) -rdc=true $^ -o $@

link_dlto: device_link.cu polynomial.cu
	$(DEVICE_COMPILER) -rdc=true -dlto $^ -o $@
