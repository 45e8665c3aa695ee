/* Flash, EEPROM, fuses and lock bits that outlive the simulator. The file is mapped, so it is always
 * current. It is a header and a Nonvolatile. Format 1 is for the ATxmega128A1 and A1U, which have
 * the same memories; format 2, for all others, adds the chip's name. */
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include "control/control.h"
#include "cpu/cpu.h"

typedef struct {
    char magic[16], chip[32];
} Header;

static const Header format_1 = {"mqavr chip 1\n", "atxmega128a1"}, format_2 = {"mqavr chip 2\n", CHIP_NAME};

#if defined CHIP_ATXMEGA128A1 || defined CHIP_ATXMEGA128A1U
#define OUR_HEADER format_1
#define HEADER_BYTES sizeof format_1.magic
#else
#define OUR_HEADER format_2
#define HEADER_BYTES sizeof format_2
#endif
#define FILE_BYTES (HEADER_BYTES + sizeof(Nonvolatile))

static const char *check_contents(int file, off_t size)
{
    static char complaint[2 * MESSAGE_BYTES];
    const char *foreign = "it is not a state file of the simulator";
    Header found;
    if (read(file, &found, sizeof found) != sizeof found)
        return foreign;
    if (!memcmp(found.magic, format_1.magic, sizeof found.magic))
        found = format_1;
    else if (memcmp(found.magic, format_2.magic, sizeof found.magic))
        return foreign;
    if (!memcmp(&found, &OUR_HEADER, sizeof found))
        return size == FILE_BYTES ? NULL : "it is not a state file of the simulator, or only a part of one";
    int length = 0;
    while (length < (int)sizeof found.chip && found.chip[length] > ' ' && found.chip[length] <= '~')
        length++;
    snprintf(complaint, sizeof complaint,
             "it holds an %.*s, not an " CHIP_NAME "; use --chip %.*s, or another file",
             length, found.chip, length, found.chip);
    return complaint;
}

static const char *prepare(int file, const Nonvolatile *fresh)
{
    struct stat status;
    if (fcntl(file, F_SETLK, &(struct flock){.l_type = F_WRLCK}) && (errno == EACCES || errno == EAGAIN))
        return "another simulator is using it";
    if (fstat(file, &status) || !S_ISREG(status.st_mode))
        return "it is not a regular file";
    const char *error = status.st_size ? check_contents(file, status.st_size) : NULL;
    if (error)
        return error;
    if (fchmod(file, S_IRUSR | S_IWUSR)) /* it may come to hold keys */
        return strerror(errno);
    if (!status.st_size && (write(file, &OUR_HEADER, HEADER_BYTES) != HEADER_BYTES ||
                            write(file, fresh, sizeof *fresh) != sizeof *fresh))
        return ftruncate(file, 0) ? strerror(errno) : "the disk is full";
    return NULL;
}

/* On success the file stays open, since closing it would end the lock. */
const char *command_state_file(Session *session)
{
    Machine *m = &session->machine;
    int file = open(take_rest(), O_RDWR | O_CREAT, S_IRUSR | S_IWUSR);
    if (file < 0)
        return strerror(errno);
    const char *error = prepare(file, m->memory);
    char *mapped = error ? NULL : mmap(NULL, FILE_BYTES, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
    if (mapped == MAP_FAILED)
        error = strerror(errno);
    if (error) {
        close(file);
        return error;
    }
    m->memory = (Nonvolatile *)(mapped + HEADER_BYTES);
    decode_range(m, 0, FLASH_BYTES);
    return NULL;
}
