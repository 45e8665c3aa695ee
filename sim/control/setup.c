/* Commands that stand for the chip's surroundings: its board, its supply and a programmer. */
#include <string.h>

#include "base/line.h"
#include "chips/family.h"
#include "control/control.h"

const char *command_configure(Session *session)
{
    Machine *m = &session->machine;
    m->lenient = take_number();
    m->simavr_only = take_number();
    m->wired_usarts = (uint8_t)take_number();
    m->jitter_seed = take_number();
    return NULL;
}

static bool slow_down(Quirks *quirks, const char *name)
{
    static const struct {
        const char *name;
        Op first, last;
    } classes[] = {
        {"ld", OP_LD, OP_LDS}, {"st", OP_ST, OP_STS}, {"lpm", OP_LPM, OP_ELPM},
        {"in", OP_IN, OP_IN}, {"out", OP_OUT, OP_OUT}, {"push", OP_PUSH, OP_PUSH}, {"pop", OP_POP, OP_POP},
        {"add", OP_ADD, OP_CPI}, {"adiw", OP_ADIW, OP_SBIW}, {"mul", OP_MUL, OP_MUL_OTHER},
        {"branch", OP_BRBS, OP_BRBC}, {"jmp", OP_JMP, OP_IJMP}, {"call", OP_CALL, OP_ICALL}, {"ret", OP_RET, OP_RET},
    };
    quirks->has_slow_ops = false;
    for (size_t i = 0; i < sizeof classes / sizeof *classes; i++) {
        if (!strcmp(name, classes[i].name)) {
            quirks->has_slow_ops = true;
            quirks->first_slow_op = classes[i].first;
            quirks->last_slow_op = classes[i].last;
        }
    }
    return quirks->has_slow_ops || !*name;
}

const char *command_quirks(Session *session)
{
    Quirks *quirks = &session->machine.quirks;
    quirks->aes_xor_needs_read = take_number();
    quirks->aes_key_spoils_result = take_number();
    quirks->aes_start_needs_state = take_number();
    quirks->aes_ready_sticks = take_number();
    quirks->aes_cycles = (uint32_t)take_number();
    quirks->clock_per_million = (uint32_t)take_number();
    quirks->rc32k_per_million = (uint32_t)take_number();
    quirks->flash_forgets = !take_number();
    quirks->eeprom_forgets = !take_number();
    quirks->rc32k = take_number() % (RC32K_STOPPED + 1);
    return slow_down(quirks, take_word()) ? NULL : "there is no such class of instructions";
}

const char *command_bridge(Session *session)
{
    (void)session;
    uint32_t most_baud = (uint32_t)take_number();
    line_set_bridge(most_baud, (uint32_t)take_number());
    return NULL;
}

/* Takes a port's number, a pin, and whether to set its bit or to clear it. */
static const char *mark_pin(uint8_t *ports)
{
    uint8_t *marked = &ports[take_number() % PORT_COUNT];
    uint8_t pin = (uint8_t)(1 << take_number() % 8);
    *marked = take_number() ? *marked | pin : *marked & ~pin;
    return NULL;
}

const char *command_hold_low(Session *session)
{
    return mark_pin(session->machine.pins_held_low);
}

const char *command_tap(Session *session)
{
    return mark_pin(session->machine.pins_tapped);
}

const char *command_fuse_settings(Session *session)
{
    FuseSettings settings = family_fuse_settings(session->machine.memory);
    reply_number(settings.reset_address != 0);
    reply_number(settings.brown_out);
    reply_number(settings.eeprom_saved);
    return NULL;
}

const char *command_reset_at(Session *session)
{
    family_reset_at(session->machine.memory, (uint32_t)take_number());
    return NULL;
}

const char *command_erase_chip(Session *session)
{
    memory_erase_chip(&session->machine);
    return NULL;
}

const char *command_brown_out(Session *session)
{
    line_discard_input();
    machine_brown_out(&session->machine);
    return NULL;
}
