/* Szczechowiak et al.: e(sA_sr, B_sk) = e(A_sr, sB_sk), one pairing at each end. */
#include "motekey/scheme.h"

static mk_role link_role(mk_role own, mk_role peer, bool own_address_is_lower) {
    bool can_be_source = (own & MK_ROLE_SOURCE) && (peer & MK_ROLE_SINK);
    bool can_be_sink = (own & MK_ROLE_SINK) && (peer & MK_ROLE_SOURCE);
    if (can_be_source && (own_address_is_lower || !can_be_sink)) {
        return MK_ROLE_SOURCE;
    }
    return can_be_sink ? MK_ROLE_SINK : MK_ROLE_NONE;
}

const mk_scheme mk_scheme_source_sink = {
    .name = "source-sink",
    .pairing_type = 3,
    .pairings = 1,
    .directional = true,
    .link_role = link_role,
    .derive = mk_derive_by_pairing,
};
