/* Runs a sketch on unmodified simavr: arduino_board MCU FILE.elf LED_BIT [JOB_START JOB_END]
 *
 * Each line of standard input goes to the serial port once the sketch has been silent for a while;
 * the line "reset" resets the chip instead. What the sketch prints is printed, and "[on]" or
 * "[off]" when its LED on port B changes. At the end come the bytes of RAM that were never used;
 * a job's own stack, which lies among the static data, does not count. */
#include <simavr/avr_ioport.h>
#include <simavr/avr_uart.h>
#include <simavr/sim_avr.h>
#include <simavr/sim_elf.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define HZ 16000000
#define BYTE_CYCLES (HZ / 115200 * 11 * 2) /* simavr's receiver is slower than the line */
#define QUIET_CYCLES (HZ / 20)
#define PATIENCE_CYCLES (HZ * 15)

static avr_t *avr;
static avr_cycle_count_t last_output;
static unsigned lowest_stack = 0xFFFF, job_start, job_end;

static void print_byte(avr_irq_t *irq, uint32_t byte, void *unused)
{
    (void)irq, (void)unused;
    putchar(byte);
    last_output = avr->cycle;
}

static void print_led(avr_irq_t *irq, uint32_t level, void *unused)
{
    (void)unused;
    if (level != irq->value)
        puts(level ? "[on]" : "[off]");
}

static void log_nothing(avr_t *chip, const int level, const char *format, va_list arguments)
{
    (void)chip, (void)level, (void)format, (void)arguments;
}

static void step(void)
{
    if (avr_run(avr) != cpu_Running) {
        fprintf(stderr, "the sketch stopped at 0x%x\n", avr->pc);
        exit(1);
    }
    /* With interrupts off, the pointer may be half written. */
    unsigned stack = avr->data[R_SPH] << 8 | avr->data[R_SPL];
    static unsigned before, earlier;
    int in_job = job_start <= stack && stack < job_end;
    if (stack == before && before == earlier && avr->sreg[S_I] && !in_job && stack < lowest_stack)
        lowest_stack = stack;
    earlier = before, before = stack;
}

static void wait_for_answer(void)
{
    avr_cycle_count_t start = avr->cycle;

    while (last_output > start ? avr->cycle < last_output + QUIET_CYCLES
                               : avr->cycle < start + PATIENCE_CYCLES)
        step();
}

int main(int argc, char **argv)
{
    static elf_firmware_t firmware;
    static char line[4096];
    uint32_t no_flags = 0;

    avr_global_logger_set(log_nothing);
    avr = argc >= 4 ? avr_make_mcu_by_name(argv[1]) : NULL;
    if (avr == NULL || elf_read_firmware(argv[2], &firmware) != 0)
        return 2;
    if (argc == 6)
        job_start = atoi(argv[4]), job_end = atoi(argv[5]);
    avr_init(avr);
    avr_load_firmware(avr, &firmware);
    avr->frequency = HZ;
    avr_ioctl(avr, AVR_IOCTL_UART_SET_FLAGS('0'), &no_flags);
    avr_irq_t *uart = avr_io_getirq(avr, AVR_IOCTL_UART_GETIRQ('0'), 0);
    avr_irq_register_notify(uart + UART_IRQ_OUTPUT, print_byte, NULL);
    avr_irq_t *led = avr_io_getirq(avr, AVR_IOCTL_IOPORT_GETIRQ('B'), atoi(argv[3]));
    avr_irq_register_notify(led, print_led, NULL);

    wait_for_answer();
    /* A line may hold several, divided by "|". Only the last is answered. */
    while (fgets(line, sizeof line, stdin)) {
        if (strcmp(line, "reset\n") == 0) {
            avr_reset(avr);
            last_output = 0;
        }
        for (char *next = line; last_output && *next; next++) {
            for (avr_cycle_count_t end = avr->cycle + BYTE_CYCLES; avr->cycle < end;)
                step();
            avr_raise_irq(uart + UART_IRQ_INPUT, *next == '|' ? '\n' : *next);
        }
        wait_for_answer();
    }
    printf("%d\n", (int)lowest_stack - (int)(avr->ioend + firmware.datasize + firmware.bsssize));
    return 0;
}
