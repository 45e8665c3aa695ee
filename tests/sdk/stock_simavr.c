/* Runs an ATmega program on unmodified simavr: stock_simavr MCU FILE.elf
 *
 * Reading GPIOR0 takes a byte from standard input and writing it prints one. The run ends when the
 * program reads past the end of the input. The cycles before that read go to standard error. */
#include <simavr/sim_avr.h>
#include <simavr/sim_elf.h>
#include <stdio.h>
#include <stdlib.h>

#define GPIOR0_ADDRESS 0x3E
#define CYCLE_LIMIT 4000000000u

static uint8_t read_input(avr_t *avr, avr_io_addr_t address, void *unused)
{
    (void)address, (void)unused;
    fflush(stdout);
    int byte = getchar();
    if (byte == EOF) {
        fprintf(stderr, "%llu cycles\n", (unsigned long long)avr->cycle);
        exit(0);
    }
    return (uint8_t)byte;
}

static void write_output(avr_t *avr, avr_io_addr_t address, uint8_t byte, void *unused)
{
    (void)avr, (void)address, (void)unused;
    putchar(byte);
}

/* simavr's own logger writes to standard output. */
static void log_errors(avr_t *avr, const int level, const char *format, va_list arguments)
{
    (void)avr;
    if (level <= LOG_ERROR) {
        vfprintf(stderr, format, arguments);
    }
}

int main(int argc, char **argv)
{
    static elf_firmware_t firmware;

    avr_global_logger_set(log_errors);
    avr_t *avr = argc == 3 ? avr_make_mcu_by_name(argv[1]) : NULL;
    if (avr == NULL || elf_read_firmware(argv[2], &firmware) != 0) {
        fputs("usage: stock_simavr MCU FILE.elf\n", stderr);
        return 2;
    }
    avr_init(avr);
    avr_load_firmware(avr, &firmware);
    avr_register_io_read(avr, GPIOR0_ADDRESS, read_input, NULL);
    avr_register_io_write(avr, GPIOR0_ADDRESS, write_output, NULL);
    while (avr_run(avr) == cpu_Running && avr->cycle < CYCLE_LIMIT) {
    }
    fprintf(stderr, "the program stopped or hung at 0x%x\n", avr->pc);
    return 1;
}
