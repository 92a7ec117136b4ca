// The stages that are the same for every shader.
#include "input_assembly.cuh"
#include "primitive_assembly.cuh"
#include "viewport.cuh"
#include "setup.cuh"
#include "binning.cuh"
