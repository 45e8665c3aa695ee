/* The first step: from the set, the chip and the options to the keys' layout, the kernels and the
 * sizes of their buffers. */
#include "mqavr_params.h"

#include "config/steps/choose.h"
#include SCHEME_CHOICES

void choose(void);

void choose(void)
{
    /* Code gets 24 KB, or half of that beside a RAM in which only the small builds run. */
    const long code_bytes = CHIP_SRAM_BYTES < 4 * KB ? 12 * KB : 24 * KB;
    build_choices build = {
        .key_flash = most(0, CHIP_KEY_END - code_bytes), .seed_bytes = 32, .has_kernels = true};

    choose_for_scheme(&build);

    REPORT(MQAVR_SEED_BYTES, build.seed_bytes);
    REPORT(MQAVR_KEY_FLASH_BYTES, build.key_flash);
    REPORT(MQAVR_PUBLIC_BYTES, build.public_bytes);
    REPORT(MQAVR_KEY_STREAMED, build.key_streamed);
    REPORT(MQAVR_SIGNATURE_STREAMED, build.signature_streamed);
    REPORT(MQAVR_CHUNK_BYTES, build.chunk_bytes);
    REPORT(MQAVR_NIST_NAMES, build.has_nist_names);

    REPORT(fact_secret_bytes, build.secret_bytes);
    REPORT(fact_sign_check_bits, build.sign_check_bits);
    REPORT(fact_sign_check_bytes, build.sign_check_bytes);
    REPORT(fact_saved_code, build.saved_code);
    REPORT(fact_fills_table, build.fills_table);
    REPORT(fact_chip_ram, chip_ram(&build));
    REPORT(fact_static_ram, build.static_ram);
    REPORT(fact_application_stack, build.application_stack);
    REPORT(fact_spared_stack, build.spared_stack);
    REPORT(fact_has_kernels, build.has_kernels);
    REPORT(fact_has_signer, build.has_signer);
    REPORT(fact_prepares, build.prepares);
    REPORT(fact_derives, build.derives);
    REPORT(fact_raw_public_bytes, build.raw_public_bytes);
    REPORT(fact_takes_hardened, build.takes_hardened);
    REPORT(fact_takes_compact, build.takes_compact);
    REPORT(fact_takes_cache, build.takes_cache);
    REPORT(fact_cache_needs_signer, build.cache_needs_signer);
    REPORT(fact_takes_check_key, build.takes_check_key);
}
