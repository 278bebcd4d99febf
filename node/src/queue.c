/* The stack's own outgoing frames, first in first out. */
#include "internal.h"

bool mk_queue_add(mk_node *node, const mk_link *link, const uint8_t *to, const uint8_t *bytes,
                  uint8_t length) {
    if (node->queue_count == node->queue_capacity) {
        node->stats.queue_drops++;
        return false;
    }
    mk_queued *entry = &node->queue[node->queue_count++];
    memcpy(entry->to, link != NULL ? link->peer.address : to, MK_ADDRESS_BYTES);
    entry->role = link != NULL ? link->role : MK_ROLE_NONE;
    entry->length = length;
    memcpy(entry->bytes, bytes, length);
    return true;
}

static void send_first(mk_node *node, mk_request *request) {
    const mk_queued *entry = node->queue;
    if (entry->role == MK_ROLE_NONE) {
        request->kind = MK_REQUEST_SEND;
        request->broadcast = false;
        memcpy(request->to, entry->to, MK_ADDRESS_BYTES);
        request->frame_length = entry->length;
        memcpy(request->frame, entry->bytes, entry->length);
        return;
    }
    const mk_link *link = mk_node_link_as(node, entry->to, entry->role);
    if (link != NULL && link->state == MK_LINK_CONFIRMED && node->sent_counter != UINT32_MAX) {
        mk_link_write(node, link, MK_FRAME_SERVICE, entry->bytes, entry->length, request);
    }
}

bool mk_queue_poll(mk_node *node, bool radio_ready, mk_request *request) {
    while (node->queue_count > 0 && radio_ready && request->kind != MK_REQUEST_SEND) {
        send_first(node, request);
        node->queue_count--;
        memmove(node->queue, node->queue + 1, node->queue_count * sizeof(mk_queued));
        mk_wipe(node->queue + node->queue_count, sizeof(mk_queued));
    }
    return node->queue_count > 0 || request->kind == MK_REQUEST_SEND;
}
