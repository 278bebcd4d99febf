/* Dupont-Enge: e(sA_sr, B_sk) e(B_sr, sA_sk). Both ends need both secrets. */
#include "motekey/scheme.h"

static mk_role link_role(mk_role own, mk_role peer, bool own_address_is_lower) {
    (void)own_address_is_lower;
    return (own & peer) == MK_ROLE_BOTH ? MK_ROLE_BOTH : MK_ROLE_NONE;
}

const mk_scheme mk_scheme_dupont_enge = {
    .name = "dupont-enge",
    .pairing_type = 3,
    .pairings = 2,
    .link_role = link_role,
    .derive = mk_derive_by_pairing,
};
