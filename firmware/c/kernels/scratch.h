/* The one map of the scratch memory that the kernels share. C and assembly both include it.
 *
 * Two pages of SRAM follow the table of powers. They hold zeros, because a product with zero is
 * looked up there. RAM is short, so other work borrows them while no such product is formed. A
 * borrower leaves zeros behind, and the hardened build checks that after each operation.
 *
 *   Name                  Page  Owner                    From, until
 *   SCRATCH_ZEROS         0     gf_madd_*                always, unless lent below
 *                         0, 1  gf_lu_*, gf_gather_*     the same
 *   SCRATCH_MARKS         0     gf_make_zero_free        within that call
 *   SCRATCH_LIST_HEADS    0, 1  linked maps, check keys  first gf_link_row, until they are summed
 *   SCRATCH_KECCAK_FRAME  0     keccak_f1600             within that call, with KECCAK_IN_SCRATCH
 *   SCRATCH_STREAM_TABLE  1     NIST UOV's stream        nist_load_*, until the stream's user
 *                                                        wipes it; no gf_lu_* or list meanwhile
 *   SCRATCH_SEED_HASH     1     NIST UOV, from the seed  the stream's close, until that same wipe
 */
#ifndef MQAVR_SCRATCH_H
#define MQAVR_SCRATCH_H

#define SCRATCH_PAGE(number) (mqavr_gf_exp + 512 + 256 * (number))
#define SCRATCH_BYTES 512

#define SCRATCH_ZEROS SCRATCH_PAGE(0)
#define SCRATCH_MARKS SCRATCH_PAGE(0)
#define SCRATCH_LIST_HEADS SCRATCH_PAGE(0) /* the low bytes; the high bytes are a page further */
#define SCRATCH_KECCAK_FRAME SCRATCH_PAGE(0)
#define SCRATCH_STREAM_TABLE SCRATCH_PAGE(1)
#define SCRATCH_SEED_HASH SCRATCH_PAGE(1)

#endif
