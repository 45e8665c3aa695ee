/* The second step: the compiler lays out what the first has chosen, and its sizes decide what the
 * build can do. Here MQAVR_CAN_SIGN only says that the scheme has a signer. */
#include "mqavr.h"

#include "config/steps/application.h"
#include "config/steps/report.h"
#include "public/stack.h"

/* The first cause that holds is the one that users see. %0 and %1 stand for the two numbers. */
#define REFUSE(what, cause, needed, available) \
    __asm__ volatile("\n@refusal_" #what "=" cause : : "n"((long)(needed)), "n"((long)(available)))
#define SET MQAVR_SET_NAME

#ifndef MQ_NO_SIGNER_CAUSE
#define MQ_NO_SIGNER_CAUSE "that takes root finding in a large field, which the firmware does not do"
#endif

#if MQAVR_CAN_SIGN
#define SIGNER_BYTES (sizeof(mqavr_sign_workspace) + 0L + MQAVR_SIGN_STACK_BYTES)
#else
#define SIGNER_BYTES 0
#endif

/* What the chip's RAM must hold for a library that takes so much. */
FOLDED long with_program(long library_ram)
{
    return library_ram + CHIP_SRAM_BYTES - fact_chip_ram;
}

FOLDED bool signer_fits(long ram)
{
    return fact_has_signer && fact_secret_bytes <= MQAVR_KEY_FLASH_BYTES && ram <= fact_chip_ram;
}

FOLDED void refuse_signing(long ram)
{
    if (!fact_has_signer && MQAVR_CHECK_BITS)
        REFUSE(sign, "a check key of " SET " takes %0 bytes of flash, which leaves the chip no room "
                     "for the signing code", MQAVR_PUBLIC_BYTES, 0);
    else if (!fact_has_signer)
        REFUSE(sign, "the device cannot sign with " SET ": " MQ_NO_SIGNER_CAUSE, 0, 0);
    else if (fact_secret_bytes > MQAVR_KEY_FLASH_BYTES)
        REFUSE(sign, "a secret key of " SET " takes %0 bytes of flash, and the chip has %1 for keys",
               fact_secret_bytes, MQAVR_KEY_FLASH_BYTES);
    else if (ram > fact_chip_ram)
        REFUSE(sign, "signing with " SET " takes %0 bytes of RAM, and the chip has %1",
               with_program(ram), CHIP_SRAM_BYTES);
}

/* Every build verifies, so what stops that stops the build. */
FOLDED void refuse_build(long ram, long library_ram, bool could_sign)
{
    const long stored_bytes = MQAVR_KEY_STREAMED ? 0 : MQAVR_PUBLIC_BYTES;

    if (!fact_has_kernels)
        REFUSE(build, "the firmware has no kernels for the sizes of " SET, 0, 0);
    else if (MQAVR_CHECK_BITS && !fact_takes_check_key)
        REFUSE(build, SET " has no check key: that is for sets whose public key is one dense map",
               0, 0);
    else if (MQAVR_HARDENED && !fact_takes_hardened)
        REFUSE(build, SET " has no hardened build on the chip: that is for UOV, its relatives and "
                      "MAYO, with the public key in flash", 0, 0);
    else if (MQAVR_COMPACT && !fact_takes_compact)
        REFUSE(build, SET " has no compact build on the chip: that is for sets whose public key is "
                      "dense and lies in flash", 0, 0);
    else if (CACHE_BYTES && !(fact_takes_cache && (could_sign || !fact_cache_needs_signer)))
        REFUSE(build, SET " has no key cache on the chip: that is for sets that expand their keys "
                      "and leave flash to spare", 0, 0);
    else if (stored_bytes > MQAVR_KEY_FLASH_BYTES && MQAVR_CHECK_BITS)
        REFUSE(build, "a check key of " SET " takes %0 bytes of flash, and the chip has %1 for keys",
               stored_bytes, MQAVR_KEY_FLASH_BYTES);
    else if (stored_bytes > MQAVR_KEY_FLASH_BYTES)
        REFUSE(build, "a public key of " SET " takes %0 bytes of flash, and the chip has %1 for keys",
               stored_bytes, MQAVR_KEY_FLASH_BYTES);
    else if (ram > fact_chip_ram)
        REFUSE(build, "verifying with " SET " takes %0 bytes of RAM, and the chip has %1",
               with_program(ram), CHIP_SRAM_BYTES);
    else if (RAM_BYTES && library_ram > RAM_BYTES)
        REFUSE(build, "this library of " SET " takes at least %0 bytes of RAM, and may take only %1",
               library_ram, RAM_BYTES);
}

void measure(void);

void measure(void)
{
    /* The library's RAM: its static data, the message, the workspace and the stack. */
    const long always = fact_static_ram + sizeof(mqavr_message);
    const long signer = always + SIGNER_BYTES;
    const long verifier = always + sizeof(mqavr_verify_workspace) + MQAVR_VERIFY_STACK_BYTES;

    /* A reader's chunk lies in the program. The token also goes deeper while it
     * prepares a signature, derives a key, or serves a stream. */
    const long serving = (316 + MQ_AES_STACK_BYTES) * (RUNS_APPLICATION && MQAVR_KEY_STREAMED);
    /* The token has three copies of a seed, for which APPLICATION_RAM counts 32 bytes each. */
    const long long_seed = RUNS_APPLICATION * 3 * most(0, MQAVR_SEED_BYTES - 32);
    /* The PIN's state takes what APPLICATION_RAM has to spare, and more beside a stream. */
    const long for_pin = RUNS_APPLICATION * (MQAVR_CHUNK_BYTES > 0 ? 24 : 8);
    const long verify_ram = verifier + MQAVR_CHUNK_BYTES + long_seed + for_pin +
                            most(0, serving - MQAVR_VERIFY_STACK_BYTES);
    const bool goes_deeper = RUNS_APPLICATION && (fact_prepares || (fact_derives && !MQAVR_CHECKED));
    const long deeper = most(40 * goes_deeper + PIN_RAM * RUNS_APPLICATION, fact_application_stack);
    /* A checked signer's second copy of the message must fit beside the verifier too. */
    const long sign_ram = most(signer + deeper - fact_spared_stack, MQAVR_CHECKED * verify_ram);
    const bool signs = signer_fits(sign_ram) && MAY_SIGN;
    const bool makes_keys = signs && fact_raw_public_bytes > 0;

    DECIDE(fact_library_ram, most(signs * signer, verifier));
    REPORT(fact_library_sign_ram, signs * signer);
    REPORT(fact_library_verify_ram, verifier);
    refuse_build(verify_ram, fact_library_ram, signer_fits(sign_ram));
    refuse_signing(sign_ram);
    REPORT(fact_sign_ram, with_program(sign_ram));
    REPORT(fact_verify_ram, with_program(verify_ram));

    REPORT(MQAVR_AES_UNIT, MQAVR_AES_UNIT);
    REPORT(MQAVR_CAN_SIGN, signs);
    REPORT(MQAVR_CAN_PREPARE, signs && fact_prepares);
    REPORT(MQAVR_CAN_DERIVE, signs && fact_derives);
    REPORT(MQAVR_CAN_MAKE_KEYS, makes_keys);
    /* The NIST call needs room for the whole public key. */
    REPORT(MQAVR_NIST_KEYPAIR,
           makes_keys && MQAVR_NIST_NAMES && fact_raw_public_bytes <= CHIP_SRAM_BYTES / 2);
    REPORT(MQAVR_SIGN_CHECK_BITS, signs * MQAVR_CHECKED * fact_sign_check_bits);
    DECIDE(MQAVR_SIGN_CHECK_BYTES, signs * MQAVR_CHECKED * fact_sign_check_bytes);
    DECIDE(MQAVR_SECRET_FLASH_BYTES, signs * fact_secret_bytes);

    REPORT(MQAVR_APPLICATION_BYTES, CHIP_APPLICATION_BYTES);
    DECIDE(MQAVR_KEY_END, CHIP_KEY_END);
    DECIDE(MQAVR_PAGE_BYTES, CHIP_PAGE_BYTES);
    fit_application(KEY_REGION_START, signs);
}
