/* Kernels for public data only: their time depends on their inputs. Terms are those of gf.h. */
#ifndef MQAVR_GF_PUBLIC_H
#define MQAVR_GF_PUBLIC_H

#include "kernels/gf.h"

static inline uint8_t gf_times_x_publicinputs(uint8_t value)
{
    __asm__("lsl %0\n\tbrcc 1f\n\teor %0, %1\n1:" : "+r"(value) : "r"((uint8_t)0x1B));
    return value;
}

/* Sorts the monomials scalar * codes[i], for `codes` up to `end`, into one linked list per code.
 * Each takes one node from `node` on, and the next free node is returned. A list's head has its low
 * byte in SCRATCH_LIST_HEADS[code] and its high byte 256 further; zero monomials join no list. *end
 * is 0. */
uint16_t *mqavr_gf_link_row_publicinputs(uint16_t *node, uint8_t scalar, const uint8_t *codes,
                                   const uint8_t *end);

/* sum += each linked monomial times its entry of `width` bytes in the strip, which has one for each
 * of `count` nodes. An entry's first 8 * (width / 8) elements are bit-sliced: byte
 * plane * (width / 8) + group holds that bit of the elements from 8 * group on. */
void mqavr_gf_sum_linked_publicinputs(uint8_t *sum, uint8_t width, const uint16_t *nodes,
                                      uint16_t count, uint32_t strip);

/* The same for a check key, whose entries and sums are secret, and empties the lists. All entries
 * begin in one bank of 64 KB. They were linked in their order. Entries and sums stay bit-sliced,
 * and are in the basis of the powers of 3, in which a product by 3 is a shift. */
void mqavr_gf_check_linked_publicinputs(uint8_t *sum, uint8_t width, const uint16_t *nodes,
                                        uint32_t entries);

/* Takes `count` entries of `width` bytes from flash, whose monomials are values[0] * values[i].
 * Where digit k of a monomial in base 4 is d, and not zero, adds the entry to bucket 3k + d - 1. */
#define GF_DIGIT_BUCKETS 12
void mqavr_gf_sort_row_publicinputs(uint8_t *buckets, uint8_t width, const uint8_t *values,
                                    uint8_t count, uint32_t *cursor);

/* sum += scalar * (the sum over j < count of tables[j][coefficients[j][e]]) for each equation e.
 * The coefficients lie in GF_TABLE_STRIPS strips of `count` rows of GF_TABLE_WIDTH. */
void mqavr_gf_madd_tables_publicinputs(uint8_t *sum, const uint8_t *coefficients,
                                       const uint8_t *tables, uint8_t count, uint8_t scalar);

/* For `codes` up to `end`: takes GF_BUCKET_LANES bytes from flash, and adds byte k to page k of the
 * aligned `buckets`, at the value of scalar * codes[i]. *end is 0, and the scalar is not. */
void mqavr_gf_bucket_bits_publicinputs(uint8_t *buckets, const uint8_t *codes, uint8_t scalar,
                                 uint32_t *cursor, const uint8_t *end);

/* sum[e] += each value whose bucket has bit e set. */
void mqavr_gf_fold_buckets(uint8_t sum[8], const uint8_t buckets[256]);

#endif
