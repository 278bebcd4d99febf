#include <string.h>

#include "motekey/host.h"

/* Written by the build: MK_BUILDS(X) lists X(suite, back end, whether this CPU can run it), with a
 * suite's fastest back end first. */
#include "builds.h"

#define DECLARE(suite, backend, runs_here) extern const mk_host_suite mk_##suite##_##backend##_host;
MK_BUILDS(DECLARE)

const mk_host_suite *mk_host_suite_find(const char *name, bool portable) {
#define ENTRY(suite, backend, runs_here) {&mk_##suite##_##backend##_host, (runs_here) != 0},
    const struct {
        const mk_host_suite *host;
        bool runs_here;
    } builds[] = {MK_BUILDS(ENTRY)};

    for (size_t i = 0; i < sizeof builds / sizeof builds[0]; i++) {
        const mk_host_suite *host = builds[i].host;
        if (builds[i].runs_here && strcmp(host->name, name) == 0 &&
            (!portable || strcmp(host->backend, "portable") == 0)) {
            return host;
        }
    }
    return NULL;
}
