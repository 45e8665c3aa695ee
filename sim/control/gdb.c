/* A server for GDB's remote protocol, on the loopback interface. libsimavr's own assumes the
 * classic AVR's data space and run loop. */
#include <arpa/inet.h>
#include <errno.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

#include "control/control.h"
#include "cpu/cpu.h"

#define PACKET_BYTES 4096
#define REGISTER_BYTES 39 /* r0 to r31, SREG, SP and a 32-bit PC */
#define INTERRUPT 0x03

enum { GDB_SP = 33, GDB_PC };

static int listener = -1, client = -1;
static bool awaits_stop;
static char packet[PACKET_BYTES + 1];
static size_t packet_length;
static enum { BETWEEN_PACKETS, IN_PACKET, IN_CHECKSUM, AT_LAST_DIGIT } reading;

static void send_packet(const char *text)
{
    unsigned checksum = 0;
    for (const char *c = text; *c; c++)
        checksum += (uint8_t)*c;
    dprintf(client, "$%s#%02x", text, checksum & 0xFF);
}

static void send_hex(const char *prefix, const void *bytes, size_t length)
{
    char text[PACKET_BYTES + 2];
    char *end = stpcpy(text, prefix);
    for (size_t i = 0; i < length; i++)
        end += sprintf(end, "%02x", ((const uint8_t *)bytes)[i]);
    send_packet(text);
}

static void pack_registers(const Cpu *cpu, uint8_t bytes[REGISTER_BYTES])
{
    uint64_t rest = cpu->sreg | cpu->sp << 8 | (uint64_t)cpu->pc * 2 << 24;
    memcpy(bytes, cpu->r, 32);
    for (int i = 32; i < REGISTER_BYTES; i++, rest >>= 8)
        bytes[i] = (uint8_t)rest;
}

static bool unpack_registers(Chip *chip, const uint8_t bytes[REGISTER_BYTES])
{
    Cpu *cpu = &chip->cpu;
    uint32_t pc = (bytes[35] | bytes[36] << 8 | bytes[37] << 16) / 2;
    if (pc >= FLASH_WORDS)
        return false;
    if (pc != cpu->pc)
        chip->activity = AWAKE;
    memcpy(cpu->r, bytes, 32);
    cpu->sreg = bytes[32];
    cpu->sp = bytes[33] | bytes[34] << 8;
    cpu->pc = pc;
    request_service(chip);
    return true;
}

/* "G" sets all registers, "Pn=" one. */
static bool write_registers(Chip *chip)
{
    uint8_t bytes[REGISTER_BYTES];
    char *hex = packet + 1;
    unsigned long number = packet[0] == 'P' ? strtoul(hex, &hex, 16) : 0;
    hex += *hex == '=';
    size_t offset = number + (number == GDB_PC), length = decode_hex(hex);
    if (number > GDB_PC || offset + length > REGISTER_BYTES)
        return false;
    pack_registers(&chip->cpu, bytes);
    memcpy(bytes + offset, hex, length);
    return unpack_registers(chip, bytes);
}

static void access_memory(Machine *m)
{
    char *rest;
    unsigned long address = strtoul(packet + 1, &rest, 16);
    unsigned long length = *rest == ',' ? strtoul(rest + 1, &rest, 16) : 0;
    const uint8_t *bytes = memory_at(m, address, length);
    if (!bytes || length > PACKET_BYTES / 2)
        send_packet("E01");
    else if (packet[0] == 'm')
        send_hex("", bytes, length);
    else if (*rest == ':' && decode_hex(rest + 1) == length)
        send_packet(memory_write(m, address, (uint8_t *)rest + 1, length) ? "OK" : "E01");
    else
        send_packet("E01");
}

/* Watchpoints are left to GDB, which single-steps for them. */
static const char *change_breakpoint(Machine *m)
{
    if ((packet[1] != '0' && packet[1] != '1') || packet[2] != ',')
        return "";
    unsigned long address = strtoul(packet + 3, NULL, 16);
    if (address >= FLASH_BYTES)
        return "E01";
    set_breakpoint(m, (uint32_t)address / 2, packet[0] == 'Z');
    return "OK";
}

static void answer_stop(Session *session, const char *signal)
{
    const Machine *m = &session->machine;
    if (m->stop == STOP_CHECK) {
        char text[MESSAGE_BYTES + 1];
        send_hex("O", text, (size_t)sprintf(text, "%s\n", m->failure.text));
        signal = "S0b";
    }
    send_packet(signal);
    session->running = awaits_stop = false;
}

