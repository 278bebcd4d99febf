/* The host's side of an MNT suite. No firmware links this file. */
#include "motekey/host.h"

#include "mnt/hash.h"
#include "mnt/tate.h"

#define SCALAR_BYTES (sizeof GROUP_ORDER)

extern const mk_suite MK_NAME(suite);

static bool accepts_var(const uint8_t network[MK_NETWORK_BYTES], const mk_identity *identity) {
    return source_hash_lands_var(network, identity) && sink_hash_lands_var(network, identity);
}

static mk_status hash_to_point(uint8_t *bytes, const uint8_t network[MK_NETWORK_BYTES],
                               const mk_identity *identity, mk_role role) {
    g1 source;
    g2 sink;
    if (role != MK_ROLE_SOURCE && role != MK_ROLE_SINK) {
        return MK_BAD_ROLE;
    }
    if (role == MK_ROLE_SOURCE && hash_source(&source, network, identity, NULL)) {
        g1_encode(bytes, &source);
        return MK_OK;
    }
    if (role == MK_ROLE_SINK && hash_sink(&sink, network, identity, NULL)) {
        g2_encode(bytes, &sink);
        return MK_OK;
    }
    return MK_BAD_IDENTITY;
}

static mk_status issue_source(uint8_t *secret, const uint8_t *master, const uint8_t *network,
                              const mk_identity *identity) {
    g1 p;
    if (!hash_source(&p, network, identity, NULL)) {
        return MK_BAD_IDENTITY;
    }
    g1_mul_secret(&p, &p, master, SCALAR_BYTES);
    g1_encode(secret, &p);
    mk_wipe(&p, sizeof p);
    return MK_OK;
}

/* The paper issues s H2(A). That point has small factors in its order, through which it gives away
 * 85 bits of s. SINK_PROJECTOR is 1 modulo r and 0 modulo those factors: it keeps just the part of
 * H2(A) that the pairing sees, so every key stays the same. */
static mk_status issue_sink(uint8_t *secret, const uint8_t *master, const uint8_t *network,
                            const mk_identity *identity) {
    g2 q;
    if (!hash_sink(&q, network, identity, NULL) ||
        !g2_mul_public(&q, &q, SINK_PROJECTOR, sizeof SINK_PROJECTOR, NULL)) {
        return MK_BAD_IDENTITY;
    }
    g2_mul_secret(&q, &q, master, SCALAR_BYTES);
    g2_encode(secret, &q);
    mk_wipe(&q, sizeof q);
    return MK_OK;
}

static mk_status issue(uint8_t *secret, const uint8_t *master,
                       const uint8_t network[MK_NETWORK_BYTES], const mk_identity *identity,
                       mk_role role) {
    return (role == MK_ROLE_SOURCE ? issue_source : issue_sink)(secret, master, network, identity);
}

static mk_status pairing(uint8_t *value, const uint8_t *p, const uint8_t *q) {
    tate_pair pair;
    fp4 f;
    mk_status status = g1_decode(&pair.p, p, NULL);
    if (status == MK_OK) {
        status = g2_decode(&pair.q, q, NULL);
    }
    if (status == MK_OK) {
        tate_product(&f, &pair, 1, NULL);
        fp4_encode(value, &f);
    }
    mk_wipe(&pair, sizeof pair);
    mk_wipe(&f, sizeof f);
    return status;
}

static mk_status precompute_lines(uint8_t *lines, const uint8_t *source_secret) {
    g1 p;
    mk_status status = g1_decode(&p, source_secret, NULL);
    if (status == MK_OK) {
        tate_precompute(lines, &p);
    }
    mk_wipe(&p, sizeof p);
    return status;
}

const mk_host_suite MK_NAME(host) = {
    .name = SUITE_NAME,
    .backend = MK_BACKEND,
    .suite = &MK_NAME(suite),
    .order = GROUP_ORDER,
    .scalar_bytes = SCALAR_BYTES,
    .lines_bytes = STORED_LINES_BYTES,
    .accepts_var = accepts_var,
    .hash_to_point = hash_to_point,
    .issue = issue,
    .pairing = pairing,
    .precompute_lines = precompute_lines,
};
