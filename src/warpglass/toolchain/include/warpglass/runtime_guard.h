/* Goes into every CUDA object that warpglass-nvcc makes, since a build may link that with NVIDIA's runtime. Without a
 * GPU each call would then fail, and a program that checks none would print wrong answers. An extension of
 * PyTorch needs no guard: it can get no CUDA tensor then, and importing it must not end the process. */
#pragma once
#if defined(__CUDACC__) && !defined(__CUDA_ARCH__) && !defined(TORCH_EXTENSION_NAME)

/* Under names of our own, so that no header is included before the program has chosen its feature macros. */
extern "C" void *warpglass_dlsym(void *, const char *) __asm__("dlsym");
extern "C" long warpglass_write(int, const void *, unsigned long) __asm__("write");
extern "C" void warpglass_exit(int) __asm__("_exit");

__attribute__((constructor(101))) static void warpglass_require_runtime() {
    static const char message[] =
        "warpglass: this program was compiled by warpglass-nvcc, but has NVIDIA's CUDA runtime. Link it with "
        "-L\"$(warpglass-nvcc --toolkit-folder)/lib64\" before any other -L. If it was linked with -lcudart, and not "
        "-lcudart_static, you can instead start it with `warpglass run`. With CMake's FindCUDA, set "
        "CUDA_USE_STATIC_CUDA_RUNTIME=OFF for that\n";
    void *const everywhere = __null; /* RTLD_DEFAULT */
    if (warpglass_dlsym(everywhere, "__cudaIsWarpglass")) return;
    warpglass_write(2, message, sizeof message - 1);
    warpglass_exit(2);
}

#endif
