/* Steps. A job is the ordinary call, on a stack inside the job; yield.S leaves that at each pause. */
#include <string.h>

#include "job/running.h"
#include "kernels/aes.h"

#if JOB_USES_AES_STREAM
#include "kernels/aes_stream.h"
#endif
#if JOB_USES_GF16_DRAW
#include "kernels/gf16_draw.h"
#endif
#ifndef MQAVR_NO_SRAM_TABLES
#include "kernels/gf.h"
#endif

#define GUARD_BYTE 0xC5
/* A signer's status until the signature is handed over, so that skipping that gives no MQAVR_OK. */
#define JOB_SIGNED 0x22

_Static_assert(sizeof(running_job) == RUNNING_BYTES, "yield.S lays it out");

/* Wipes it, and puts back what a call that has not returned may have borrowed. */
static void end_job(void)
{
    mqavr_wipe(mqavr_shared_running.job, sizeof(mqavr_job));
    mqavr_wipe(&mqavr_shared_running, sizeof mqavr_shared_running);
    mqavr_aes_wipe();
#if JOB_USES_AES_STREAM
    mqavr_wipe(&mqavr_aes_stream, sizeof mqavr_aes_stream);
#endif
#if JOB_USES_GF16_DRAW && MQAVR_AES_UNIT
    mqavr_wipe(&mqavr_gf16_draw, sizeof mqavr_gf16_draw);
#endif
#ifndef MQAVR_NO_SRAM_TABLES
    mqavr_gf_reset_pages();
#endif
}

/* The pause ends a job that waits, of whichever library. */
static void open_job(mqavr_job *job, mqavr_message *message, const void *key)
{
    mqavr_keep_alive();
    job->message = message;
    job->key = key;
    job->destination = NULL;
    job->status = MQAVR_BUSY;
    memset(job->guard, GUARD_BYTE, sizeof job->guard);
}

/* `work` pauses before it does anything. */
static void launch_job(mqavr_job *job, void (*work)(void))
{
    mqavr_shared_running.job = job;
    mqavr_shared_running.cancel = end_job;
    mqavr_shared_running.state = JOB_RUNS;
    mqavr_shared_begin(job->stack + sizeof job->stack - 1, work);
    mqavr_shared_running.state = JOB_WAITS;
}

static void verify_in_job(void)
{
    mqavr_job *job = mqavr_shared_running.job;

    mqavr_keep_alive();
    job->status = mqavr_verify_final(job->given, job->message, job->key, &job->memory.verify);
}

#if MQAVR_SIGNATURE_STREAMED
void mqavr_start_verify(mqavr_job *job, const mqavr_reader *signature, mqavr_message *message,
                        const mqavr_public_key *key)
#else
void mqavr_start_verify(mqavr_job *job, const uint8_t *signature, mqavr_message *message,
                        const mqavr_public_key *key)
#endif
{
    open_job(job, message, key);
    job->given = signature;
    launch_job(job, verify_in_job);
}

#if MQAVR_CAN_SIGN
/* The program's source has run on the program's stack, and its salt is in place. */
static bool keep_salt(void *context, uint8_t *salt, uint8_t length)
{
    (void)salt, (void)length;
    return ((const mqavr_job *)context)->given != NULL;
}

/* The signer's own check cannot tell that it was given the wrong memory. So these wait a second
 * time at the start of the signature's place, as the salt does at its end. */
typedef struct __attribute__((may_alias)) {
    mqavr_message *message;
    const mqavr_secret_key *key;
} job_inputs;

#define SAME_INPUTS(job) ((volatile job_inputs *)(job)->memory.signer.signature)

static void sign_in_job(void)
{
    mqavr_job *job = mqavr_shared_running.job;
    mqavr_status status = MQAVR_FAULT;

    mqavr_keep_alive();
    if (job->message == SAME_INPUTS(job)->message && job->key == SAME_INPUTS(job)->key)
        status = mqavr_sign_final(job->memory.signer.signature, job->message, job->key, keep_salt,
                                  job, &job->memory.signer.workspace);
    job->status = status == MQAVR_OK ? JOB_SIGNED : status;
}

