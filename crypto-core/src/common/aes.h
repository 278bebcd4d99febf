/* The implementations behind mk_aes128_encrypt. */
#ifndef MOTEKEY_AES_H
#define MOTEKEY_AES_H

#include "motekey/ccm.h"

MK_BEGIN_DECLS

void mk_aes128_portable(uint8_t block[MK_AES_BLOCK_BYTES], const uint8_t key[MK_KEY_BYTES]);
void mk_aes128_x86_64(uint8_t block[MK_AES_BLOCK_BYTES], const uint8_t key[MK_KEY_BYTES]);

MK_END_DECLS
#endif
