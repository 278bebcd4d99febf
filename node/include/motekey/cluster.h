/* Data collection in LEACH-style rounds. docs/clusters.md describes a round. */
#ifndef MOTEKEY_CLUSTER_H
#define MOTEKEY_CLUSTER_H

#include "motekey/frame.h"

MK_BEGIN_DECLS

#define MK_WHOLE_ROUND 256
#define MK_HEAD_CANDIDATES 3
#define MK_AGGREGATE_FRAME_BYTES 46

typedef struct {
    uint16_t rounds; /* 0 turns clustering off */
    uint32_t round_ms;
    /* A node with a sink secret is a head once in this long, with MK_WHOLE_ROUND to the round. */
    uint32_t head_period;
    mk_identity station;
    /* Null under a pairing scheme. Otherwise the key of mk_preload_station_key, or on the base
     * station the secret behind them all. */
    const uint8_t *station_key;
} mk_cluster_config;

typedef struct {
    uint16_t round;
    uint16_t count;
    uint16_t least, most;
    uint32_t sum;
} mk_aggregate;

typedef struct {
    mk_identity identity;
    mk_nonce nonce;
    int8_t rssi_dbm;
    bool join_unsent; /* JOIN goes out as soon as the link is confirmed */
} mk_head_candidate;

typedef struct {
    uint32_t rounds_led;
    uint32_t readings_taken;
    uint32_t readings_sent; /* to a head, or as a head into its own aggregate */
    uint32_t orphaned;      /* rounds in which it found no head */
} mk_cluster_stats;

typedef enum {
    MK_PHASE_OFF,
    MK_PHASE_WAITING,
    MK_PHASE_ADVERTS,
    MK_PHASE_JOINING,
    MK_PHASE_CLOSED
} mk_round_phase;

/* A node's part in the present round. Hosts may read it. */
typedef struct {
    uint8_t phase; /* mk_round_phase */
    uint16_t round;
    uint32_t round_start_ms;
    uint32_t phase_end_ms;
    uint16_t sensed;

    bool is_head;
    bool led_this_period;
    uint8_t adverts_left;
    uint32_t advert_due_ms;
    mk_aggregate aggregate;
    bool has_station_key;
    uint8_t station_key[MK_KEY_BYTES];

    mk_head_candidate candidates[MK_HEAD_CANDIDATES]; /* the strongest first */
    uint8_t candidate_count;
    uint8_t join_attempts;
    uint32_t join_due_ms;
    bool joined;

    bool has_parent;
    bool heard_beacon;
    bool beacon_due;
    uint8_t hops;
    uint8_t parent[MK_ADDRESS_BYTES];
    uint32_t beacon_due_ms;

    mk_cluster_stats stats;
} mk_cluster;

/* A pre-distributed scheme may leave a node no key with the base station, so each gets its own. */
void mk_preload_station_key(uint8_t key[MK_KEY_BYTES], const uint8_t station_secret[MK_KEY_BYTES],
                            const uint8_t address[MK_ADDRESS_BYTES]);

/* Verifies and decodes a parsed AGGREGATE frame. The caller must refuse a head's round that it has
 * already seen. */
bool mk_station_open(mk_aggregate *aggregate, mk_frame *frame, const mk_identity *station,
                     const uint8_t key[MK_KEY_BYTES]);

MK_END_DECLS
#endif
