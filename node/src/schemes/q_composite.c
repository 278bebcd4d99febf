/* Chan, Perrig and Song: a link needs at least q shared keys of a pool, and depends on all of them.
 */
#include "predistribution/key_pool.h"

enum { Q = RING + 1 };

static mk_status derive(uint8_t key[MK_KEY_BYTES], const mk_setup *setup, const mk_credential *own,
                        const mk_identity *peer, mk_role role, const mk_yield *yield) {
    const uint32_t ring = setup->parameters[RING];
    const mk_shuffle ours = mk_shuffle_of(own->identity.address, setup->parameters[POOL]);
    const mk_shuffle theirs = mk_shuffle_of(peer->address, setup->parameters[POOL]);
    uint8_t sum[MK_KEY_BYTES] = {0};
    uint32_t shared = 0;
    for (uint32_t position = 0; position < ring; position++) {
        mk_pause(yield);
        if (mk_shuffle_position(&theirs, mk_shuffle_item(&ours, position)) < ring) {
            shared++;
            for (size_t i = 0; i < MK_KEY_BYTES; i++) {
                sum[i] ^= own->source_secret[(size_t)position * MK_KEY_BYTES + i];
            }
        }
    }
    bool enough = shared >= setup->parameters[Q];
    if (enough) {
        mk_key_from_value(key, sum, sizeof sum, 0, own, peer, role);
    }
    mk_wipe(sum, sizeof sum);
    return enough ? MK_OK : MK_NO_KEY;
}

static const mk_predistribution PREDISTRIBUTION = {
    .parameters = {MK_POOL_PARAMETERS, {"q", 2, 1, 1000}},
    MK_POOL_FUNCTIONS,
};

const mk_scheme mk_scheme_q_composite = {
    .name = "q-composite",
    .derive = derive,
    .predistribution = &PREDISTRIBUTION,
};
