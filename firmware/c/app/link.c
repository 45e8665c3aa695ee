#include "app/link.h"

#include <string.h>

#include "app/idle.h"
#include "hal/crc32.h"
#include "hal/inbox.h"
#include "hal/read_within.h"
#include "hal/uart.h"

#define HEAD_BYTES 2
#define CRC_BYTES 4
/* The CRC-32 of any bytes followed by their own CRC-32. */
#define CRC_RESIDUE 0x2144DF1CUL
#define CRC_POLYNOMIAL 0xEDB88320UL
#define COBS_LONGEST_RUN 254

_Static_assert(1 + HEAD_BYTES + PAYLOAD_BYTES + CRC_BYTES == INBOX_FRAME_BYTES, "frame size");

inbox_state inbox;
/* At an even address the signature's is odd. Then the register that passes it to the library does
 * not read as MQAVR_OK if a fault skips the call. */
reply_payload reply __attribute__((aligned(2)));
uint16_t reply_length;

/* A request without a payload, which stands in for a silent host's last one. It has no
 * initializer, since any such data pushes a table that is filled at start-up to the next page. */
static uint8_t own_bye[3];
static uint8_t oldest; /* the inbox frame to serve next */
static request *open_request;
static bool in_session;
static uint8_t last_sequence;
static reply_status last_status;

/* The frame that is being sent. These are plain variables, and its CRC is not crc32's, so that
 * sending follows no pointer but in READ_WITHIN. */
static uint8_t outgoing_sequence;
static reply_status outgoing_status;
static uint16_t outgoing_crc_index;
static uint32_t outgoing_crc;

static __attribute__((noinline)) uint8_t byte_at(uint16_t index)
{
    if (index < HEAD_BYTES)
        return index == 0 ? outgoing_sequence : outgoing_status;
    if (index < outgoing_crc_index)
        return READ_WITHIN(reply, index - HEAD_BYTES);
    uint32_t rest = outgoing_crc;
    for (uint8_t left = (index - outgoing_crc_index) % CRC_BYTES; left > 0; left--)
        rest >>= 8;
    return ~(uint8_t)rest;
}

static void extend_crc(uint8_t byte)
{
    uint32_t crc = outgoing_crc ^ byte;

    for (uint8_t bit = 0; bit < 8; bit++)
        crc = crc & 1 ? crc >> 1 ^ CRC_POLYNOMIAL : crc >> 1;
    outgoing_crc = crc;
}

/* Sends a reply in COBS, between two zeros. */
static __attribute__((noinline)) void send(uint8_t sequence, reply_status status, uint16_t length)
{
    outgoing_sequence = sequence;
    outgoing_status = status;
    outgoing_crc_index = HEAD_BYTES + (length <= sizeof reply ? length : 0);
    outgoing_crc = UINT32_MAX;
    for (uint16_t index = 0; index < outgoing_crc_index; index++)
        extend_crc(byte_at(index));
    uint16_t end = outgoing_crc_index + CRC_BYTES;

    uart_put(0);
    for (uint16_t index = 0; index <= end;) {
        uint8_t run = 0;
        while (run < COBS_LONGEST_RUN && index + run < end && byte_at(index + run) != 0)
            run++;
        uart_put(run + 1);
        for (uint8_t i = 0; i < run; i++)
            uart_put(byte_at(index++));
        if (run < COBS_LONGEST_RUN)
            index++;
    }
    uart_put(0);
}

static bool crc_holds(const inbox_frame *frame)
{
    return crc32(0, frame->bytes, frame->length - 1) == CRC_RESIDUE;
}

/* Undoes COBS in place. No run in a request is long enough to lack its zero. */
static bool decode(inbox_frame *frame)
{
    uint8_t length = frame->length;
    if (length < 1 + HEAD_BYTES + CRC_BYTES || length > INBOX_FRAME_BYTES)
        return false;
    uint8_t *byte = frame->bytes;
    uint8_t to_zero = *byte;
    for (uint8_t left = length - 1; left > 0; left--) {
        uint8_t value = byte[1];
        if (--to_zero == 0) {
            to_zero = value;
            value = 0;
        }
        *byte++ = value;
    }
    return to_zero == 1 && crc_holds(frame);
}

static inbox_frame *oldest_frame(void)
{
    return oldest ? &inbox.frames[1] : &inbox.frames[0];
}

/* Decoding moves bytes, so a pointer that a fault has bent must not get that far. */
static bool is_oldest(const inbox_frame *frame)
{
    __asm__("" : "+r"(frame)); /* Else the compiler knows the answer. */
    return frame == oldest_frame();
}

static inbox_frame *wait_for_frame(void)
{
    inbox_frame *frame = oldest_frame();
    board_mask_interrupts();
    while (*(volatile uint8_t *)&frame->length == 0) {
        if (idle_sleep(frame)) {
            frame = NULL;
            break;
        }
    }
    board_unmask_interrupts();
    return frame;
}

/* Any frame may carry a secret, a damaged one too. */
static void release_frame(void)
{
    inbox_frame *frame = oldest_frame();
    mqavr_wipe(frame->bytes, sizeof frame->bytes);
    *(volatile uint8_t *)&frame->length = 0;
    oldest ^= 1;
}

request *link_request(void)
{
    while (open_request == NULL) {
        inbox_frame *frame = wait_for_frame();
        if (frame == NULL) {
            in_session = false;
            own_bye[0] = 1 + HEAD_BYTES + CRC_BYTES;
            own_bye[2] = COMMAND_BYE;
            open_request = (request *)own_bye;
            break;
        }
        if (MQAVR_CHECKED && !is_oldest(frame))
            continue;
        uint8_t sequence = last_sequence;
        reply_status status = STATUS_BAD_FRAME;
        uint16_t length = 0;

        if (decode(frame)) {
            request *received = (request *)frame;
            if (received->command == COMMAND_HELLO ||
                (in_session && received->sequence == (uint8_t)(last_sequence + 1))) {
                in_session = true;
                last_sequence = received->sequence;
                reply_length = 0;
                open_request = received;
                break;
            }
            if (in_session) {
                status = last_status;
                length = reply_length;
            } else {
                sequence = received->sequence;
                status = STATUS_NO_SESSION;
            }
        }
        release_frame();
        send(sequence, status, length);
    }
    return open_request;
}

void link_reply(reply_status status)
{
    last_status = status;
    open_request = NULL;
    if (!in_session)
        return;
    release_frame();
    send(last_sequence, status, reply_length);
    /* Last, as a fault in its stores could reach a signature that has passed its check. */
    idle_restart();
}

#if MQAVR_HASHES_TWICE
bool link_request_is_intact(void)
{
    return crc_holds((const inbox_frame *)open_request);
}
#endif
