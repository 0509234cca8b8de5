# What a lesson gains inside the course: toolkit discovery, and the run without a GPU.

include $(dir $(lastword $(MAKEFILE_LIST)))toolkit.mk

ifeq ($(DEVICE) $(filter run,$(MAKECMDGOALS)),auto run)
WHY_NO_GPU := $(shell $(ASK) why-no-gpu)
endif

ifeq ($(NVCC),none)
# The CPU runtime takes the toolkit's place, and the lesson's own rules do the rest.
CPU_RUNTIME           := $(TOOLS)/cpu-runtime
override NVCC         := $(CPU_RUNTIME)/cpu-nvcc
override CUDA_INCLUDE := $(CPU_RUNTIME)/include
override CUDA_LIB     := .build
override LDFLAGS      += -lm
export CXX

$(OBJECTS_OF_SOURCES): .build/libcudart_static.a
.build/libcudart_static.a: .build/settings $(wildcard $(CPU_RUNTIME)/*.* $(CUDA_INCLUDE)/*) $(NVCC)
	@$(CPU_RUNTIME)/build-library $@ $(CXX) $(CXXFLAGS)

else ifdef WHY_NO_GPU
# ./app stays the real nvcc build. The same Makefile builds a second one to run, out of sight.
RUN_FROM := .build/cpu
.PHONY: build-for-cpu
say-no-gpu: build-for-cpu
build-for-cpu: app
	@mkdir -p $(RUN_FROM) && $(MAKE) -s --no-print-directory -C $(RUN_FROM) \
	    -f ../../Makefile -I ../.. DEVICE=cpu SOURCE_DIR=../..
endif

ifneq ($(SOURCE_DIR),.)
$(foreach kind,c cpp cu h hpp cuh map,$(eval vpath %.$(kind) $(SOURCE_DIR)))
endif

ifdef WHY_NO_GPU
.PHONY: say-no-gpu
run: say-no-gpu
say-no-gpu: app
	@echo $(call quote,Running on the CPU runtime: $(WHY_NO_GPU).) >&2
endif

.DEFAULT_GOAL :=
