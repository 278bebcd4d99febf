/* Joining a head, and a head's side of it.
 *
 * A member talks to a head only on the link where the head plays the sink, and sends its reading
 * only once the head has answered on that link in this very round. An advert proves nothing. */
#include "internal.h"

#define ATTEMPTS_PER_CANDIDATE 3
#define ATTEMPTS (ATTEMPTS_PER_CANDIDATE * MK_HEAD_CANDIDATES)

void mk_member_hear_advert(mk_node *node, const mk_frame *advert, int8_t rssi_dbm) {
    mk_cluster *cluster = &node->cluster;
    if (cluster->phase != MK_PHASE_ADVERTS || cluster->is_head || mk_is_station(node)) {
        return;
    }
    /* A head that failed to prove its key before goes last, or a few loud liars would crowd out
     * every honest head for good. */
    const mk_link *link =
        mk_node_link_as(node, advert->sender.address, mk_reporting_role(node->config.scheme));
    if (link != NULL &&
        (has_no_key(link) || link->gave_up || (link->state == MK_LINK_DERIVED && link->wanted))) {
        rssi_dbm = INT8_MIN;
    }
    uint8_t place = 0;
    for (uint8_t i = 0; i < cluster->candidate_count; i++) {
        if (same_identity(&cluster->candidates[i].identity, &advert->sender)) {
            return;
        }
        place += cluster->candidates[i].rssi_dbm >= rssi_dbm;
    }
    if (place == MK_HEAD_CANDIDATES) {
        return;
    }
    cluster->candidate_count += cluster->candidate_count < MK_HEAD_CANDIDATES;
    mk_head_candidate *candidate = &cluster->candidates[place];
    memmove(candidate + 1, candidate, (cluster->candidate_count - 1U - place) * sizeof *candidate);
    candidate->identity = advert->sender;
    candidate->nonce = advert->sender_nonce;
    candidate->rssi_dbm = rssi_dbm;
    candidate->join_unsent = false;
}

static void attempt_join(mk_node *node, uint32_t now_ms) {
    mk_cluster *cluster = &node->cluster;
    int turn = cluster->join_attempts++ / ATTEMPTS_PER_CANDIDATE;
    mk_head_candidate *candidate = &cluster->candidates[turn % cluster->candidate_count];
    mk_frame advert;
    advert.kind = MK_FRAME_ADVERT;
    advert.sender = candidate->identity;
    advert.sender_nonce = candidate->nonce;
    bool fresh;
    mk_link *link = mk_table_admit(node, &advert, mk_reporting_role(node->config.scheme), &fresh);
    candidate->join_unsent = link != NULL && !has_no_key(link);
    if (candidate->join_unsent) {
        uint32_t percent = (MK_JOINING_END_PERCENT - MK_ADVERTS_END_PERCENT - 10) / ATTEMPTS;
        cluster->join_due_ms = now_ms + node->config.clusters.round_ms / 100 * percent;
        mk_link_want(link, now_ms);
    }
}

static bool send_service(mk_node *node, const mk_link *link, mk_service service) {
    uint8_t payload[MK_READING_BYTES] = {(uint8_t)service};
    store_be16(payload + 1, node->cluster.round);
    store_be16(payload + MK_JOIN_BYTES, node->cluster.sensed);
    return mk_queue_add(node, link, NULL, payload,
                        service == MK_SERVICE_READING ? MK_READING_BYTES : MK_JOIN_BYTES);
}

void mk_member_poll(mk_node *node, uint32_t now_ms, mk_request *request) {
    mk_cluster *cluster = &node->cluster;
    if (cluster->phase != MK_PHASE_JOINING || cluster->joined || cluster->candidate_count == 0) {
        return;
    }
    while (cluster->join_attempts < ATTEMPTS && is_due(cluster->join_due_ms, now_ms)) {
        attempt_join(node, now_ms);
    }
    if (cluster->join_attempts < ATTEMPTS) {
        want_timer(request, cluster->join_due_ms);
    }
    /* A head that was passed over may only have been busy, so its link still counts. */
    for (uint8_t i = 0; i < cluster->candidate_count; i++) {
        mk_head_candidate *candidate = &cluster->candidates[i];
        const mk_link *link = mk_node_link_as(node, candidate->identity.address,
                                              mk_reporting_role(node->config.scheme));
        if (candidate->join_unsent && link != NULL && link->state == MK_LINK_CONFIRMED) {
            candidate->join_unsent = !send_service(node, link, MK_SERVICE_JOIN);
        }
    }
}

void mk_head_add_reading(mk_node *node, uint16_t value) {
    mk_aggregate *aggregate = &node->cluster.aggregate;
    aggregate->least = aggregate->count == 0 || value < aggregate->least ? value : aggregate->least;
    aggregate->most = value > aggregate->most ? value : aggregate->most;
    aggregate->sum += value;
    aggregate->count++;
}

static bool is_candidate(const mk_cluster *cluster, const mk_identity *peer) {
    for (uint8_t i = 0; i < cluster->candidate_count; i++) {
        if (same_identity(&cluster->candidates[i].identity, peer)) {
            return true;
        }
    }
    return false;
}

uint8_t mk_cluster_hear(mk_node *node, const mk_link *from, const uint8_t *payload,
                        uint8_t length) {
    mk_cluster *cluster = &node->cluster;
    const uint8_t service = payload[0];
    if (length != (service == MK_SERVICE_READING ? MK_READING_BYTES : MK_JOIN_BYTES) ||
        cluster->phase != MK_PHASE_JOINING || load_be16(payload + 1) != cluster->round) {
        return MK_NEWS_NONE;
    }
    const mk_role as_member = mk_reporting_role(node->config.scheme);
    if (cluster->is_head && from->role == mk_role_opposite(as_member)) {
        if (service == MK_SERVICE_JOIN) {
            (void)send_service(node, from, MK_SERVICE_ACCEPT);
        } else if (service == MK_SERVICE_READING) {
            mk_head_add_reading(node, load_be16(payload + MK_JOIN_BYTES));
            return MK_NEWS_READING;
        }
    } else if (service == MK_SERVICE_ACCEPT && from->role == as_member && !cluster->joined &&
               is_candidate(cluster, &from->peer) && send_service(node, from, MK_SERVICE_READING)) {
        cluster->joined = true;
        cluster->stats.readings_sent++;
        return MK_NEWS_JOINED;
    }
    return MK_NEWS_NONE;
}
