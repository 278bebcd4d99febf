/* The stack's entry points: booting, and the order in which work is done. */
#include "internal.h"
#include "motekey/drbg.h"

void mk_node_start(mk_node *node, const mk_node_config *config, mk_link *links, uint16_t capacity,
                   const uint8_t seed[MK_SEED_BYTES], uint32_t boots, uint32_t now_ms,
                   const mk_yield *yield) {
    memset(node, 0, sizeof *node);
    node->config = *config;
    node->links = links;
    node->link_capacity = capacity;
    node->boots = boots + 1;

    mk_drbg drbg;
    uint8_t bytes[MK_SEED_BYTES + 4];
    memcpy(bytes, seed, MK_SEED_BYTES);
    mk_store_be32(bytes + MK_SEED_BYTES, node->boots);
    mk_drbg_init(&drbg, bytes, sizeof bytes, yield);
    mk_drbg_generate(&drbg, bytes, MK_BOOT_NONCE_BYTES + 4, yield);
    memcpy(node->boot_nonce, bytes, MK_BOOT_NONCE_BYTES);
    node->jitter = mk_load_be32(bytes + MK_BOOT_NONCE_BYTES) | 1U;
    mk_wipe(&drbg, sizeof drbg);
    mk_wipe(bytes, sizeof bytes);

    mk_discovery_start(node, now_ms);
}

void mk_node_persisted(mk_node *node) { node->persisted = true; }

void mk_node_poll(mk_node *node, uint32_t now_ms, bool radio_ready, mk_request *request) {
    request->kind = MK_REQUEST_NONE;
    /* The boot nonce stays unused until the count that made it can no longer come back. */
    if (!node->persisted) {
        request->kind = node->persist_requested ? MK_REQUEST_NONE : MK_REQUEST_PERSIST;
        request->boots = node->boots;
        node->persist_requested = true;
        return;
    }

    /* Frames go first, even if that means waiting for the radio: a derivation takes seconds. */
    bool frame_due = mk_discovery_poll(node, now_ms, radio_ready, request);
    for (uint16_t i = 0; !frame_due && i < node->link_count; i++) {
        frame_due = mk_link_poll(node, &node->links[i], now_ms, radio_ready, request);
    }
    if (frame_due || node->discovering || node->computing) {
        return;
    }

    mk_link *link = mk_table_next_to_derive(node);
    if (link != NULL) {
        link->state = MK_LINK_DERIVING;
        node->computing = true;
        request->kind = MK_REQUEST_COMPUTE;
        request->job.peer = link->peer;
        request->job.role = link->role;
    }
}

void mk_job_run(mk_job *job, const mk_node_config *config, const mk_yield *yield) {
    job->status = config->scheme->derive(config->suite, job->key, config->credential, &job->peer,
                                         job->role, yield);
}

static void take_key(const mk_node *node, mk_link *link, const mk_job *job, uint32_t now_ms) {
    if (job->status != MK_OK) {
        link->state = MK_LINK_REJECTED;
        mk_link_fail_messages(link);
    } else {
        link->state = MK_LINK_DERIVED;
        memcpy(link->key, job->key, MK_KEY_BYTES);
        if (!node->config.implicit_confirm || link->peer_waiting || link->outbox != NULL) {
            mk_link_begin_opening(link, now_ms);
        }
    }
    link->peer_waiting = false;
}

void mk_node_computed(mk_node *node, mk_job *job, uint32_t now_ms) {
    mk_link *link = mk_table_find(node, job->peer.address, job->role);
    node->computing = false;
    node->stats.derivations += job->status == MK_OK;
    /* A frame that arrived meanwhile may have given the link another identity. */
    if (link != NULL && link->state == MK_LINK_DERIVING) {
        take_key(node, link, job, now_ms);
    }
    mk_wipe(job, sizeof *job);
}

void mk_node_receive(mk_node *node, const uint8_t from[MK_ADDRESS_BYTES], const uint8_t *frame,
                     size_t length, uint32_t now_ms, mk_reception *reception) {
    mk_frame parsed;
    reception->outcome = MK_RECEIVED_OK;
    reception->link_confirmed = false;
    reception->length = 0;
    if (!mk_frame_parse(&parsed, from, frame, length) ||
        same_address(from, node->config.credential->identity.address)) {
        reception->outcome = MK_RECEIVED_MALFORMED;
    } else if (parsed.kind == MK_FRAME_OPEN) {
        mk_link_hear_open(node, &parsed, now_ms, reception);
    } else if (parsed.kind == MK_FRAME_DATA) {
        mk_link_hear_data(node, &parsed, reception);
    } else {
        mk_discovery_hear(node, &parsed, now_ms, reception);
    }
}

void mk_node_send(mk_node *node, mk_message *message, uint32_t now_ms) {
    mk_link *link = mk_node_link(node, message->to);
    if (link == NULL || link->state == MK_LINK_REJECTED || message->length == 0 ||
        message->length > MK_MAX_PAYLOAD_BYTES) {
        message->state = MK_MESSAGE_FAILED;
        return;
    }
    mk_message **end = &link->outbox;
    while (*end != NULL) {
        end = &(*end)->next;
    }
    *end = message;
    message->next = NULL;
    message->state = MK_MESSAGE_QUEUED;
    if (link->state == MK_LINK_DERIVED && !link->opening) {
        mk_link_begin_opening(link, now_ms);
    }
}
