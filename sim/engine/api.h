/* The engine's C interface, which motekey_sim loads. Times are in nanoseconds. Every field is 8
 * bytes wide, so that NumPy can share the arrays. */
#ifndef MOTEKEY_SIM_API_H
#define MOTEKEY_SIM_API_H

#include "motekey/base.h"

MK_BEGIN_DECLS

typedef struct {
    const char *scheme;
    const char *suite;
    uint64_t seed;
    int64_t threads;
    int64_t modelled;
    int64_t min_time_ns;
    int64_t max_time_ns;

    int64_t max_neighbours;
    int64_t discovery_ms;
    int64_t hellos;
    int64_t retries;
    int64_t on_demand;
    int64_t implicit_confirm;

    int64_t boot_ns;
    int64_t frame_ns;     /* to seal or open a frame */
    int64_t block_ns;     /* and for each 16 bytes of its payload */
    int64_t derive_ns[4]; /* by mk_role */

    int64_t any_overlap_collides; /* otherwise the ratio of signal to interference decides */
    double loss;
    int64_t awake_ns; /* of each period */
    int64_t period_ns;
    int64_t queue_frames;

    int64_t traffic_peers;
    int64_t traffic_messages;
    int64_t traffic_bytes;
} mk_sim_config;

typedef struct {
    uint64_t address;
    int64_t roles;
} mk_sim_node;

/* Two nodes that affect each other. `power` is relative to the receiver's sensitivity: from 1 up
 * they are a link, and below that they only interfere. */
typedef struct {
    int64_t a;
    int64_t b;
    double power;
} mk_sim_pair;

typedef struct {
    int64_t tweak;
    int64_t secret_bytes;
    int64_t link_keys;
    int64_t derivations;
    int64_t overflows;
    int64_t evictions;
    int64_t retries;
    int64_t messages_offered;
    int64_t messages_received;
    int64_t cpu_ns;
    int64_t cpu_sleep_ns;
    int64_t radio_tx_ns;
    int64_t radio_rx_ns;
    int64_t radio_listen_ns;
    int64_t radio_off_ns;
} mk_sim_node_result;

typedef struct {
    int64_t role_of_a; /* MK_ROLE_NONE if the scheme has no key for the pair */
    int64_t mismatch;
    int64_t keyed_ns; /* -1 if it is not keyed at the end */
} mk_sim_pair_result;

/* Each transmission counts once in `addressed` for every node in range that it is meant for, and
 * each of those ends as `delivered` or in one of the next five. */
typedef struct {
    int64_t sent;
    int64_t bytes;
    int64_t acks;
    int64_t addressed;
    int64_t delivered;
    int64_t collision;
    int64_t half_duplex;
    int64_t noise;
    int64_t duplicate;
    int64_t queue_full;
    int64_t channel_busy; /* frames that the sender gave up on */
    int64_t no_ack;
} mk_sim_frames;

typedef struct {
    int64_t duration_ns;
    int64_t timed_out;
    mk_sim_frames frames;
    mk_sim_node_result *nodes;
    mk_sim_pair_result *pairs;
    char error[256];
} mk_sim_result;

/* Shared with a thread that watches the run, and may set `cancel`. */
typedef struct {
    int64_t nodes_issued;
    int64_t derivations;
    int64_t cancel;
} mk_sim_progress;

typedef struct {
    const char *name; /* null past the last scheme */
    int64_t pairing_type;
    int64_t pairings;
    int64_t directional;
} mk_sim_scheme;

mk_sim_scheme mk_sim_scheme_at(size_t index);

/* The caller provides result->nodes and result->pairs. On failure result->error says why. */
bool mk_sim_run(const mk_sim_config *config, const mk_sim_node *nodes, size_t node_count,
                const mk_sim_pair *pairs, size_t pair_count, mk_sim_progress *progress,
                mk_sim_result *result);

MK_END_DECLS
#endif
