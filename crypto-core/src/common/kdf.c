#include <string.h>

#include "motekey/sha256.h"

void mk_kdf(uint8_t *out, size_t out_length, const uint8_t *secret, size_t secret_length,
            const uint8_t *info, size_t info_length) {
    uint8_t block[MK_SHA256_BYTES];
    for (uint32_t counter = 1; out_length > 0; counter++) {
        mk_sha256 hash;
        mk_sha256_init(&hash);
        mk_store_be32(block, counter);
        mk_sha256_update(&hash, block, 4);
        mk_sha256_update(&hash, secret, secret_length);
        mk_sha256_update(&hash, info, info_length);
        mk_sha256_final(&hash, block);

        size_t take = out_length < sizeof block ? out_length : sizeof block;
        memcpy(out, block, take);
        out += take;
        out_length -= take;
    }
    mk_wipe(block, sizeof block);
}
