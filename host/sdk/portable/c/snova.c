/* SNOVA: a signature is a matrix X of SIDE rows and R columns. W is X(0) to X(L - 1) side by side,
 * where X(a) has each group of L rows multiplied by S^a. Each form P gives G = Wᵀ·P·W, whose blocks
 * G[a][b] are R by R. A term is A·(the sum of p[a]·q[b]·G[a][b])·B, and the terms of each of the O
 * outputs must add up to its target.
 *
 * A word is a row of W. With the 16 multiples of each, a product by W is look-ups and XORs. The
 * expanded key is the forms, with a byte for each element, and then the hash of the raw key. */

enum { L = MQAVR_L, R = MQAVR_R, M = MQAVR_M, N = MQAVR_N, O = MQAVR_O, V = N - O };
enum { SIDE = MQAVR_SIDE, TERMS = (L + 2) * R, TERM_BYTES = (R * R + R * L + 2 * L + 1) / 2 };
enum { SALT_BYTES = 16, DIGEST_BYTES = 64, KEY_HASH_BYTES = 48 };
#define LANES (sizeof(mqavr_word) / 8)
#define BLOCK_LANES ((R * R + 7) / 8)
#define FORMS_BYTES (MQAVR_EXPANDED_KEY_BYTES - KEY_HASH_BYTES)
#define RESIDUE_BYTES (O * R * L)

/* ---- The key ---- */

/* Reads `count` blocks of L by L, from block number `first` on, into L rows of a form. */
static void read_blocks(uint8_t *rows, stream *run, size_t first, size_t count)
{
    uint8_t packed[V * L * L / 2 + 1];
    size_t start = first * L * L, next = start % 2;

    read_stream(run, start / 2, packed, (next + count * L * L + 1) / 2);
    for (size_t block = 0; block < count; block++)
        for (size_t x = 0; x < L; x++)
            for (size_t y = 0; y < L; y++)
                rows[x * SIDE + block * L + y] = element_at(packed, next++);
}

/* Row u of the blocks of a form. The key has P11 of every form, then P12, P21 and P22. The left and
 * the right have a stream each, which then draws few pieces twice. */
static void read_rows(uint8_t *rows, stream runs[2], size_t form, size_t u)
{
    size_t row = u < V ? form * V + u : form * O + u - V;
    size_t right = u < V ? M * V * V : M * V * (N + O);

    read_blocks(rows, &runs[0], (u < V ? 0 : M * V * N) + row * V, V);
    read_blocks(rows + V * L, &runs[1], right + row * O, O);
}

static void open_rows(stream runs[2], uint8_t key_hash[KEY_HASH_BYTES], const uint8_t *raw)
{
    mqavr_shake256 hash;

    open_stream(&runs[0], raw);
    runs[1] = runs[0];
    mqavr_shake256_init(&hash);
    mqavr_shake256_absorb(&hash, raw, MQAVR_PUBLIC_BYTES);
    mqavr_shake256_finish(&hash);
    mqavr_shake256_squeeze(&hash, key_hash, KEY_HASH_BYTES);
}

static void expand(uint8_t *expanded, const uint8_t *raw)
{
    stream runs[2];

    open_rows(runs, expanded + FORMS_BYTES, raw);
    for (size_t form = 0; form < M; form++)
        for (size_t u = 0; u < N; u++)
            read_rows(expanded + (form * N + u) * L * SIDE, runs, form, u);
}

/* ---- The products by W ---- */

static inline void add_word(mqavr_word *restrict sum, const mqavr_word *restrict term)
{
    for (size_t i = 0; i < LANES; i++)
        sum->lanes[i] ^= term->lanes[i];
}

static inline uint8_t element_of(const mqavr_word *word, size_t index)
{
    return word->lanes[index / 16] >> index % 16 * 4 & 15;
}

/* From the multiples by 0 and 1, the others. */
static void complete_multiples(mqavr_word multiples[16])
{
    for (size_t c = 2; c < 16; c += 2) {
        for (size_t i = 0; i < LANES; i++) {
            multiples[c].lanes[i] = times_x(multiples[c / 2].lanes[i]);
            multiples[c + 1].lanes[i] = multiples[c].lanes[i] ^ multiples[1].lanes[i];
        }
    }
}

/* Fills in the multiples of the L rows of W that come from these L rows of X. */
static void whip(mqavr_word multiples[L][16], const uint8_t *signature, size_t first)
{
    const mqavr_word zero = {{0}};
    mqavr_word plain[L][16]; /* the multiples of the rows of X */

    for (size_t y = 0; y < L; y++) {
        plain[y][0] = plain[y][1] = zero;
        for (size_t c = 0; c < R; c++)
            plain[y][1].lanes[0] |= (uint64_t)element_at(signature, (first + y) * R + c) << 4 * c;
        complete_multiples(plain[y]);
    }
    for (size_t x = 0; x < L; x++) {
        multiples[x][0] = multiples[x][1] = zero;
        for (size_t a = 0; a < L; a++) {
            size_t lane = a * R / 16, shift = a * R % 16 * 4;
            uint64_t row = 0;

            for (size_t y = 0; y < L; y++)
                row ^= plain[y][powers_of_s[(a * L + x) * L + y]].lanes[0];
            multiples[x][1].lanes[lane] |= row << shift;
            if (lane + 1 < LANES && shift + 4 * R > 64)
                multiples[x][1].lanes[lane + 1] |= row >> (64 - shift);
        }
        complete_multiples(multiples[x]);
    }
}

