#include <string.h>

#include "motekey/scheme.h"

/* Written by the build: MK_SCHEMES(X) lists X(NAME) for each src/schemes/NAME.c. */
#include "scheme_list.h"

#define DECLARE(name) extern const mk_scheme mk_scheme_##name;
MK_SCHEMES(DECLARE)

#define ENTRY(name) &mk_scheme_##name,
static const mk_scheme *const SCHEMES[] = {MK_SCHEMES(ENTRY) NULL};

const mk_scheme *mk_scheme_at(size_t index) {
    const mk_scheme *const *scheme = SCHEMES;
    for (; index > 0 && *scheme != NULL; index--) {
        scheme++;
    }
    return *scheme;
}

const mk_scheme *mk_scheme_find(const char *name) {
    const mk_scheme *const *scheme = SCHEMES;
    while (*scheme != NULL && strcmp((*scheme)->name, name) != 0) {
        scheme++;
    }
    return *scheme;
}
