/* Sakai-Ohgishi-Kasahara: e(sA, B) on a type-1 suite, where every node holds the one secret. */
#include "motekey/scheme.h"

const mk_scheme mk_scheme_sok = {
    .name = "sok",
    .pairing_type = 1,
    .pairings = 1,
    .derive = mk_derive_by_pairing,
};
