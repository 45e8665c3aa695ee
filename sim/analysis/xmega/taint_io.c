/* How taint moves through an XMEGA's AES unit and NVM controller. */
#include <string.h>

#include "analysis/taint.h"
#include "peripherals/xmega/xmega.h"

#define GPIO_BYTES 16

static bool any_secret(const uint8_t masks[16])
{
    static const uint8_t clean[16];
    return memcmp(masks, clean, sizeof clean);
}

static void follow_aes_block(void)
{
    if (any_secret(taint.aes_key))
        memset(taint.aes_key, SECRET, sizeof taint.aes_key);
    if (taint.aes_key[0] || any_secret(taint.aes_state))
        memset(taint.aes_state, SECRET, sizeof taint.aes_state);
}

static void follow_aes_control(uint8_t value)
{
    if (value & AES_RESET) {
        memset(taint.aes_state, 0, sizeof taint.aes_state);
        memset(taint.aes_key, 0, sizeof taint.aes_key);
    } else if (value & AES_START) {
        follow_aes_block();
    }
}

uint8_t taint_load_io(const Chip *chip, uint32_t address)
{
    switch (address) {
    case AES_STATE: return taint.aes_state[chip->aes.state_read];
    case AES_KEY: return taint.aes_key[chip->aes.key_read];
    default: return address < IO_BYTES ? taint.io[address] : taint.eeprom[address % EEPROM_BYTES];
    }
}

uint8_t taint_store_io(const Chip *chip, uint32_t address, uint8_t value, uint8_t mask)
{
    const Aes *aes = &chip->aes;
    switch (address) {
    case 0 ... GPIO_BYTES - 1: taint.io[address] = mask; return 0;
    case AES_KEY: taint.aes_key[aes->key_write] = mask; return 0;
    case AES_STATE:
        taint.aes_state[aes->state_write] = mask | (aes->control & AES_XOR ? taint_load_io(chip, AES_STATE) : 0);
        if (aes->control & AES_AUTO && aes->state_write == 15)
            follow_aes_block();
        return 0;
    case AES_CTRL: follow_aes_control(value); return mask;
    case NVM_DATA0:
        taint.io[address] = mask;
        taint.eeprom_buffer[nvm_eeprom_address(&chip->nvm) % EEPROM_PAGE_BYTES] |= mask;
        return 0;
    case NVM_CTRLA:
        if (chip->nvm.command == NVM_READ_EEPROM)
            taint.io[NVM_DATA0] = taint.eeprom[nvm_eeprom_address(&chip->nvm)];
        return mask;
    default:
        if (address < IO_BYTES)
            return mask;
        taint.eeprom_buffer[address % EEPROM_PAGE_BYTES] |= mask;
        return 0;
    }
}

void taint_load_flash_buffer(const Chip *chip)
{
    if (chip->nvm.command == NVM_LOAD_FLASH_BUFFER)
        taint_buffer_word(register_pair(&chip->cpu, REG_Z));
}

bool taint_is_uart(uint32_t address)
{
    return usart_is_data(address);
}
