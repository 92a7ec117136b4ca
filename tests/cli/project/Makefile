CUDA_PATH = /usr/local/cuda
NVCC = $(CUDA_PATH)/bin/nvcc
FLAGS = -O2 -m64 -arch=sm_35 -I$(CUDA_PATH)/include

program: main.o host.o libtwice.a
	$(NVCC) $(FLAGS) main.o host.o -L. -L$(CUDA_PATH)/lib64 -ltwice -lcudadevrt -lcudart -lcuda -lcublas -lcufft -lcurand -o $@

libtwice.a: twice.o
	$(NVCC) -lib $< -o $@

%.o: %.cu
	$(NVCC) $(FLAGS) -dc $<

%.o: %.cpp
	$(NVCC) $(FLAGS) -c $<
