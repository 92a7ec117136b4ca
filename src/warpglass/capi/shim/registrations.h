/* What nvcc's generated code registers. Mirrored in registrations.py. */
#pragma once
#include <stddef.h>

enum kind { BINARY, FUNCTION, VARIABLE, MANAGED, TEXTURE, SURFACE };

struct registration {
    const void *host;
    const void *binary;
    const char *name;
    size_t size;
    enum kind kind;
    int flag;
    struct registration *earlier;
};

void *wg_register(struct registration registration);
