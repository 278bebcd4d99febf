/* Sakai-Ohgishi-Kasahara: e(sA, B) on a type-1 suite, where every node holds the one secret. */
#include "motekey/scheme.h"

static mk_role link_role(mk_role own, mk_role peer, bool own_address_is_lower) {
    (void)own, (void)peer, (void)own_address_is_lower;
    return MK_ROLE_BOTH;
}

const mk_scheme mk_scheme_sok = {
    .name = "sok",
    .pairing_type = 1,
    .pairings = 1,
    .link_role = link_role,
    .derive = mk_derive_key,
};
