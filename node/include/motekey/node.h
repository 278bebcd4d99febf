/* The protocol stack of one node: a state machine with no I/O, heap or globals.
 *
 * The host reports events (mk_node_receive, mk_node_computed, mk_node_persisted, mk_node_send) and,
 * after each one, calls mk_node_poll until it asks for nothing more. Times are milliseconds on any
 * clock, and may wrap around. */
#ifndef MOTEKEY_NODE_H
#define MOTEKEY_NODE_H

#include "motekey/frame.h"
#include "motekey/scheme.h"

MK_BEGIN_DECLS

#define MK_SEED_BYTES 32

typedef struct {
    const mk_scheme *scheme;
    const mk_suite *suite;
    const mk_credential *credential;
    uint32_t derive_ms; /* what one derivation takes on a mote, up to an hour; timers scale by it */
    uint32_t discovery_ms; /* the hellos are spread over this time, and computing starts after it */
    uint8_t hellos;        /* at least 1 */
    uint8_t retries;       /* of an unanswered OPEN frame */
    bool on_demand;        /* derive a key at first use, and not for every neighbour */
    bool implicit_confirm; /* let the first payload confirm the key */
} mk_node_config;

typedef enum { MK_MESSAGE_QUEUED, MK_MESSAGE_SENT, MK_MESSAGE_FAILED } mk_message_state;

/* The caller's memory, payload included, which the stack holds on to while it is queued. */
typedef struct mk_message {
    uint8_t to[MK_ADDRESS_BYTES];
    const uint8_t *payload;
    uint8_t length; /* 1 to MK_MAX_PAYLOAD_BYTES */
    uint8_t state;  /* mk_message_state */
    struct mk_message *next;
} mk_message;

typedef enum {
    MK_LINK_HEARD,
    MK_LINK_DERIVING,
    MK_LINK_REJECTED, /* the identity is not one that a KGC would issue */
    MK_LINK_DERIVED,
    MK_LINK_CONFIRMED /* the peer has proved the key */
} mk_link_state;

/* An entry of the neighbour table. Hosts may read it. */
typedef struct {
    mk_identity peer;
    mk_role role;  /* ours */
    uint8_t state; /* mk_link_state */
    uint8_t key[MK_KEY_BYTES];
    uint16_t generation; /* of our nonce */
    mk_nonce peer_nonce;
    mk_nonce claimed_nonce; /* while renewing: what the peer says since a reboot, not yet proved */
    uint32_t received_counter;
    mk_message *outbox;
    uint32_t open_due_ms;
    uint8_t opens_sent;
    uint8_t held_id;          /* of the latest payload that we put in an OPEN frame */
    uint8_t received_held_id; /* of the latest such payload from the peer */
    bool holding;             /* that payload is still first in the outbox */
    bool peer_waiting;        /* the peer sent OPEN before we had the key */
    bool opening;             /* we send OPEN until it is answered */
    bool renewing;
    bool answer_due;
    bool gave_up;
} mk_link;

typedef struct {
    uint32_t derivations;
    uint32_t overflows; /* introductions turned away by a full table */
    uint32_t evictions;
    uint32_t retries;
    uint32_t protected_frames; /* sealed or opened, with */
    uint32_t protected_blocks; /* this many 16-byte blocks of payload: what a simulator charges */
} mk_node_stats;

typedef struct {
    mk_node_config config;
    mk_link *links;
    uint16_t link_capacity;
    uint16_t link_count;
    uint32_t boots;
    uint32_t sent_counter; /* one for all links, so that no eviction can repeat a CCM nonce */
    uint32_t jitter;
    uint8_t boot_nonce[MK_BOOT_NONCE_BYTES];
    uint32_t hello_slot_ms;
    uint32_t hello_due_ms;
    uint32_t discovery_end_ms;
    uint8_t hellos_left;
    uint8_t prompt_address[MK_ADDRESS_BYTES];
    bool prompt_due;
    bool discovering;
    bool computing;
    bool persist_requested;
    bool persisted;
    mk_node_stats stats;
} mk_node;

/* One key derivation. It refers to no node, so it may run on any thread. */
typedef struct {
    mk_identity peer;
    mk_role role;
    mk_status status;
    uint8_t key[MK_KEY_BYTES];
} mk_job;

typedef enum {
    MK_REQUEST_NONE,    /* poll again after the next event, or when the radio is ready */
    MK_REQUEST_TIMER,   /* the same, but at `timer_ms` at the latest */
    MK_REQUEST_PERSIST, /* store `boots` durably, then call mk_node_persisted */
    MK_REQUEST_SEND,    /* transmit `frame` */
    MK_REQUEST_COMPUTE  /* call mk_job_run on `job`, then mk_node_computed */
} mk_request_kind;

typedef struct {
    uint8_t kind; /* mk_request_kind */
    uint32_t timer_ms;
    uint32_t boots;
    mk_job job;
    bool broadcast;
    uint8_t to[MK_ADDRESS_BYTES];
    uint8_t frame_length;
    uint8_t frame[MK_MAX_FRAME_BYTES];
} mk_request;

typedef enum {
    MK_RECEIVED_OK,
    MK_RECEIVED_BEFORE_KEY, /* the identity is remembered; the sender will repeat the frame */
    MK_RECEIVED_MALFORMED,
    MK_RECEIVED_NO_LINK, /* the table is full, the scheme has no such key, or the peer is unknown */
    MK_RECEIVED_BAD_TAG,
    MK_RECEIVED_STALE /* authentic, but replayed or from another session */
} mk_receive_outcome;

typedef struct {
    uint8_t outcome;     /* mk_receive_outcome */
    bool link_confirmed; /* this frame proved the key for the first time */
    uint8_t length;      /* of an authentic payload; 0 if there is none */
    uint8_t payload[MK_MAX_PAYLOAD_BYTES];
} mk_reception;

/* Boots the node. `config` is copied; what it points to, and `links`, must outlive the node.
 *
 * `seed` is secret, and fresh at every flashing. `boots` is the value last persisted, or 0 after
 * flashing. Together they ensure that no nonce is ever used twice. */
void mk_node_start(mk_node *node, const mk_node_config *config, mk_link *links, uint16_t capacity,
                   const uint8_t seed[MK_SEED_BYTES], uint32_t boots, uint32_t now_ms,
                   const mk_yield *yield);

/* What the node wants next. It asks to send only if `radio_ready`. */
void mk_node_poll(mk_node *node, uint32_t now_ms, bool radio_ready, mk_request *request);

void mk_node_persisted(mk_node *node);

/* Takes seconds on a mote. */
void mk_job_run(mk_job *job, const mk_node_config *config, const mk_yield *yield);

/* Wipes `job`. */
void mk_node_computed(mk_node *node, mk_job *job, uint32_t now_ms);

/* Takes any bytes from the radio. `from` is the MAC header's source address. */
void mk_node_receive(mk_node *node, const uint8_t from[MK_ADDRESS_BYTES], const uint8_t *frame,
                     size_t length, uint32_t now_ms, mk_reception *reception);

/* Queues a payload for a neighbour, and keys the link first if need be. The message's state turns
 * to SENT once it is on its way under a key that the peer holds, or to FAILED if there is no such
 * neighbour, the length is wrong or the link cannot be keyed. */
void mk_node_send(mk_node *node, mk_message *message, uint32_t now_ms);

/* The furthest-advanced link with this neighbour, or null. */
mk_link *mk_node_link(const mk_node *node, const uint8_t address[MK_ADDRESS_BYTES]);

MK_END_DECLS
#endif
