#include "common/identity.h"

#include "common/platform.h"
#include "motekey/sha256.h"

#define LABEL_BYTES 8

typedef char identity_has_no_padding[sizeof(mk_identity) == MK_IDENTITY_BYTES ? 1 : -1];

static const char POINT_LABEL[] MK_FLASH = "mk1point";
static const char KEY_LABEL[] MK_FLASH = "mk1link.";

/* The KDF's info string. All bytes, so it has no padding. */
typedef struct {
    char label[LABEL_BYTES];
    uint8_t network[MK_NETWORK_BYTES];
    uint8_t suite_id;
    mk_role role; /* of identities[0] */
    mk_identity identities[2];
} kdf_info;

static void start_info(kdf_info *info, const char *label, const uint8_t *network, uint8_t suite_id,
                       const mk_identity *identity, mk_role role) {
    mk_flash_copy(info->label, label, LABEL_BYTES);
    memcpy(info->network, network, MK_NETWORK_BYTES);
    info->suite_id = suite_id;
    info->role = role;
    info->identities[0] = *identity;
}

void mk_hash_identity(uint8_t *out, size_t length, const uint8_t network[MK_NETWORK_BYTES],
                      uint8_t suite_id, const mk_identity *identity, mk_role role) {
    kdf_info info;
    start_info(&info, POINT_LABEL, network, suite_id, identity, role);
    mk_kdf(out, length, NULL, 0, (const uint8_t *)&info, sizeof info - MK_IDENTITY_BYTES);
}

mk_role mk_role_opposite(mk_role role) {
    return role == MK_ROLE_SOURCE || role == MK_ROLE_SINK ? role ^ MK_ROLE_BOTH : role;
}

void mk_key_from_value(uint8_t key[MK_KEY_BYTES], const uint8_t *value, size_t value_bytes,
                       uint8_t suite_id, const mk_credential *own, const mk_identity *peer,
                       mk_role role) {
    /* Both ends put the lower identity first. */
    bool own_first = memcmp(&own->identity, peer, MK_IDENTITY_BYTES) < 0;
    kdf_info info;
    start_info(&info, KEY_LABEL, own->network, suite_id, own_first ? &own->identity : peer,
               own_first ? role : mk_role_opposite(role));
    info.identities[1] = own_first ? *peer : own->identity;
    mk_kdf(key, MK_KEY_BYTES, value, value_bytes, (const uint8_t *)&info, sizeof info);
}

mk_status mk_derive_key(const mk_suite *suite, uint8_t key[MK_KEY_BYTES], const mk_credential *own,
                        const mk_identity *peer, mk_role role, const mk_yield *yield) {
    mk_wipe(key, MK_KEY_BYTES);
    if (role == MK_ROLE_NONE || (role & own->roles & MK_ROLE_BOTH) != role ||
        (suite->pairing_type == 1 && role != MK_ROLE_BOTH)) {
        return MK_BAD_ROLE;
    }
    if (memcmp(own->identity.address, peer->address, MK_ADDRESS_BYTES) == 0) {
        return MK_BAD_IDENTITY;
    }
    return suite->derive_key(suite, key, own, peer, role, yield);
}
