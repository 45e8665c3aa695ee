/* Where things lie in flash, in pages. C and assembly include this; host/loader/layout.py is the
 * other side.
 *
 *   first slot | second slot, one page longer | state, two pages | table section | boot section
 *
 * An application runs in the first slot or, if it is too large for that, in both. */
#ifndef LOADER_LAYOUT_H
#define LOADER_LAYOUT_H

#include <avr/io.h>

#include "mqavr_params.h"

#define PAGE_BYTES 512
#if SPM_PAGESIZE != PAGE_BYTES || BOOT_SECTION_SIZE + APPTABLE_SECTION_SIZE != 16384
#error "the loader needs an XMEGA with pages of 512 bytes, and a boot section of 8 KB"
#endif

#define STATE_PAGE (APPTABLE_SECTION_START / PAGE_BYTES - 2)
#define SLOT_PAGES ((STATE_PAGE - 1) / 2)
#define SECOND_SLOT SLOT_PAGES
/* A new application waits one page in, which leaves a free page to start the swap with. */
#define STAGING_PAGE (SECOND_SLOT + 1)

/* A verifier that reads its key from flash borrows the last pages below the state. */
#if LOADER_KEY_IN_FLASH
#define KEY_PAGES ((MQAVR_PUBLIC_BYTES + PAGE_BYTES - 1) / PAGE_BYTES)
#else
#define KEY_PAGES 0
#endif
#define KEY_PAGE (STATE_PAGE - KEY_PAGES)
#define LARGEST_PAGES KEY_PAGE

#define HASH_BYTES 32
#define TAG_BYTES 16
#define RECORD_BYTES 128 /* of a state record, without its tag */
#define RECORD_RUNNING_TAG 0 /* the offset of running.tag in it */

#endif
