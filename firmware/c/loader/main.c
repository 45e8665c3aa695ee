/* What happens at a reset: finish what was interrupted, then start the application or wait. */
#include <avr/io.h>

#include "loader/flash.h"
#include "loader/serve.h"
#include "loader/slots.h"

#ifdef BOARD_BUTTON_PIN
#define SET_BUTTON_PIN(mode) ((&BOARD_BUTTON_PORT.PIN0CTRL)[BOARD_BUTTON_PIN] = (mode))
#define BUTTON_IS_PRESSED() (!(BOARD_BUTTON_PORT.IN & 1 << BOARD_BUTTON_PIN))
#else
#define SET_BUTTON_PIN(mode)
#define BUTTON_IS_PRESSED() false
#endif

void start_application(void);

/* The library calls this between its kernels. A fuse may have turned the watchdog on. */
void mqavr_keep_alive(void)
{
    __asm__ volatile("wdr");
}

/* `requested` says that the application has asked for the loader. Returning restarts the chip. */
void loader_main(bool requested)
{
    /* The pin has until the slot is measured to rise. */
    SET_BUTTON_PIN(PORT_OPC_PULLUP_gc);
    wait_for_controller();
    state_load();
    if (state.phase == PHASE_SWAPPING)
        finish_swap();

    /* The trial is noted first: nothing is written between the slot's check and its start. */
    bool failed_trial = state.phase == PHASE_TRIAL;
    if (state.phase == PHASE_PLACED)
        state_store(PHASE_TRIAL);
    bool whole = !failed_trial && running_is_whole();
    if (!whole && state.phase != PHASE_SETTLED) {
        revert();
        whole = running_is_whole();
    }
    bool pressed = BUTTON_IS_PRESSED();
    SET_BUTTON_PIN(0);

    if (whole && state.phase == PHASE_TRIAL) {
        start_application();
    } else if (whole && !requested && !pressed) {
        lock_flash();
        start_application();
    } else {
        serve(whole);
    }
}
