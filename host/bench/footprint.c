/* The least program around one operation, whose RAM is the library's own. The benchmark fills in
 * the key and the signature, and runs it to its end. */
#include "mqavr.h"

mqavr_secret_key key;
uint8_t signature[MQAVR_SIGNATURE_BYTES];
volatile mqavr_status outcome;

int main(void)
{
    static mqavr_message message;

    mqavr_init(&message);
    mqavr_update(&message, signature, 0);
    mqavr_digest(&message, signature + MQAVR_SIGNATURE_BYTES - MQAVR_SALT_BYTES);
#if FOOTPRINT_SIGNS
    static mqavr_sign_workspace workspace;
    outcome = mqavr_sign_digest(signature, &message, &key, &workspace);
#else
    static mqavr_verify_workspace workspace;
    outcome = mqavr_verify_digest(signature, &message, FOOTPRINT_KEY, NULL, &workspace);
#endif
    return 0;
}
