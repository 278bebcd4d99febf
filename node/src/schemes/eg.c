/* Eschenauer and Gligor: each node holds a ring of keys from a pool, and a link uses one key that
 * its ends share. */
#include "predistribution/key_pool.h"

static mk_status derive(uint8_t key[MK_KEY_BYTES], const mk_setup *setup, const mk_credential *own,
                        const mk_identity *peer, mk_role role, const mk_yield *yield) {
    mk_overlap overlap = mk_overlap_of(&own->identity, peer, setup->parameters[POOL],
                                       setup->parameters[RING], yield);
    if (overlap.count == 0) {
        return MK_NO_KEY;
    }
    const uint8_t *shared = own->source_secret + (size_t)overlap.lowest_position * MK_KEY_BYTES;
    mk_key_from_value(key, shared, MK_KEY_BYTES, 0, own, peer, role);
    return MK_OK;
}

static const mk_predistribution PREDISTRIBUTION = {
    .parameters = {MK_POOL_PARAMETERS},
    MK_POOL_FUNCTIONS,
};

const mk_scheme mk_scheme_eg = {
    .name = "eg",
    .derive = derive,
    .predistribution = &PREDISTRIBUTION,
};
