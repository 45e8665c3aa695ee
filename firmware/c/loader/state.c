#include "loader/state.h"

#include <stddef.h>
#include <string.h>

#include "loader/flash.h"

_Static_assert(offsetof(state_record, tag) == RECORD_BYTES, "tags.S takes this many bytes");
_Static_assert(offsetof(state_record, running.tag) == RECORD_RUNNING_TAG, "start.S looks there");

state_record state;

/* Returns the record's sequence number, or 0 if it is blank, torn or forged. */
static uint32_t read_record(state_record *record, uint8_t which)
{
    read_page(record, STATE_PAGE + which, sizeof *record);
    add_record_tag(record->tag, record);
    for (uint8_t i = 0; i < TAG_BYTES; i++) {
        if (record->tag[i] != 0)
            return 0;
    }
    return record->sequence;
}

static void read_newest(state_record *record)
{
    uint32_t first = read_record(record, 0);

    if (read_record(record, 1) > first || (first != 0 && read_record(record, 0) != 0))
        return;
    memset(record, 0, sizeof *record);
    read_first_key_hash(record->key_hash);
}

static void write_next(state_record *record, uint8_t phase)
{
    record->phase = phase;
    record->sequence++;
    memset(record->tag, 0, TAG_BYTES);
    add_record_tag(record->tag, record);
    write_page(record, STATE_PAGE + (record->sequence & 1), sizeof *record);
}

void state_load(void)
{
    read_newest(&state);
}

void state_store(uint8_t phase)
{
    write_next(&state, phase);
    state_load();
}

uint32_t state_confirm(void)
{
    state_record record;

    wait_for_controller();
    read_newest(&record);
    if (record.phase == PHASE_TRIAL) {
        record.floor = record.running.version;
        memcpy(record.key_hash, record.next_key_hash, HASH_BYTES);
        write_next(&record, PHASE_SETTLED);
    }
    lock_flash();
    return record.running.version;
}
