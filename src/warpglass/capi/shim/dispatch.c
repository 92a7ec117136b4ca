/* The path of every API call, between the program's world and Python's. */
#include "shim.h"

#include <dlfcn.h>
#include <errno.h>
#include <string.h>

#define ERROR_SHUTTING_DOWN 4 /* the same in the runtime and the driver */

PER_THREAD const struct call *current_call;

/* A program may change the rounding mode, or flush denormals (-ffast-math). Our arithmetic must not follow. */
#if defined(__x86_64__)
#define DEFAULT_FLOAT_MODE 0x1f80u
#define FLOAT_STATUS_BITS 0x3fu
#define get_float_mode __builtin_ia32_stmxcsr
#define set_float_mode __builtin_ia32_ldmxcsr
#else
#define DEFAULT_FLOAT_MODE 0u
#define FLOAT_STATUS_BITS 0u
#define get_float_mode __builtin_aarch64_get_fpcr
#define set_float_mode __builtin_aarch64_set_fpcr
#endif

static uint64_t answer_after_shutdown(const struct entry *entry) {
    bool returns_text = strncmp(entry->name, "cudaGetError", strlen("cudaGetError")) == 0;
    return returns_text ? (uintptr_t) "driver shutting down" : ERROR_SHUTTING_DOWN;
}

uint64_t dispatch(struct entry *entry, void *frame, uintptr_t return_address) {
    const struct call call = {entry, return_address}, *outer = current_call;
    int program_errno = errno;
    unsigned program_mode = get_float_mode();
    bool unusual_mode = (program_mode & ~FLOAT_STATUS_BITS) != DEFAULT_FLOAT_MODE;
    if (unusual_mode) set_float_mode(DEFAULT_FLOAT_MODE);

    current_call = &call;
    uint64_t result = python_start() ? python_call(entry, frame) : answer_after_shutdown(entry);
    current_call = outer;
    if (!outer) ending_hold_back();

    if (unusual_mode) set_float_mode(program_mode);
    errno = program_errno;
    return result;
}

EXPORT uintptr_t wg_caller(void) { return current_call ? current_call->return_address : 0; }

EXPORT void *wg_entry_point(const char *soname, const char *symbol) {
    void *library = dlopen(soname, RTLD_LAZY); /* ours: it is loaded already, or lies on this library's run path */
    void *address = library ? dlsym(library, symbol) : NULL;
    return strncmp(symbol, "cu", 2) == 0 ? address : NULL; /* dlsym also searches the C library */
}
