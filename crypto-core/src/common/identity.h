/* The hashing of identities that every suite shares. */
#ifndef MOTEKEY_IDENTITY_H
#define MOTEKEY_IDENTITY_H

#include "motekey/suite.h"

/* The bytes from which a suite takes an x-coordinate, separated by network, suite and role. */
void mk_hash_identity(uint8_t *out, size_t length, const uint8_t network[MK_NETWORK_BYTES],
                      uint8_t suite_id, const mk_identity *identity, mk_role role);

#endif
