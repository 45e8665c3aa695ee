/* Under make alone: whether a hardened UOV signer tests its result with a check key. It gets the
 * flash that two secret keys, a public one and the larger code leave. host/plans/check_keys.py has
 * the same rule. */
#ifndef MQAVR_CONFIG_SIGN_CHECK_H
#define MQAVR_CONFIG_SIGN_CHECK_H

#if !defined MQAVR_SIGN_CHECK_BITS && MQAVR_HARDENED && (defined NIST_OIL || defined UOV_OIL)
#if MQ_SECRET_LAYOUT_BYTES > 0 && 2 * MQ_SECRET_LAYOUT_BYTES + MQAVR_PUBLIC_BYTES + 14000 + \
                                  CHECK_KEY_BYTES(32) <= MQAVR_KEY_FLASH_BYTES
#define MQAVR_SIGN_CHECK_BITS 32
#endif
#endif

#endif
