/* The token keeps a verifier: the hash of a one-time password, which the host derives from the PIN.
 * A proof spends that password and brings the next verifier, so nothing that has crossed the line
 * is of use again. It is masked under the old verifier, which binds it to what was sent before it
 * and to the one request that may follow.
 *
 * A password that has crossed the line must be spent even if the power fails before it is checked.
 * So a try is counted first, and each try has its own password: the n-th gives the verifier when it
 * is hashed n times, and tells nothing of the next. */
#include "app/pin.h"

#include <string.h>

#include "app/counter.h"
#include "app/features.h"
#include "app/keystore.h"
#include "hal/button.h"
#include "kernels/aes.h"

/* A try shifts one bit out, so that not even a fault can take the count below zero. */
#define ALL_TRIES 0xFF

#define WAITING_TICKS (10000 / BUTTON_TICK_MILLISECONDS)
#define BLINK_TICKS 16
#define TOUCH_TICKS 2
/* Asked for twice, this makes two seconds: a touch that was meant for a signature erases nothing. */
#define HOLD_TICKS (1000 / BUTTON_TICK_MILLISECONDS)

#define LAST (PIN_FOLLOWERS - 1)

/* The hash of the requests since PIN_STATE. After a proof, the first is that of the request which
 * it permits. */
static uint8_t transcripts[PIN_FOLLOWERS][PIN_HASH_BYTES];
static bool transcribes;

/* What the request before has earned. Each request shifts NEXT down to OPEN, and drops OPEN. */
enum {
    PROOF_IS_FOR_OPEN_REQUEST = 1,
    PROOF_IS_FOR_NEXT_REQUEST = 2,
    TRY_IS_FOR_OPEN_REQUEST = 4,
    TRY_IS_FOR_NEXT_REQUEST = 8,
};
static uint8_t reach[PIN_FOLLOWERS];

/* As PIN_STATE found them, and 0 after a proof. A proof needs this from one request and its reach
 * from another, so no one fault stands in for a try that was never counted. */
static uint8_t tries_before;

/* Whether the button was up during the open request: one press must not serve two. */
static bool was_released;

/* Returns 0 if the two were equal. */
static NOINLINE uint8_t add(uint8_t *sum, const uint8_t *term)
{
    uint8_t any = 0;

    for (uint8_t left = PIN_HASH_BYTES; left > 0; left--)
        any |= *sum++ ^= *term++;
    return any;
}

static NOINLINE void clear(uint8_t *hash)
{
    memset(hash, 0, PIN_HASH_BYTES);
}

/* Matyas, Meyer and Oseas's hash: state = AES(key = state, block) ^ block, for at least one block.
 * Zeros fill the last. */
static void absorb(uint8_t *state, const uint8_t *data, uint8_t length)
{
    do {
        uint8_t block[PIN_HASH_BYTES], key[PIN_HASH_BYTES];

        for (uint8_t i = 0; i < PIN_HASH_BYTES; i++) {
            key[i] = state[i];
            state[i] = block[i] = 0;
            if (length > 0) {
                block[i] = *data++;
                length--;
            }
        }
        mqavr_aes_cbc_mac(state, key, block, 1);
        add(state, block);
    } while (length > 0);
    mqavr_aes_wipe();
}

static void absorb_request(uint8_t *state, const request *received)
{
    uint8_t length = payload_length(received);

    state[0] ^= received->command;
    state[1] ^= length;
    absorb(state, received->payload, length);
}

static reply_status await_button(uint8_t ticks_down)
{
    uint8_t down = 0;

    for (uint16_t left = HAS_BUTTON * WAITING_TICKS; left > 0; left--) {
        board_led(left & BLINK_TICKS);
        if (button_is_down_after_tick()) {
            down += was_released;
        } else {
            down = 0;
            was_released = true;
        }
        if (down == ticks_down)
            return STATUS_OK;
    }
    return STATUS_NO_BUTTON;
}

NOINLINE reply_status pin_permits(void)
{
    const request *received = link_request();
    uint8_t command = received->command;
    uint8_t hash[PIN_HASH_BYTES];
    counter_entry entry;

    counter_newest(&entry);
    if (entry.pin.policy == POLICY_NONE)
        return STATUS_OK;
    clear(hash);
    absorb_request(hash, received);
    if (!secret_is_zero(add(hash, transcripts[0])) ||
        (reach[0] & reach[LAST]) != PROOF_IS_FOR_OPEN_REQUEST)
        return command == COMMAND_ERASE ? await_button(HOLD_TICKS) : STATUS_NEEDS_PIN;
    /* Else whoever has the PIN could do away with the touch. */
    bool needs_touch = command == COMMAND_SIGN || command == COMMAND_SIGN_PROVISIONED ||
                       command == COMMAND_PIN_POLICY;
    return needs_touch && entry.pin.policy != POLICY_PIN ? await_button(TOUCH_TICKS) : STATUS_OK;
}

