// An auditor for the dynamic loader (see rtld-audit(7)). It answers a search for one of NVIDIA's libraries with ours,
// even if a Makefile or a script has put a toolkit first in LD_LIBRARY_PATH.
// Every process under a command loads it, so it uses no C library.
#include <link.h>

// Pairs of a library's name and our path for it, and then a null pointer.
extern const char *const replacements[] __attribute__((visibility("hidden")));

static int is_same(const char *left, const char *right) {
    while (*left && *left == *right) left++, right++;
    return *left == *right;
}

unsigned la_version(unsigned offered) { return offered < LAV_CURRENT ? offered : LAV_CURRENT; }

char *la_objsearch(const char *name, uintptr_t *cookie, unsigned step) {
    for (const char *const *pair = replacements; step == LA_SER_ORIG && *pair; pair += 2)
        if (is_same(name, pair[0])) return (char *)pair[1];
    return (char *)name;
}
