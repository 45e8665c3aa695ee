/* Runs the portable library on the cases in a file, from several threads that share one key.
 *
 * The file is the key and then each case's message and signature, each after its length in four
 * bytes. For each case this prints the verdict and the residue, once every way to verify has
 * agreed on them. Each input has an allocation of its exact size, for the sanitizers. */
#include "mqavr/mqavr.c"

#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>

#define THREADS 3
#define MOST_CASES 1000
#define CHECK(condition) \
    ((condition) ? (void)0 : (fprintf(stderr, "line %d: %s\n", __LINE__, #condition), exit(1)))

typedef struct {
    uint8_t *bytes;
    size_t length;
} field;

static struct {
    field message, signature;
    mqavr_status verdict;
} cases[MOST_CASES];
static size_t case_count;
static field raw;
static mqavr_public_key loaded, expanded;

static int read_field(FILE *file, field *read)
{
    uint8_t size[4];

    if (fread(size, 1, 4, file) != 4)
        return 0;
    read->length = size[0] | size[1] << 8 | (size_t)size[2] << 16 | (size_t)size[3] << 24;
    read->bytes = read->length ? malloc(read->length) : NULL;
    CHECK(!read->length || fread(read->bytes, 1, read->length, file) == read->length);
    return 1;
}

static mqavr_status in_one_call(size_t i, const mqavr_public_key *key)
{
    field message = cases[i].message, signature = cases[i].signature;
    return mqavr_verify(signature.bytes, signature.length, message.bytes, message.length, key);
}

/* In pieces of 1, 2, 3 and more bytes. */
static void absorb(mqavr_message *message, field text)
{
    mqavr_init(message);
    mqavr_update(message, NULL, 0);
    for (size_t done = 0, step = 1; done < text.length; done += step++)
        mqavr_update(message, text.bytes + done,
                     step < text.length - done ? step : text.length - done);
}

static void print_residue(size_t i)
{
    mqavr_verify_workspace *workspace = malloc(sizeof *workspace);
    uint8_t residues[2][RESIDUE_BYTES];
    mqavr_message message;

    for (int k = 0; k < 2; k++) {
        memset(workspace, 0xA5 + k, sizeof *workspace);
        absorb(&message, cases[i].message);
        find_residue(residues[k], cases[i].signature.bytes, &message.hash, k ? &expanded : &loaded,
                     workspace);
    }
    CHECK(memcmp(residues[0], residues[1], RESIDUE_BYTES) == 0);
    for (size_t k = 0; k < RESIDUE_BYTES; k++)
        printf("%02x", residues[0][k]);
    absorb(&message, cases[i].message);
    CHECK(mqavr_verify_final(cases[i].signature.bytes, &message, &expanded, workspace) ==
          cases[i].verdict);
    free(workspace);
}

static void check_nist_calls(size_t i, int signature_first)
{
    field message = cases[i].message, signature = cases[i].signature;
    size_t whole = message.length + signature.length;
    int valid = cases[i].verdict == MQAVR_OK;
    unsigned long long length = 99;
    uint8_t *volatile nowhere = NULL; /* gcc cannot tell that the message is empty, and would warn */

    CHECK(crypto_sign_verify(signature.bytes, signature.length, message.bytes, message.length,
                             raw.bytes) == valid - 1);
    if (!message.length)
        CHECK(crypto_sign_open(nowhere, &length, signature.bytes, whole, raw.bytes) == valid - 1);
    CHECK(crypto_sign_open(NULL, &length, NULL, 0, raw.bytes) == -1 && !length);
    if (!message.length || signature.length != CRYPTO_BYTES)
        return;
    uint8_t *both = malloc(whole);
    memcpy(both + (signature_first ? 0 : message.length), signature.bytes, signature.length);
    memcpy(both + (signature_first ? signature.length : 0), message.bytes, message.length);
    CHECK(crypto_sign_open(both, &length, both, whole, raw.bytes) == valid - 1);
    CHECK(length == (valid ? message.length : 0));
    for (size_t k = 0; k < (valid ? message.length : whole); k++)
        CHECK(both[k] == (valid ? message.bytes[k] : 0));
    CHECK(crypto_sign_open(both, &length, both, CRYPTO_BYTES - 1, raw.bytes) == -1 && !length);
    free(both);
}

static void check_wrong_keys(uint8_t *room)
{
    const size_t lengths[] = {0, raw.length - 1, raw.length + 1};

    for (size_t k = 0; k < 3; k++) {
        mqavr_public_key key = expanded;
        CHECK(mqavr_load_key(&key, raw.bytes, lengths[k]) == MQAVR_WRONG_KEY);
        CHECK(mqavr_expand_key(&key, room) == MQAVR_WRONG_KEY);
        CHECK(in_one_call(0, &key) == MQAVR_WRONG_KEY);
    }
}

static void *verify_all(void *unused)
{
    for (size_t i = 0; i < case_count; i++)
        CHECK(in_one_call(i, &expanded) == cases[i].verdict);
    CHECK(in_one_call(0, &loaded) == cases[0].verdict);
    return unused;
}

int main(int argc, char **argv)
{
    FILE *file = fopen(argv[argc - 1], "rb");
    uint8_t *room = malloc(1 + mqavr_expanded_key_bytes());
    pthread_t threads[THREADS];

    CHECK(file && read_field(file, &raw));
    for (; read_field(file, &cases[case_count].message); case_count++)
        CHECK(read_field(file, &cases[case_count].signature) && case_count + 1 < MOST_CASES);
    fclose(file);

    CHECK(mqavr_load_key(&loaded, raw.bytes, raw.length) == MQAVR_OK);
    expanded = loaded;
    for (int again = 0; again < 2; again++)
        CHECK(mqavr_expand_key(&expanded, room + 1) == MQAVR_OK); /* at an odd address */
    check_wrong_keys(room + 1);
    for (size_t i = 0; i < case_count; i++) {
        cases[i].verdict = in_one_call(i, &expanded);
        printf("%02x ", cases[i].verdict);
        if (cases[i].signature.length == mqavr_signature_bytes())
            print_residue(i);
        printf("\n");
        /* The slow way, for the first valid, invalid and empty ones, and for wrong lengths. */
        if (raw.length == CRYPTO_PUBLICKEYBYTES && (i < 3 || cases[i].signature.length != CRYPTO_BYTES))
            check_nist_calls(i, strncmp(CRYPTO_ALGNAME, "uov", 3) != 0);
    }
    for (size_t k = 0; k < THREADS; k++)
        CHECK(pthread_create(&threads[k], NULL, verify_all, NULL) == 0);
    for (size_t k = 0; k < THREADS; k++)
        CHECK(pthread_join(threads[k], NULL) == 0);
    free(room);
    return 0;
}