NOINLINE void pin_follow_as(uint8_t follower)
{
    const request *received = link_request();

    follower &= LAST;
    reach[follower] = reach[follower] >> 1 & (PROOF_IS_FOR_OPEN_REQUEST | TRY_IS_FOR_OPEN_REQUEST);
    if (HAS_BUTTON)
        was_released = false;
    if (transcribes && received->command != COMMAND_PIN_PROOF)
        absorb_request(transcripts[follower], received);
}

NOINLINE reply_status command_pin_state(const request *received)
{
    counter_entry entry;

    counter_newest(&entry);
    tries_before = entry.pin.tries;
    reply.pin.state = entry.pin;
    reply.pin.has_button = HAS_BUTTON;
    board_serial_number(reply.pin.serial);
    reply_length = sizeof reply.pin;
    transcribes = entry.pin.policy != POLICY_NONE;
    clear(transcripts[0]);
    absorb_request(transcripts[0], received);
    if (LAST > 0)
        memmove(transcripts[LAST], transcripts[0], PIN_HASH_BYTES);
    return STATUS_OK;
}

NOINLINE reply_status command_pin_try(void)
{
    counter_entry entry;

    counter_newest(&entry);
    /* Combined with a reading of its own at each step, so that a fault can only lower the count. */
    volatile uint8_t *count = &entry.pin.tries;
    uint8_t tries = *count;
    tries &= *count;
    if (tries == 0)
        return STATUS_BLOCKED;
    if (entry.pin.policy == POLICY_NONE)
        return STATUS_OK;
    *count &= tries >> 1;
    if (!counter_append(&entry))
        return STATUS_NO_COUNTER;
    reach[0] = TRY_IS_FOR_NEXT_REQUEST;
    reach[LAST] = TRY_IS_FOR_NEXT_REQUEST;
    return STATUS_OK;
}

/* Whether the try stands counted in the EEPROM and the proof holds, or there is no PIN yet. Leaves
 * the newest entry, with the next verifier's mask in place of its own. */
static NOINLINE bool opens(counter_entry *entry, const pin_proof *proof, uint8_t counted_from,
                           const uint8_t *transcript)
{
    uint8_t password[PIN_HASH_BYTES], verifier[PIN_HASH_BYTES], hash[PIN_HASH_BYTES];

    counter_newest(entry);
    memcpy(verifier, entry->verifier, PIN_HASH_BYTES);
    absorb(entry->verifier, transcript, PIN_HASH_BYTES);
    if (entry->pin.policy == POLICY_NONE)
        return true;
    if (entry->pin.tries >= counted_from || (reach[0] & reach[LAST]) != TRY_IS_FOR_OPEN_REQUEST)
        return false;
    memcpy(password, entry->verifier, PIN_HASH_BYTES);
    absorb(password, (const uint8_t *)proof, offsetof(pin_proof, masked_password));
    add(password, proof->masked_password);
    uint8_t spent = ~entry->pin.tries;
    do {
        clear(hash);
        absorb(hash, password, PIN_HASH_BYTES);
        memcpy(password, hash, PIN_HASH_BYTES);
    } while ((spent <<= 1) != 0);
    return secret_is_zero(add(hash, verifier));
}

NOINLINE reply_status command_pin_proof(const pin_proof *proof)
{
    counter_entry entry;
    uint8_t tries = tries_before;

    tries_before = 0;
    /* Beside a stored key a blank counter is a lost one, and must stay so. */
    if (keystore_status() == STATUS_NO_KEY)
        counter_start();
    if (!opens(&entry, proof, tries, transcripts[0]))
        return STATUS_WRONG_PIN;
    if (!opens(&entry, proof, tries, transcripts[LAST]))
        return STATUS_FAULT;

    add(entry.verifier, proof->masked_verifier);
    memcpy(entry.pin.label, proof->label, sizeof entry.pin.label);
    entry.pin.tries = ALL_TRIES;
    if (entry.pin.policy == POLICY_NONE)
        entry.pin.policy = POLICY_PIN;
    if (!counter_append(&entry))
        return STATUS_NO_COUNTER;
    memcpy(transcripts[0], proof->permitted, PIN_HASH_BYTES);
    transcribes = false;
    reach[0] = PROOF_IS_FOR_NEXT_REQUEST;
    reach[LAST] = PROOF_IS_FOR_NEXT_REQUEST;
    return STATUS_OK;
}

NOINLINE reply_status pin_set_policy(uint8_t policy)
{
    counter_entry entry;

    counter_newest(&entry);
    if (entry.pin.policy != POLICY_NONE) {
        /* The policy is blanked with the rest, so it is stored last. */
        if (policy == POLICY_NONE)
            memset((uint8_t *)&entry + offsetof(counter_entry, verifier), 0xFF,
                   sizeof entry.verifier + sizeof entry.pin);
        entry.pin.policy = policy;
        if (!counter_append(&entry))
            return STATUS_NO_COUNTER;
    }
    if (policy == POLICY_NONE)
        counter_forget_pins();
    return STATUS_OK;
}

reply_status command_pin_policy(uint8_t policy)
{
    reply_status status = pin_permits();

    return status == STATUS_OK ? pin_set_policy(policy) : status;
}
