/* Evaluates and inverts the central map of HFEv-, a monic polynomial of degree 2^LOG_DEGREE + 1
 * whose lower terms depend on VINEGAR bits. hfev.py gives the order of its coefficients. */
#include "binary_field.h"

#define DEGREE ((1 << LOG_DEGREE) + 1)

typedef struct {
    int degree; /* -1 for the zero polynomial */
    element at[DEGREE + 1];
} polynomial;

/* The lower terms of a monic polynomial, zeros left out: the central map has 30 of 129. */
typedef struct {
    int degree, count;
    int exponent[DEGREE];
    factor coefficient[DEGREE];
} modulus;

/* Sums the next `count` coefficients of the key, each times its bit of `selectors`. */
static element take_sum(const element **key, uint64_t selectors, int count)
{
    element sum = {0};

    for (int i = 0; i < count; i++) {
        if (selectors >> i & 1) {
            sum = add(sum, (*key)[i]);
        }
    }
    *key += count;
    return sum;
}

static void fix_vinegar(polynomial *central, const element *key, uint64_t vinegar)
{
    uint64_t affine = vinegar << 1 | 1;

    *central = (polynomial){.degree = DEGREE, .at[DEGREE] = {{1}}};
    for (int i = 0; i < LOG_DEGREE; i++) {
        for (int j = 0; j < i; j++) {
            central->at[(1 << i) + (1 << j)] = *key++;
        }
    }
    for (int i = 0; i <= LOG_DEGREE; i++) {
        central->at[1 << i] = take_sum(&key, affine, VINEGAR + 1);
    }
    central->at[0] = *key++;
    for (int i = 0; i < VINEGAR; i++) {
        central->at[0] = add(central->at[0], take_sum(&key, vinegar >> i & 1 ? affine : 0, i + 1));
    }
}

static void trim(polynomial *p)
{
    while (p->degree >= 0 && is_zero(p->at[p->degree])) {
        p->degree--;
    }
}

static void as_modulus(modulus *m, const polynomial *monic)
{
    m->degree = monic->degree;
    m->count = 0;
    for (int i = 0; i < monic->degree; i++) {
        if (!is_zero(monic->at[i])) {
            m->exponent[m->count] = i;
            m->coefficient[m->count++] = as_factor(monic->at[i]);
        }
    }
}

/* Long division from the top down, in which each coefficient is one sum of products. */
static void square_modulo(element *residue, const modulus *m)
{
    factor quotient[DEGREE];

    for (int k = 2 * m->degree - 2; k >= 0; k--) {
        product_sum sum = {0};
        for (int term = 0; term < m->count && m->exponent[term] <= k; term++) {
            int partner = k - m->exponent[term];
            if (partner <= m->degree - 2) {
                add_product(&sum, &m->coefficient[term], &quotient[partner]);
            }
        }
        element value = k % 2 ? total(&sum) : add(total(&sum), square(residue[k / 2]));
        if (k >= m->degree) {
            quotient[k - m->degree] = as_factor(value);
        } else {
            residue[k] = value;
        }
    }
}

/* Replaces `a`, which is not zero, by the monic greatest common divisor, and spoils `b`. */
static void common_divisor(polynomial *a, polynomial *b)
{
    for (trim(b); b->degree >= 0;) {
        /* Scaling by the leading coefficients costs less than inverting one. */
        while (a->degree >= b->degree) {
            int shift = a->degree - b->degree;
            element leading = a->at[a->degree];
            for (int i = 0; i <= a->degree; i++) {
                a->at[i] = multiply(a->at[i], b->at[b->degree]);
            }
            for (int i = 0; i <= b->degree; i++) {
                a->at[shift + i] = add(a->at[shift + i], multiply(b->at[i], leading));
            }
            trim(a);
        }
        polynomial remainder = *a;
        *a = *b;
        *b = remainder;
    }
    element scale = inverse(a->at[a->degree]);
    for (int i = 0; i <= a->degree; i++) {
        a->at[i] = multiply(a->at[i], scale);
    }
}

/* Leaves one linear factor for each root in the field: the divisor shared with X^(2^n) - X. */
static void keep_roots(polynomial *p)
{
    polynomial power = {.degree = p->degree - 1, .at[1] = {{1}}};
    modulus m;

    as_modulus(&m, p);
    for (int i = 0; i < FIELD_BITS; i++) {
        square_modulo(power.at, &m);
    }
    power.at[1].word[0] ^= 1;
    common_divisor(p, &power);
}

/* Keeps the roots r for which splitter * r has trace 0, if there are any. */
static void split_roots(polynomial *p, element splitter)
{
    polynomial trace = {.degree = p->degree - 1}, part = *p;
    modulus m;

    as_modulus(&m, p);
    for (int i = 0; i < FIELD_BITS; i++) {
        square_modulo(trace.at, &m);
        trace.at[1] = add(trace.at[1], splitter);
    }
    common_divisor(&part, &trace);
    if (part.degree > 0) {
        *p = part;
    }
}

/* Finds a preimage of `challenge`, if it has one. A random `splitter` picks among several. */
bool hfev_solve(element *root, const element *key, uint64_t vinegar, const element *challenge,
                const element *splitter)
{
    element multiple = *splitter;
    polynomial p;

    fix_vinegar(&p, key, vinegar);
    p.at[0] = add(p.at[0], *challenge);
    keep_roots(&p);
    /* These multiples span the field, so one of them tells any two roots apart. */
    for (int i = 0; i < FIELD_BITS && p.degree > 1; i++) {
        split_roots(&p, multiple);
        multiple = multiply(multiple, (element){{2}});
    }
    *root = p.at[0];
    return p.degree == 1;
}

/* Replaces each of `count` elements by its image under the vinegar that goes with it. */
void hfev_evaluate(element *values, const element *key, const uint64_t *vinegars, int count)
{
    for (int point = 0; point < count; point++) {
        element powers[LOG_DEGREE + 1];
        polynomial central;

        fix_vinegar(&central, key, vinegars[point]);
        element value = central.at[0];
        for (int i = 0; i <= LOG_DEGREE; i++) {
            element cofactor = central.at[1 << i];
            powers[i] = i ? square(powers[i - 1]) : values[point];
            for (int j = 0; j < i && (1 << i) + (1 << j) <= DEGREE; j++) {
                cofactor = add(cofactor, multiply(central.at[(1 << i) + (1 << j)], powers[j]));
            }
            value = add(value, multiply(cofactor, powers[i]));
        }
        values[point] = value;
    }
}
