/* Source, sink and Dupont-Enge keys on a type-3 suite. */
#include "mnt/hash.h"
#include "mnt/tate.h"

static mk_status check_secret(const uint8_t *secret, mk_role role, const mk_yield *yield) {
    union {
        g1 source;
        g2 sink;
    } p;
    mk_status status = MK_BAD_ROLE;
    if (role == MK_ROLE_SOURCE) {
        status = g1_decode(&p.source, secret, yield);
    } else if (role == MK_ROLE_SINK) {
        status = g2_decode(&p.sink, secret, yield);
    }
    mk_wipe(&p, sizeof p);
    return status;
}

/* (sA_sr, B_sk) */
static mk_status source_pair(tate_pair *pair, const mk_credential *own, const mk_identity *peer,
                             const mk_yield *yield) {
    if (!hash_sink(&pair->q, own->network, peer, yield)) {
        return MK_BAD_IDENTITY;
    }
    return g1_decode_on_curve(&pair->p, own->source_secret);
}

/* (B_sr, sA_sk) */
static mk_status sink_pair(tate_pair *pair, const mk_credential *own, const mk_identity *peer,
                           const mk_yield *yield) {
    if (!hash_source(&pair->p, own->network, peer, yield)) {
        return MK_BAD_IDENTITY;
    }
    return g2_decode_on_curve(&pair->q, own->sink_secret);
}

static MK_OWN_FRAME mk_status one_pairing(fp4 *f, const mk_credential *own, const mk_identity *peer,
                                          mk_role role, const mk_yield *yield) {
    /* An identity must pass the hash that this key has no use for, too. */
    bool source = role == MK_ROLE_SOURCE;
    if (!(source ? source_hash_lands_var : sink_hash_lands_var)(own->network, peer)) {
        return MK_BAD_IDENTITY;
    }
    tate_pair pair;
    mk_status status = (source ? source_pair : sink_pair)(&pair, own, peer, yield);
    if (status == MK_OK) {
        tate_product(f, &pair, 1, yield);
    }
    mk_wipe(&pair, sizeof pair);
    return status;
}

static MK_OWN_FRAME mk_status two_pairings(fp4 *f, const mk_credential *own,
                                           const mk_identity *peer, const mk_yield *yield) {
    tate_pair pairs[2];
    mk_status status = source_pair(&pairs[0], own, peer, yield);
    if (status == MK_OK) {
        status = sink_pair(&pairs[1], own, peer, yield);
    }
    if (status == MK_OK) {
        tate_product(f, pairs, 2, yield);
    }
    mk_wipe(pairs, sizeof pairs);
    return status;
}

static MK_OWN_FRAME void finish_key(const mk_suite *suite, uint8_t *key, const fp4 *f,
                                    const mk_credential *own, const mk_identity *peer,
                                    mk_role role) {
    uint8_t value[FP4_BYTES];
    fp4_encode(value, f);
    mk_key_from_value(key, value, sizeof value, suite->id, own, peer, role);
    mk_wipe(value, sizeof value);
}

static mk_status derive_key(const mk_suite *suite, uint8_t key[MK_KEY_BYTES],
                            const mk_credential *own, const mk_identity *peer, mk_role role,
                            const mk_yield *yield) {
    fp4 f;
    mk_status status = role == MK_ROLE_BOTH ? two_pairings(&f, own, peer, yield)
                                            : one_pairing(&f, own, peer, role, yield);
    if (status == MK_OK) {
        finish_key(suite, key, &f, own, peer, role);
    }
    mk_wipe(&f, sizeof f);
    return status;
}

const mk_suite MK_NAME(suite) = {
    .id = SUITE_ID,
    .pairing_type = 3,
    .source_bytes = G1_BYTES,
    .sink_bytes = G2_BYTES,
    .value_bytes = FP4_BYTES,
    .check_secret = check_secret,
    .derive_key = derive_key,
};
