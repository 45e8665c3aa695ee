/* Value n lies alone in page n mod PAGES of a ring, so the pages wear evenly and a torn write
 * harms no earlier value. The counter is the largest value whose checksum holds. */
#include "app/counter.h"

#include <string.h>

#include "app/slots.h"
#include "hal/crc32.h"
#include "hal/eeprom.h"

#define END_PAGE (EEPROM_BYTES / EEPROM_PAGE_BYTES)
#define PAGES (END_PAGE - COUNTER_FIRST_PAGE)
#define BLANK UINT32_MAX
#define HEAD_BYTES offsetof(counter_entry, verifier)
#define TAIL_BYTES (sizeof(counter_entry) - HEAD_BYTES)
#define CRC_OF_BLANK_TAIL 0xDCDD16C2UL
#define BY_A_CALL 0x5AC3

_Static_assert(PAGES <= 128, "twice a remainder must fit a byte");
_Static_assert(sizeof(counter_entry) == EEPROM_PAGE_BYTES, "an entry fills its page");

/* Without a PIN this is the CRC-32 of the value alone. */
static uint32_t checksum_of(const counter_entry *entry)
{
    uint32_t of_tail = crc32(0, (const uint8_t *)entry + HEAD_BYTES, TAIL_BYTES);

    return crc32(of_tail ^ CRC_OF_BLANK_TAIL, entry, sizeof entry->value);
}

/* Whether the entry is intact. A blank one is, since the CRC-32 of four bytes 0xFF is the same
 * four bytes. */
static bool load(counter_entry *entry, uint8_t page)
{
    for (uint8_t i = 0; i < sizeof *entry; i++)
        ((uint8_t *)entry)[i] = eeprom_byte(page * EEPROM_PAGE_BYTES + i);
    return checksums_match(checksum_of(entry), entry->checksum);
}

/* Long division, bit by bit, takes less code than the compiler's. */
static uint8_t page_of(const counter_entry *entry)
{
    uint32_t bits = entry->value;
    uint8_t rest = 0;

    for (uint8_t left = 32; left > 0; left--, bits <<= 1) {
        rest = 2 * rest + ((int32_t)bits < 0);
        if (rest >= PAGES)
            rest -= PAGES;
    }
    return COUNTER_FIRST_PAGE + rest;
}

/* A blank tail is left out, unless it replaces a verifier, which the time must not tell of. It is
 * the caller who blanks it: here one fault could remove the PIN. So could stray memory with a
 * checksum, if a skipped RET led here from the function before; `reached` tells that from a call. */
static __attribute__((noinline, noclone)) void commit(counter_entry *entry, uint16_t reached)
{
    __asm__("" : "+r"(reached)); /* The compiler knows what every call gives. */
    if (reached != BY_A_CALL)
        return;
    uint8_t page = page_of(entry);
    uint8_t replaced = eeprom_byte(page * EEPROM_PAGE_BYTES + offsetof(counter_entry, pin.policy));
    bool is_blank = (entry->pin.policy & replaced) == POLICY_NONE;

    entry->checksum = checksum_of(entry);
    eeprom_write_page(page, entry, is_blank ? HEAD_BYTES : sizeof *entry);
}

/* Downwards, since the values then fall, and at most two entries need their checksum tested. */
static uint8_t newest_page(counter_entry *scratch)
{
    uint32_t largest = 0;
    uint8_t newest = 0;

    for (uint8_t page = END_PAGE - 1; page >= COUNTER_FIRST_PAGE; page--) {
        uint32_t value = ((const counter_entry *)eeprom_page(page))->value;

        if (value > largest && value != BLANK && load(scratch, page)) {
            largest = value;
            newest = page;
        }
    }
    return newest;
}

/* An entry that reads well only now and then must not pass for a blank counter. */
void counter_newest(counter_entry *entry)
{
    for (uint8_t page; (page = newest_page(entry)) != 0;) {
        if (load(entry, page))
            return;
    }
    memset(entry, 0xFF, sizeof *entry);
    entry->value = 0;
}

uint32_t counter_read(void)
{
    counter_entry entry;

    counter_newest(&entry);
    return entry.value;
}

void counter_start(void)
{
    counter_entry entry;

    counter_newest(&entry);
    if (entry.value == 0 && counter_read() == 0) {
        entry.value = 1;
        commit(&entry, BY_A_CALL);
    }
}

/* Commits the next value. A damaged entry may be a value that was used and then decayed, so that
 * one is mended and passed over. */
static bool commit_next(counter_entry *entry)
{
    counter_entry replaced;
    bool was_unused = load(&replaced, page_of(entry));

    commit(entry, BY_A_CALL);
    return was_unused && counter_read() == entry->value;
}

bool counter_append(counter_entry *newest)
{
    /* Read again, so that one fault can neither turn the counter back nor store stray memory. */
    uint32_t last = counter_read();

    for (uint8_t tries = last != 0 && last == newest->value ? PAGES : 0; tries > 0; tries--) {
        if (++newest->value == BLANK || newest->value <= last)
            break;
        if (commit_next(newest))
            return true;
    }
    return false;
}

uint32_t counter_advance(void)
{
    counter_entry entry;

    counter_newest(&entry);
    return counter_append(&entry) ? entry.value : 0;
}

/* Copies the newest state rather than a blank one, so that no fault which leads here removes a PIN. */
void counter_forget_pins(void)
{
    counter_entry newest, entry;

    counter_newest(&newest);
    for (uint8_t page = COUNTER_FIRST_PAGE; page < END_PAGE; page++) {
        if (load(&entry, page) && entry.pin.policy != POLICY_NONE) {
            newest.value = entry.value;
            commit(&newest, BY_A_CALL);
        }
    }
}
