/* Maps identities to points, with one try at x and the even choice of y. */
#ifndef MOTEKEY_MNT_HASH_H
#define MOTEKEY_MNT_HASH_H

#include "mnt/groups.h"
#include "motekey/suite.h"

#define source_hash_lands_var MK_NAME(source_hash_lands_var)
#define sink_hash_lands_var MK_NAME(sink_hash_lands_var)
#define hash_source MK_NAME(hash_source)
#define hash_sink MK_NAME(hash_sink)

/* Whether the hash would succeed, at a fraction of its cost. */
bool source_hash_lands_var(const uint8_t network[MK_NETWORK_BYTES], const mk_identity *identity);
bool sink_hash_lands_var(const uint8_t network[MK_NETWORK_BYTES], const mk_identity *identity);

/* A_sr = cofactor H1(identity), of order r. False if x is not on the curve. */
bool hash_source(g1 *r, const uint8_t network[MK_NETWORK_BYTES], const mk_identity *identity,
                 const mk_yield *yield);

/* A_sk = H2(identity), of any order, which the Tate pairing allows in its second argument. */
bool hash_sink(g2 *r, const uint8_t network[MK_NETWORK_BYTES], const mk_identity *identity,
               const mk_yield *yield);

#endif
