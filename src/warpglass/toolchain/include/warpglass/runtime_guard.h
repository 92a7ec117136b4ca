/* Goes into CUDA objects, since a build may link them with NVIDIA's runtime. Without a GPU each call would then fail,
 * and a program that checks none would print wrong answers. An extension of PyTorch needs no guard: it can get no CUDA
 * tensor then, and importing it must not end the process. */
#pragma once
#if defined(__CUDACC__) && !defined(__CUDA_ARCH__) && !defined(TORCH_EXTENSION_NAME)

/* Under names of our own, so that no header is included before the program has chosen its feature macros. */
extern "C" {
int warpglass_asprintf(char **, const char *, ...) __asm__("asprintf");
void *warpglass_dlsym(void *, const char *) __asm__("dlsym") __attribute__((weak)); /* in libdl before glibc 2.34 */
int warpglass_execv(const char *, char **) __asm__("execv");
void warpglass_exit(int) __asm__("_exit");
unsigned long warpglass_getauxval(unsigned long) __asm__("getauxval");
char *warpglass_getenv(const char *) __asm__("getenv");
int warpglass_putenv(char *) __asm__("putenv");
long warpglass_write(int, const void *, unsigned long) __asm__("write");
extern const char __ehdr_start[] __attribute__((weak, visibility("hidden"))); /* the ELF header of our own file */
}

/* Under `warpglass run`, a Makefile or a script may have put a toolkit first in LD_LIBRARY_PATH. Then the program
 * starts again with our libraries first. A shared library must not do that, since it may be loaded in the middle of a
 * run. An auditor (LD_AUDIT) would serve both, but programs with ThreadSanitizer or jemalloc do not load beside one. */
static void warpglass_restart(char **arguments) {
    const unsigned long program_headers = 3 /* AT_PHDR */, elf_header_size = 64;
    const char *ours = warpglass_getenv("WARPGLASS_LIBRARIES"), *path = warpglass_getenv("LD_LIBRARY_PATH");
    if (!ours || warpglass_getauxval(program_headers) != (unsigned long)__ehdr_start + elf_header_size) return;
    if (!path) path = "";
    if (!__builtin_strncmp(path, ours, __builtin_strlen(ours))) return;
    char *assignment;
    if (warpglass_asprintf(&assignment, "LD_LIBRARY_PATH=%s%s%s", ours, *path ? ":" : "", path) < 0) return;
    if (!warpglass_putenv(assignment)) warpglass_execv("/proc/self/exe", arguments);
}

__attribute__((constructor(101))) static void warpglass_require_runtime(int, char **arguments) {
    static const char message[] =
        "warpglass: this program was compiled for warpglass, but has NVIDIA's CUDA runtime. Link it with "
        "-L\"$(warpglass-nvcc --toolkit-folder)/lib64\" before any other -L. If it was linked with -lcudart, and not "
        "-lcudart_static, you can instead start it with `warpglass run`\n";
    void *const everywhere = __null; /* RTLD_DEFAULT */
    if (!warpglass_dlsym || warpglass_dlsym(everywhere, "__cudaIsWarpglass")) return;
    warpglass_restart(arguments);
    warpglass_write(2, message, sizeof message - 1);
    warpglass_exit(2);
}

#endif
