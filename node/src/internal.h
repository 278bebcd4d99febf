/* What the stack's files share. */
#ifndef MOTEKEY_NODE_INTERNAL_H
#define MOTEKEY_NODE_INTERNAL_H

#include <string.h>

#include "motekey/node.h"

static inline bool is_due(uint32_t due_ms, uint32_t now_ms) { return now_ms - due_ms < 1UL << 31; }

/* Makes `request` a timer for `due_ms`, unless it is one for an earlier time. */
static inline void want_timer(mk_request *request, uint32_t due_ms) {
    if (request->kind != MK_REQUEST_TIMER || is_due(due_ms, request->timer_ms)) {
        request->kind = MK_REQUEST_TIMER;
        request->timer_ms = due_ms;
    }
}

static inline bool same_address(const uint8_t *a, const uint8_t *b) {
    return memcmp(a, b, MK_ADDRESS_BYTES) == 0;
}

static inline bool same_identity(const mk_identity *a, const mk_identity *b) {
    return memcmp(a, b, sizeof *a) == 0;
}

static inline bool same_boot(const mk_nonce *a, const mk_nonce *b) {
    return memcmp(a->boot, b->boot, MK_BOOT_NONCE_BYTES) == 0;
}

/* A number from 0 to `most`, for spreading timers. It is no secret. */
static inline uint32_t draw_jitter(mk_node *node, uint32_t most) {
    node->jitter ^= node->jitter << 13;
    node->jitter ^= node->jitter >> 17;
    node->jitter ^= node->jitter << 5;
    return node->jitter % (most + 1);
}

/* table.c */

mk_link *mk_table_find(const mk_node *node, const uint8_t *address, mk_role role);

/* The link for the sender of a hello or an OPEN frame, made if need be. Null if there is no room,
 * or if a confirmed link holds that address under another identity. Sets *fresh for a new link. */
mk_link *mk_table_admit(mk_node *node, const mk_frame *frame, mk_role role, bool *fresh);

/* The link whose key is needed most, or null. */
mk_link *mk_table_next_to_derive(const mk_node *node);

/* Takes the first message off the link's outbox. */
void mk_link_finish_message(mk_link *link, mk_message_state state);
void mk_link_fail_messages(mk_link *link);

/* discovery.c */

void mk_discovery_start(mk_node *node, uint32_t now_ms);
void mk_discovery_hear(mk_node *node, const mk_frame *hello, uint32_t now_ms,
                       mk_reception *reception);
void mk_discovery_prompt(mk_node *node, const uint8_t *address);

/* This and mk_link_poll return whether a frame is due. If the radio is ready they then make
 * `request` that frame; if none is due they may make it a timer. */
bool mk_discovery_poll(mk_node *node, uint32_t now_ms, bool radio_ready, mk_request *request);

/* link_send.c */

void mk_link_begin_opening(mk_link *link, uint32_t now_ms);

/* The peer claims to have rebooted: challenge it, and keep the session until it answers. */
void mk_link_begin_renewal(mk_link *link, const mk_nonce *claimed, uint32_t now_ms);

bool mk_link_poll(mk_node *node, mk_link *link, uint32_t now_ms, bool radio_ready,
                  mk_request *request);

mk_nonce mk_own_nonce(const mk_node *node, uint16_t generation);
void mk_count_protected_frame(mk_node *node, const mk_frame *frame);

/* link_receive.c */

void mk_link_hear_open(mk_node *node, mk_frame *frame, uint32_t now_ms, mk_reception *reception);
void mk_link_hear_data(mk_node *node, mk_frame *frame, mk_reception *reception);

#endif