static void disconnect(Session *session)
{
    close(client);
    client = -1;
    awaits_stop = false;
    for (uint32_t pc = 0; pc < FLASH_WORDS; pc++)
        set_breakpoint(&session->machine, pc, false);
    if (session->machine.stop == STOP_BREAKPOINT)
        session->machine.stop = STOP_NONE;
    session->running = true;
}

static const char *answer_query(Machine *m)
{
    if (!strncmp(packet, "qSupported", 10))
        return "PacketSize=1000";
    if (!strcmp(packet, "qAttached"))
        return "1";
    if (strncmp(packet, "qRcmd,", 6))
        return "";
    if (decode_hex(packet + 6) != 5 || strncmp(packet + 6, "reset", 5))
        return "";
    machine_reset(m, RESET_EXTERNAL);
    return "OK";
}

static void answer(Session *session)
{
    Machine *m = &session->machine;
    uint8_t registers[REGISTER_BYTES];
    switch (packet[0]) {
    case '?': send_packet("S05"); break;
    case 'g': pack_registers(&m->chip.cpu, registers); send_hex("", registers, REGISTER_BYTES); break;
    case 'G': case 'P': send_packet(write_registers(&m->chip) ? "OK" : "E01"); break;
    case 'm': case 'M': access_memory(m); break;
    case 'z': case 'Z': send_packet(change_breakpoint(m)); break;
    case 's': case 'S': machine_step(m); answer_stop(session, "S05"); break;
    case 'c': case 'C':
        if (m->stop == STOP_BREAKPOINT)
            machine_step(m);
        session->running = awaits_stop = true;
        break;
    case 'D': send_packet("OK"); disconnect(session); break;
    case 'k': machine_reset(m, RESET_EXTERNAL); disconnect(session); break;
    case 'q': send_packet(answer_query(m)); break;
    default: send_packet("");
    }
}

/* TCP makes the checksum needless. */
static void receive(Session *session, char c)
{
    switch (reading) {
    case BETWEEN_PACKETS:
        if (c == INTERRUPT && awaits_stop)
            answer_stop(session, "S02");
        packet_length = 0;
        reading = c == '$' ? IN_PACKET : BETWEEN_PACKETS;
        break;
    case IN_PACKET:
        if (c == '#')
            reading = IN_CHECKSUM;
        else if (packet_length < PACKET_BYTES)
            packet[packet_length++] = c;
        break;
    case IN_CHECKSUM: reading = AT_LAST_DIGIT; break;
    case AT_LAST_DIGIT:
        reading = BETWEEN_PACKETS;
        packet[packet_length] = 0;
        dprintf(client, "+");
        answer(session);
    }
}

int gdb_descriptor(void)
{
    return client >= 0 ? client : listener;
}

void gdb_serve(Session *session)
{
    if (client < 0) {
        client = accept(listener, NULL, NULL);
        if (client < 0)
            return;
        setsockopt(client, IPPROTO_TCP, TCP_NODELAY, &(int){1}, sizeof(int));
        reading = BETWEEN_PACKETS;
        session->running = false;
        return;
    }
    char bytes[PACKET_BYTES];
    ssize_t length = read(client, bytes, sizeof bytes);
    if (length <= 0)
        disconnect(session);
    for (ssize_t i = 0; i < length && client >= 0; i++)
        receive(session, bytes[i]);
}

bool gdb_is_attached(void)
{
    return client >= 0;
}

void gdb_report_stop(Session *session)
{
    if (awaits_stop)
        answer_stop(session, "S05");
}

const char *command_gdb(Session *session)
{
    (void)session;
    struct sockaddr_in address = {
        .sin_family = AF_INET,
        .sin_port = htons((uint16_t)take_number()),
        .sin_addr.s_addr = inet_addr("127.0.0.1"),
    };
    socklen_t size = sizeof address;
    listener = socket(AF_INET, SOCK_STREAM, 0);
    if (listener < 0 || setsockopt(listener, SOL_SOCKET, SO_REUSEADDR, &(int){1}, sizeof(int)) ||
        bind(listener, (struct sockaddr *)&address, size) || listen(listener, 1) ||
        getsockname(listener, (struct sockaddr *)&address, &size))
        return strerror(errno);
    reply_number(ntohs(address.sin_port));
    return NULL;
}
