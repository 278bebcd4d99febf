/* Path keys, after Eschenauer and Gligor. Where two neighbours share no secret, the lower address
 * makes a key and offers it through each directly keyed neighbour in turn, until one can pass it
 * on. */
#include "internal.h"

#define ADDRESS_AT 1
#define KEY_AT (ADDRESS_AT + MK_ADDRESS_BYTES)
#define OFFER_INTERVAL_MS 400

static bool is_helper(const mk_link *link) {
    return link->state == MK_LINK_CONFIRMED && !link->by_path;
}

static bool lacks_key(const mk_link *link) {
    return link->state == MK_LINK_KEYLESS || (link->by_path && link->state != MK_LINK_CONFIRMED);
}

static void install(mk_link *link, const uint8_t *key) {
    memcpy(link->key, key, MK_KEY_BYTES);
    link->state = MK_LINK_DERIVED;
    link->by_path = true;
}

/* The secret moves on with each key, so a capture does not give away earlier ones. */
static void draw_key(mk_node *node, uint8_t key[MK_KEY_BYTES]) {
    uint8_t next[MK_KEY_BYTES] = {1};
    memset(key, 0, MK_KEY_BYTES);
    mk_aes128_encrypt(key, node->path_secret);
    mk_aes128_encrypt(next, node->path_secret);
    memcpy(node->path_secret, next, sizeof next);
    mk_wipe(next, sizeof next);
}

static void send_key(mk_node *node, const mk_link *via, mk_service service, const uint8_t *far_end,
                     const uint8_t *key) {
    uint8_t payload[MK_PATH_BYTES] = {(uint8_t)service};
    memcpy(payload + ADDRESS_AT, far_end, MK_ADDRESS_BYTES);
    memcpy(payload + KEY_AT, key, MK_KEY_BYTES);
    (void)mk_queue_add(node, via, NULL, payload, sizeof payload);
    mk_wipe(payload, sizeof payload);
}

static const mk_link *next_helper(const mk_node *node, const mk_link *link) {
    bool ours_to_offer = lacks_key(link) && memcmp(node->config.credential.identity.address,
                                                   link->peer.address, MK_ADDRESS_BYTES) < 0;
    for (uint16_t i = link->helpers_tried; ours_to_offer && i < node->link_count; i++) {
        if (is_helper(&node->links[i])) {
            return &node->links[i];
        }
    }
    return NULL;
}

void mk_path_poll(mk_node *node, uint32_t now_ms, mk_request *request) {
    if (!node->config.path_keys) {
        return;
    }
    for (uint16_t i = 0; i < node->link_count; i++) {
        mk_link *link = &node->links[i];
        const mk_link *helper = next_helper(node, link);
        if (helper == NULL) {
            continue;
        }
        if (is_due(node->path_due_ms, now_ms)) {
            /* A fresh key each time: a helper that could not pass it on has still seen it. */
            uint8_t key[MK_KEY_BYTES];
            draw_key(node, key);
            install(link, key);
            send_key(node, helper, MK_SERVICE_PATH_OFFER, link->peer.address, key);
            mk_wipe(key, sizeof key);
            link->helpers_tried = (uint16_t)(helper - node->links + 1);
            uint32_t interval = OFFER_INTERVAL_MS + node->config.discovery_ms / 4;
            node->path_due_ms = now_ms + interval + draw_jitter(node, interval / 2);
        }
        want_timer(request, node->path_due_ms);
        return;
    }
}

void mk_path_hear(mk_node *node, const mk_link *from, const uint8_t *payload, uint32_t now_ms) {
    mk_link *far_end = mk_node_link(node, payload + ADDRESS_AT);
    if (!node->config.path_keys || far_end == NULL || !is_helper(from)) {
        return;
    }
    if (payload[0] == MK_SERVICE_PATH_OFFER && is_helper(far_end)) {
        send_key(node, far_end, MK_SERVICE_PATH_KEY, from->peer.address, payload + KEY_AT);
    } else if (payload[0] == MK_SERVICE_PATH_KEY && lacks_key(far_end)) {
        install(far_end, payload + KEY_AT);
        mk_link_begin_opening(far_end, now_ms);
    }
}
