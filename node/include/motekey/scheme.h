/* A keying scheme: which links have a key, and how a node derives it. */
#ifndef MOTEKEY_SCHEME_H
#define MOTEKEY_SCHEME_H

#include "motekey/suite.h"

MK_BEGIN_DECLS

typedef struct {
    const char *name;
    uint8_t pairing_type; /* of the suites that it runs on */
    uint8_t pairings;     /* in one derivation */
    bool directional;     /* a link has a source end and a sink end, rather than two alike */

    /* The role that this node plays on its link with a peer, given the secrets that each holds.
     * MK_ROLE_NONE if they have no key. Both ends must reach the same conclusion unaided. */
    mk_role (*link_role)(mk_role own, mk_role peer, bool own_address_is_lower);

    /* As mk_derive_key. */
    mk_status (*derive)(const mk_suite *suite, uint8_t key[MK_KEY_BYTES], const mk_credential *own,
                        const mk_identity *peer, mk_role role, const mk_yield *yield);
} mk_scheme;

extern const mk_scheme mk_scheme_sok;
extern const mk_scheme mk_scheme_dupont_enge;
extern const mk_scheme mk_scheme_source_sink;

/* Every scheme in turn, and then null. A firmware names its own scheme instead. */
const mk_scheme *mk_scheme_at(size_t index);

MK_END_DECLS
#endif
