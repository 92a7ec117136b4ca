cmake_minimum_required(VERSION 3.18)
project(twice LANGUAGES CXX CUDA)
find_package(CUDAToolkit REQUIRED)

set(CMAKE_CUDA_ARCHITECTURES 52 70)
set(CMAKE_CUDA_SEPARABLE_COMPILATION ON)

add_library(twice STATIC twice.cu)
add_executable(program main.cu host.cpp)
target_link_libraries(program twice CUDA::cudart_static CUDA::cuda_driver CUDA::cublas CUDA::cufft CUDA::curand)

enable_testing()
add_test(NAME answer COMMAND program)
set_tests_properties(answer PROPERTIES PASS_REGULAR_EXPRESSION "^43")
