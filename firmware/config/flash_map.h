/* Where the serial application keeps keys: three slots, packed in whole pages against the end of
 * the application section. host/device/flash_map.py is the other side. */
#ifndef MQAVR_CONFIG_FLASH_MAP_H
#define MQAVR_CONFIG_FLASH_MAP_H

#include "mqavr_params.h"

#ifndef MQAVR_UNERASED_BYTES /* the tests, on a PC */
#define MQAVR_UNERASED_BYTES 0
#endif
#define KEY_REGION_END (MQAVR_APPLICATION_BYTES - MQAVR_UNERASED_BYTES)

/* Raised whenever a kernel's key layout changes, so that stored keys are not misread. */
#define LAYOUT_VERSION 1

/* A slot's data is followed by 32 bytes of header. A streamed key leaves only its fingerprint. */
#define PAGES_FOR(bytes) ((bytes) ? ((bytes) + 32L + MQAVR_PAGE_BYTES - 1) / MQAVR_PAGE_BYTES : 0)
#define SECRET_PAGES PAGES_FOR(MQAVR_SECRET_FLASH_BYTES)
#define PUBLIC_PAGES PAGES_FOR(MQAVR_KEY_STREAMED ? 32 : MQAVR_PUBLIC_BYTES)
#define LARGER_PAGES (SECRET_PAGES > PUBLIC_PAGES ? SECRET_PAGES : PUBLIC_PAGES)
#define REGION_PAGES (MQAVR_KEY_FLASH_BYTES / MQAVR_PAGE_BYTES + 1)

/* Each slot has its own pages if they fit, and else slots share. For each slot: the pages above
 * it, and its own. The provisioned key is always on top, so it ends at one address in every set. */
#if 2 * SECRET_PAGES + PUBLIC_PAGES <= REGION_PAGES
#define PROVISIONED_PLACE 0, SECRET_PAGES
#define PUBLIC_PLACE SECRET_PAGES, PUBLIC_PAGES
#define SESSION_PLACE SECRET_PAGES + PUBLIC_PAGES, SECRET_PAGES
#define KEY_PAGES (2 * SECRET_PAGES + PUBLIC_PAGES)
#elif SECRET_PAGES + LARGER_PAGES <= REGION_PAGES
#define PROVISIONED_PLACE 0, SECRET_PAGES
#define PUBLIC_PLACE SECRET_PAGES, LARGER_PAGES
#define SESSION_PLACE PUBLIC_PLACE
#define KEY_PAGES (SECRET_PAGES + LARGER_PAGES)
#elif SECRET_PAGES + PUBLIC_PAGES <= REGION_PAGES
#define PROVISIONED_PLACE 0, SECRET_PAGES
#define PUBLIC_PLACE SECRET_PAGES, PUBLIC_PAGES
#define SESSION_PLACE PROVISIONED_PLACE
#define KEY_PAGES (SECRET_PAGES + PUBLIC_PAGES)
#else
#define PROVISIONED_PLACE 0, LARGER_PAGES
#define PUBLIC_PLACE PROVISIONED_PLACE
#define SESSION_PLACE PROVISIONED_PLACE
#define KEY_PAGES LARGER_PAGES
#endif

#define LAST_PAGE_OF(above, pages) (KEY_REGION_END / MQAVR_PAGE_BYTES - (above) - 1)
#define FIRST_PAGE_OF(above, pages) (LAST_PAGE_OF(above, pages) - ((pages) ? (pages) - 1 : 0))
#define PAGE_AT(end, ...) end##_PAGE_OF(__VA_ARGS__)

#define PROVISIONED_FIRST_PAGE PAGE_AT(FIRST, PROVISIONED_PLACE)
#define PROVISIONED_LAST_PAGE PAGE_AT(LAST, PROVISIONED_PLACE)
#define SESSION_FIRST_PAGE PAGE_AT(FIRST, SESSION_PLACE)
#define SESSION_LAST_PAGE PAGE_AT(LAST, SESSION_PLACE)
#define PUBLIC_FIRST_PAGE PAGE_AT(FIRST, PUBLIC_PLACE)
#define PUBLIC_LAST_PAGE PAGE_AT(LAST, PUBLIC_PLACE)

/* A hardened signer's check key lies below the rest, which so lie as in any other build. */
#if MQAVR_CAN_SIGN && MQAVR_SIGN_CHECK_BITS
#define SIGN_CHECK_SLOT_BYTES MQAVR_SIGN_CHECK_BYTES
#else
#define SIGN_CHECK_SLOT_BYTES 0
#endif
#define SIGN_CHECK_PAGES PAGES_FOR(SIGN_CHECK_SLOT_BYTES)
#define SIGN_CHECK_FIRST_PAGE FIRST_PAGE_OF(KEY_PAGES, SIGN_CHECK_PAGES)
#define SIGN_CHECK_LAST_PAGE LAST_PAGE_OF(KEY_PAGES, SIGN_CHECK_PAGES)

/* Where the code must have ended. */
#define KEY_REGION_START \
    (KEY_REGION_END - (KEY_PAGES + SIGN_CHECK_PAGES) * MQAVR_PAGE_BYTES)

#endif
