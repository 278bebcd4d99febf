#include "host_probe.h"

#include <time.h>

#include "operations/probe.h"

static uint64_t now_ns(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (uint64_t)now.tv_sec * 1000000000U + (uint64_t)now.tv_nsec;
}

void probe_read(mk_probe *probe, void *bytes, size_t length) {
    memcpy(bytes, probe->input, length);
    probe->input += length;
}

void probe_write(mk_probe *probe, const void *bytes, size_t length) {
    memcpy(probe->output + probe->output_length, bytes, length);
    probe->output_length += length;
}

void probe_read_stored(mk_probe *probe, uint8_t *bytes, size_t offset, size_t length) {
    memcpy(bytes, probe->stored + offset, length);
}

void probe_start(mk_probe *probe) { probe->nanoseconds = now_ns(); }

void probe_stop(mk_probe *probe) { probe->nanoseconds = now_ns() - probe->nanoseconds; }

const mk_yield *probe_yield(mk_probe *probe) {
    (void)probe;
    return NULL;
}
