/* The list of registered kernels and variables. A Thrust program registers thousands before main, and uses few,
 * so they are only noted here, without starting Python. */
#include "shim.h"

#include "registrations.h"

#include <dlfcn.h>
#include <link.h>
#include <stdatomic.h>
#include <stdlib.h>

static struct registration *_Atomic latest;

/* PTX and names are read lazily from the program's own memory, so a library that holds any must stay loaded. */
static void keep_loaded(const void *address) {
    Dl_info info;
    struct link_map *map;
    if (dladdr1(address, &info, (void **)&map, RTLD_DL_LINKMAP) && map->l_name[0])
        dlopen(map->l_name, RTLD_LAZY | RTLD_NOLOAD | RTLD_NODELETE);
}

EXPORT void *wg_register(struct registration registration) {
    struct registration *kept = malloc(sizeof *kept);
    if (!kept) abort();
    if (registration.kind == BINARY) {
        keep_loaded(registration.host);
        ending_watch_exit();
    }
    *kept = registration;
    kept->earlier = latest;
    while (!atomic_compare_exchange_weak(&latest, &kept->earlier, kept)) continue;
    return kept;
}

/* A kernel that several files instantiate is registered by each. The first stands for them all. */
EXPORT const struct registration *wg_registration_find(const void *address) {
    const struct registration *found = NULL;
    for (const struct registration *each = latest; each; each = each->earlier)
        if (each->kind != BINARY && each->host == address) found = each;
    return found;
}

EXPORT const struct registration *wg_registration_next(const struct registration *after, enum kind kind, void *binary) {
    const struct registration *each = after ? after->earlier : latest;
    while (each && (each->kind != kind || (binary && each->binary != binary))) each = each->earlier;
    return each;
}
