/* Hellos: how neighbours learn each other's identities, roles and nonces. */
#include "internal.h"

#define MIN_PROMPT_INTERVAL_MS 1000

static uint32_t slot_ms(const mk_node *node) {
    return node->config.discovery_ms / node->config.hellos;
}

/* Each hello goes out at a random time in a slot of its own. */
static void schedule_hello(mk_node *node, uint32_t slot_start_ms) {
    node->hello_slot_ms = slot_start_ms;
    node->hello_due_ms = slot_start_ms + draw_jitter(node, slot_ms(node));
}

void mk_discovery_announce(mk_node *node, uint32_t now_ms) {
    if (node->hellos_left == 0) {
        node->hellos_left = node->config.hellos;
        schedule_hello(node, now_ms);
    }
}

void mk_discovery_start(mk_node *node, uint32_t now_ms) {
    /* Derivations all take the same time. Without the jitter, nodes that booted together would
     * finish each one together, and their frames would collide. */
    uint32_t duration = node->config.discovery_ms;
    node->discovering = true;
    node->discovery_end_ms = now_ms + duration + draw_jitter(node, duration / 2);
    mk_discovery_announce(node, now_ms);
}

void mk_discovery_prompt(mk_node *node, const uint8_t *address, uint32_t now_ms) {
    if (same_address(node->prompt_address, address) &&
        now_ms - node->prompted_ms < MIN_PROMPT_INTERVAL_MS + node->config.derive_ms) {
        return;
    }
    memcpy(node->prompt_address, address, MK_ADDRESS_BYTES);
    node->prompted_ms = now_ms;
    node->prompt_due = true;
}

void mk_discovery_hear(mk_node *node, const mk_frame *hello, uint32_t now_ms,
                       mk_reception *reception) {
    const mk_credential *own = &node->config.credential;
    const uint8_t *address = hello->sender.address;
    mk_role role =
        mk_link_role(node->config.scheme, own->identity.address, own->roles, address, hello->role);
    if (hello->role == MK_ROLE_SOURCE) {
        /* It may have deleted its sink secret since its last hello. */
        mk_link *futile = mk_node_link_as(node, address, MK_ROLE_SOURCE);
        if (futile != NULL && futile->state != MK_LINK_CONFIRMED) {
            mk_table_remove(node, futile);
        }
    }
    bool fresh = false;
    mk_link *link = role == MK_ROLE_NONE ? NULL : mk_table_admit(node, hello, role, &fresh);
    if (link == NULL) {
        reception->outcome = MK_RECEIVED_NO_LINK;
        return;
    }
    bool rebooted = !same_boot(&link->peer_nonce, &hello->sender_nonce);
    if (fresh || rebooted || (hello->kind == MK_FRAME_PROMPT && link->state != MK_LINK_CONFIRMED)) {
        mk_discovery_announce(node, now_ms); /* it may have missed our hellos */
    }
    if (link->state != MK_LINK_CONFIRMED) {
        link->peer_nonce = rebooted ? hello->sender_nonce : link->peer_nonce;
    } else if (rebooted) {
        mk_link_begin_renewal(link, &hello->sender_nonce, now_ms);
    } else if (hello->kind == MK_FRAME_PROMPT && !link->opening) {
        mk_link_begin_opening(link, now_ms);
    }
}

void mk_write_hello(const mk_node *node, mk_frame_kind kind, mk_request *request) {
    mk_frame hello;
    memset(&hello, 0, sizeof hello);
    hello.kind = (uint8_t)kind;
    hello.role = node->config.credential.roles;
    hello.sender = node->config.credential.identity;
    hello.sender_nonce = mk_own_nonce(node, 0);
    request->kind = MK_REQUEST_SEND;
    request->broadcast = kind != MK_FRAME_PROMPT;
    memcpy(request->to, node->prompt_address, MK_ADDRESS_BYTES);
    request->frame_length = mk_frame_write(request->frame, &hello, NULL);
}

bool mk_discovery_poll(mk_node *node, uint32_t now_ms, bool radio_ready, mk_request *request) {
    if (node->prompt_due) {
        if (radio_ready) {
            mk_write_hello(node, MK_FRAME_PROMPT, request);
            node->prompt_due = false;
        }
        return true;
    }
    if (node->hellos_left > 0 && is_due(node->hello_due_ms, now_ms)) {
        if (radio_ready) {
            mk_write_hello(node, MK_FRAME_HELLO, request);
            node->hellos_left--;
            schedule_hello(node, node->hello_slot_ms + slot_ms(node));
        }
        return true;
    }
    if (node->hellos_left > 0) {
        want_timer(request, node->hello_due_ms);
    }
    if (node->discovering && is_due(node->discovery_end_ms, now_ms)) {
        node->discovering = false;
        mk_deletion_after_discovery(node);
    }
    if (node->discovering) {
        want_timer(request, node->discovery_end_ms);
    }
    return false;
}
