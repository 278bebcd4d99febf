#include "motekey/frame.h"

#include <string.h>

#define VERSION 1
#define VERSION_AND_CONTROL_BYTES 2
#define EPOCH_AND_TWEAK_BYTES (MK_IDENTITY_BYTES - MK_ADDRESS_BYTES)
#define COUNTER_BYTES 4

/* What a tag covers beside the payload. The order of the fields gives the direction. */
typedef struct {
    uint8_t version;
    uint8_t control;
    mk_identity sender;
    mk_identity receiver;
    mk_nonce sender_nonce;
    mk_nonce receiver_nonce;
} transcript;

typedef struct {
    uint8_t key[MK_KEY_BYTES];
    uint8_t nonce[MK_CCM_NONCE_BYTES];
    transcript header;
} ccm_inputs;

static uint8_t control_byte(const mk_frame *frame) {
    return (uint8_t)(frame->kind | frame->role << 4 | frame->held_id << 6);
}

/* A direction's session key is AES(sender's boot nonce || receiver's) under the pairwise key. It
 * costs one block, so it is made for each frame and takes no RAM in the neighbour table. */
static void prepare(ccm_inputs *inputs, const mk_frame *frame, const uint8_t *pairwise_key) {
    memcpy(inputs->key, frame->sender_nonce.boot, MK_BOOT_NONCE_BYTES);
    memcpy(inputs->key + MK_BOOT_NONCE_BYTES, frame->receiver_nonce.boot, MK_BOOT_NONCE_BYTES);
    mk_aes128_encrypt(inputs->key, pairwise_key);

    memcpy(inputs->nonce, frame->sender.address, MK_ADDRESS_BYTES);
    mk_store_be32(inputs->nonce + MK_ADDRESS_BYTES, frame->counter);
    inputs->nonce[MK_CCM_NONCE_BYTES - 1] = control_byte(frame);

    inputs->header.version = VERSION;
    inputs->header.control = control_byte(frame);
    inputs->header.sender = frame->sender;
    inputs->header.receiver = frame->receiver;
    inputs->header.sender_nonce = frame->sender_nonce;
    inputs->header.receiver_nonce = frame->receiver_nonce;
}

static uint8_t *put(uint8_t *at, const void *field, size_t length) {
    if (length > 0) {
        memcpy(at, field, length);
    }
    return at + length;
}

static const uint8_t *take(const uint8_t *at, void *field, size_t length) {
    memcpy(field, at, length);
    return at + length;
}

uint8_t mk_frame_write(uint8_t bytes[MK_MAX_FRAME_BYTES], const mk_frame *frame,
                       const uint8_t *key) {
    uint8_t *at = bytes;
    *at++ = VERSION;
    *at++ = control_byte(frame);
    if (frame->kind != MK_FRAME_DATA) {
        at = put(at, (const uint8_t *)&frame->sender + MK_ADDRESS_BYTES, EPOCH_AND_TWEAK_BYTES);
    }
    if (frame->kind < MK_FRAME_OPEN) {
        return (uint8_t)(put(at, frame->sender_nonce.boot, MK_BOOT_NONCE_BYTES) - bytes);
    }
    if (frame->kind == MK_FRAME_OPEN) {
        at = put(at, &frame->sender_nonce, sizeof(mk_nonce));
        at = put(at, &frame->receiver_nonce, sizeof(mk_nonce));
    }
    mk_store_be32(at, frame->counter);
    uint8_t *text = at + COUNTER_BYTES;
    uint8_t *tag = put(text, frame->payload, frame->payload_length);

    ccm_inputs inputs;
    prepare(&inputs, frame, key);
    (void)mk_ccm_seal(inputs.key, inputs.nonce, (const uint8_t *)&inputs.header,
                      sizeof inputs.header, text, frame->payload_length, tag);
    mk_wipe(inputs.key, sizeof inputs.key);
    return (uint8_t)(tag + MK_CCM_TAG_BYTES - bytes);
}

/* The length of a frame of this kind without a payload. */
static size_t bare_length(uint8_t kind) {
    const size_t data = VERSION_AND_CONTROL_BYTES + COUNTER_BYTES + MK_CCM_TAG_BYTES;
    if (kind < MK_FRAME_OPEN) {
        return VERSION_AND_CONTROL_BYTES + EPOCH_AND_TWEAK_BYTES + MK_BOOT_NONCE_BYTES;
    }
    return kind == MK_FRAME_OPEN ? data + EPOCH_AND_TWEAK_BYTES + 2 * sizeof(mk_nonce) : data;
}

bool mk_frame_parse(mk_frame *frame, const uint8_t from[MK_ADDRESS_BYTES], const uint8_t *bytes,
                    size_t length) {
    memset(frame, 0, sizeof *frame);
    if (length < VERSION_AND_CONTROL_BYTES || bytes[0] != VERSION) {
        return false;
    }
    frame->kind = bytes[1] & 0x0f;
    frame->role = (bytes[1] >> 4) & MK_ROLE_BOTH;
    frame->held_id = bytes[1] >> 6;
    size_t bare = bare_length(frame->kind);
    size_t most = frame->kind < MK_FRAME_OPEN ? bare : bare + MK_MAX_PAYLOAD_BYTES;
    if (frame->kind > MK_FRAME_DATA || length < bare || length > most) {
        return false;
    }

    const uint8_t *at = bytes + VERSION_AND_CONTROL_BYTES;
    memcpy(frame->sender.address, from, MK_ADDRESS_BYTES);
    if (frame->kind != MK_FRAME_DATA) {
        at = take(at, (uint8_t *)&frame->sender + MK_ADDRESS_BYTES, EPOCH_AND_TWEAK_BYTES);
    }
    if (frame->kind < MK_FRAME_OPEN) {
        (void)take(at, frame->sender_nonce.boot, MK_BOOT_NONCE_BYTES);
        return true;
    }
    if (frame->kind == MK_FRAME_OPEN) {
        at = take(at, &frame->sender_nonce, sizeof(mk_nonce));
        at = take(at, &frame->receiver_nonce, sizeof(mk_nonce));
    }
    frame->counter = mk_load_be32(at);
    frame->payload = at + COUNTER_BYTES;
    frame->payload_length = (uint8_t)(length - bare);
    return true;
}

bool mk_frame_open(uint8_t payload[MK_MAX_PAYLOAD_BYTES], const mk_frame *frame,
                   const uint8_t key[MK_KEY_BYTES]) {
    ccm_inputs inputs;
    prepare(&inputs, frame, key);
    memcpy(payload, frame->payload, frame->payload_length);
    mk_status status =
        mk_ccm_open(inputs.key, inputs.nonce, (const uint8_t *)&inputs.header, sizeof inputs.header,
                    payload, frame->payload_length, frame->payload + frame->payload_length);
    mk_wipe(inputs.key, sizeof inputs.key);
    return status == MK_OK;
}
