/* What the loader remembers. Two pages take turns to hold the record, so a power cut leaves the
 * old one or the new one; a record whose tag is wrong does not count. */
#ifndef LOADER_STATE_H
#define LOADER_STATE_H

#include <stdint.h>

#include "loader/layout.h"

typedef struct {
    uint8_t tag[TAG_BYTES]; /* the XOR of the tags of all its slot's pages, blank ones too */
    uint32_t version;
    uint16_t pages; /* SLOT_PAGES, LARGEST_PAGES, or 0 for no application */
} application;

enum {
    PHASE_SETTLED,  /* `running` has confirmed itself, or there is none */
    PHASE_SWAPPING, /* `running` is on its way to the first slot, and `fallback` to the second */
    PHASE_PLACED,   /* `running` is there, and has never started */
    PHASE_TRIAL,    /* it has started once */
};

typedef struct {
    application running, fallback;
    uint32_t sequence; /* its lowest bit is the page that holds the record */
    uint32_t floor;    /* the lowest version that is accepted */
    uint8_t key_hash[HASH_BYTES];
    uint8_t next_key_hash[HASH_BYTES]; /* takes over when `running` confirms itself */
    uint8_t phase;
    uint8_t unused[11];
    uint8_t tag[TAG_BYTES];
} state_record;

extern state_record state;

void state_load(void);

/* Writes `state` with this phase, and loads it again: after a failed write it is as before. */
void state_store(uint8_t phase);

/* Behind mqavr_confirm. SRAM is the application's then, so it must not touch any variable. */
uint32_t state_confirm(void);

#endif