/* Adds what row i of a form gives to G, of which `columns` are the columns. */
static void add_row(mqavr_word columns[L * R], const uint8_t *row, size_t i,
                    const mqavr_verify_workspace *work)
{
    mqavr_word sum = {{0}};

    for (size_t u = 0; u < SIDE; u += L)
        for (size_t y = 0; y < L; y++)
            add_word(&sum, &work->multiples[u + y][row[u + y]]);
    for (size_t column = 0; column < L * R; column++)
        add_word(&columns[column], &work->multiples[i][element_of(&sum, column)]);
}

/* ---- The terms ---- */

/* Cuts G into its blocks, with a byte for each element, and multiplies each by 1, x, x² and x³. */
static void cut_blocks(mqavr_verify_workspace *work, const mqavr_word columns[L * R])
{
    for (size_t block = 0; block < L * L; block++) {
        uint8_t elements[8 * BLOCK_LANES] = {0};

        for (size_t x = 0; x < R; x++)
            for (size_t y = 0; y < R; y++)
                elements[x * R + y] = element_of(&columns[block % L * R + y], block / L * R + x);
        memcpy(work->blocks[block][0], elements, sizeof elements);
        for (size_t bit = 1; bit < 4; bit++)
            for (size_t i = 0; i < BLOCK_LANES; i++)
                work->blocks[block][bit][i] = times_x(work->blocks[block][bit - 1][i]);
    }
}

/* Adds left·right, which are R by R and R by L. */
static inline void add_product(uint8_t *restrict sum, const uint8_t *left, const uint8_t *right)
{
    for (size_t x = 0; x < R; x++)
        for (size_t y = 0; y < R; y++)
            for (size_t z = 0; z < L; z++)
                sum[x * L + z] ^= products[16 * left[x * R + y] + right[y * L + z]];
}

static void add_term(uint8_t output[R * L], const uint8_t *packed,
                     const mqavr_verify_workspace *work)
{
    uint8_t constants[2 * TERM_BYTES], half[R * L] = {0};
    const uint8_t *a = constants, *b = a + R * R, *p = b + R * L, *q = p + L;
    uint64_t middle[BLOCK_LANES] = {0};

    unpack(constants, packed, sizeof constants);
    for (size_t block = 0; block < L * L; block++) {
        uint64_t weight = products[16 * p[block / L] + q[block % L]];

        for (size_t bit = 0; bit < 4; bit++)
            for (size_t i = 0; i < BLOCK_LANES; i++)
                middle[i] ^= work->blocks[block][bit][i] & (0 - (weight >> bit & 1));
    }
    add_product(half, (const uint8_t *)middle, b);
    add_product(output, a, half);
}

static void draw_target(uint8_t target[RESIDUE_BYTES], const uint8_t *key_hash, const uint8_t *salt,
                        mqavr_shake256 *hash)
{
    uint8_t digest[DIGEST_BYTES], packed[RESIDUE_BYTES / 2];

    mqavr_shake256_finish(hash);
    mqavr_shake256_squeeze(hash, digest, sizeof digest);
    mqavr_shake256_init(hash);
    mqavr_shake256_absorb(hash, key_hash, KEY_HASH_BYTES);
    mqavr_shake256_absorb(hash, digest, sizeof digest);
    mqavr_shake256_absorb(hash, salt, SALT_BYTES);
    mqavr_shake256_finish(hash);
    mqavr_shake256_squeeze(hash, packed, sizeof packed);
    unpack(target, packed, RESIDUE_BYTES);
}

static void find_residue(uint8_t residue[RESIDUE_BYTES], const uint8_t *signature,
                         mqavr_shake256 *hash, const mqavr_public_key *key,
                         mqavr_verify_workspace *work)
{
    uint8_t key_hash[KEY_HASH_BYTES];
    stream runs[2];

    if (key->expanded)
        memcpy(key_hash, key->expanded + FORMS_BYTES, sizeof key_hash);
    else
        open_rows(runs, key_hash, key->raw);
    draw_target(residue, key_hash, signature + MQAVR_SIGNATURE_BYTES - SALT_BYTES, hash);
    for (size_t first = 0; first < SIDE; first += L)
        whip(work->multiples + first, signature, first);

    for (size_t form = 0; form < M; form++) {
        mqavr_word columns[L * R];

        memset(columns, 0, sizeof columns);
        for (size_t u = 0; u < N; u++) {
            const uint8_t *rows = work->rows;

            if (key->expanded)
                rows = key->expanded + (form * N + u) * L * SIDE;
            else
                read_rows(work->rows, runs, form, u);
            for (size_t x = 0; x < L; x++)
                add_row(columns, rows + x * SIDE, u * L + x, work);
        }
        cut_blocks(work, columns);
        /* Term k of output i takes the form (i + k) mod M. */
        for (size_t i = 0; i < O; i++)
            for (size_t k = (form + M - i % M) % M; k < TERMS; k += M)
                add_term(residue + i * R * L, terms + (i * TERMS + k) * TERM_BYTES, work);
    }
}