void mqavr_start_sign(mqavr_job *job, uint8_t *signature, mqavr_message *message,
                      const mqavr_secret_key *key, mqavr_salt_source *source, void *context)
{
    uint8_t *salt = job->memory.signer.signature + MQAVR_SIGNATURE_BYTES - MQAVR_SALT_BYTES;
    /* Volatile, so that no one instruction makes both pointers. */
    uint8_t *volatile same_place = signature;
    volatile job_inputs same = {message, key};

    open_job(job, message, key);
    SAME_INPUTS(job)->message = same.message;
    SAME_INPUTS(job)->key = same.key;
    bool has_salt = !MQAVR_SALT_BYTES || (source && source(context, salt, MQAVR_SALT_BYTES));
    job->given = has_salt ? same_place : NULL;
    job->destination = signature;
    mqavr_wipe(signature, MQAVR_SIGNATURE_BYTES);
    launch_job(job, sign_in_job);
}

/* The copy is made behind the signer's self-check, so it is compared, through other pointers. */
static __attribute__((noinline)) mqavr_status hand_over_signature(const mqavr_job *job)
{
    /* Tested again, since an unfinished signature is secret. */
    if (job->status != JOB_SIGNED)
        return MQAVR_FAULT;
    memcpy(job->destination, job->memory.signer.signature, MQAVR_SIGNATURE_BYTES);
    __asm__ volatile("" ::: "memory");
    job = mqavr_shared_running.job;
    bool arrived = memcmp(job->given, job->memory.signer.signature, MQAVR_SIGNATURE_BYTES) == 0;
    return arrived ? MQAVR_OK : MQAVR_FAULT;
}

/* A stray pointer may have written there, or the signature may have gone to the wrong place. */
static void withdraw_signature(const mqavr_job *job)
{
    if (job->destination != NULL && job->given != NULL)
        mqavr_wipe((void *)job->given, MQAVR_SIGNATURE_BYTES);
}
#endif

static bool stack_has_overflowed(const mqavr_job *job)
{
    uint8_t changed = 0;

    for (uint8_t i = 0; i < sizeof job->guard; i++)
        changed |= job->guard[i] ^ GUARD_BYTE;
    return changed != 0;
}

/* From here on the name means the program's own function. */
#undef mqavr_keep_alive
void mqavr_keep_alive(void);

mqavr_status mqavr_step(mqavr_job *job)
{
    mqavr_keep_alive();
    if (mqavr_shared_running.job != job || mqavr_shared_running.state != JOB_WAITS)
        return MQAVR_NO_JOB;
    /* Volatile, or the compiler would load MQAVR_OK somewhere, one skipped jump from other paths. */
    volatile mqavr_status status = job->status;

    /* The result takes a step of its own, as the wiping is long. */
    if (status == MQAVR_BUSY) {
        mqavr_shared_running.state = JOB_RUNS;
        mqavr_shared_switch();
        mqavr_shared_running.state = JOB_WAITS;
    }
    if (stack_has_overflowed(job))
        status = MQAVR_FAULT;
#if MQAVR_CAN_SIGN
    if (status == JOB_SIGNED || (status == MQAVR_OK && job->destination != NULL))
        status = hand_over_signature(job);
    if (status != MQAVR_OK && status != MQAVR_BUSY) {
        withdraw_signature(job);
        if (status == MQAVR_OK)
            status = MQAVR_FAULT;
    }
#endif
    if (status != MQAVR_BUSY)
        end_job();
    return status;
}

void mqavr_cancel(mqavr_job *job)
{
    if (mqavr_shared_running.job == job)
        mqavr_shared_running.cancel();
}
