#include "motekey/scheme.h"

const mk_scheme *mk_scheme_at(size_t index) {
    static const mk_scheme *const SCHEMES[] = {
        &mk_scheme_sok,
        &mk_scheme_dupont_enge,
        &mk_scheme_source_sink,
        NULL,
    };
    const mk_scheme *const *scheme = SCHEMES;
    for (; index > 0 && *scheme != NULL; index--) {
        scheme++;
    }
    return *scheme;
}
