#include "motekey/scheme.h"

#include <string.h>

mk_role mk_link_role(const mk_scheme *scheme, const uint8_t *own_address, mk_role own,
                     const uint8_t *peer_address, mk_role peer) {
    if (scheme->link_role == NULL) {
        return MK_ROLE_BOTH;
    }
    return scheme->link_role(own, peer, memcmp(own_address, peer_address, MK_ADDRESS_BYTES) < 0);
}

mk_role mk_reporting_role(const mk_scheme *scheme) {
    return scheme->directional ? MK_ROLE_SOURCE : MK_ROLE_BOTH;
}

mk_status mk_derive_by_pairing(uint8_t key[MK_KEY_BYTES], const mk_setup *setup,
                               const mk_credential *own, const mk_identity *peer, mk_role role,
                               const mk_yield *yield) {
    return mk_derive_key(setup->suite, key, own, peer, role, yield);
}
