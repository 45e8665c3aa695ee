# Turns BOARD, and BAUD if it is given, into the macros that c/hal takes. Without BOARD it is the
# board that carries CHIP, or else the bare chip with its first USART and no LED.
#
# A file in config/boards gives BOARD_CHIP, BOARD_RATES and BOARD_WIRING. The first rate is the one
# after a reset; the host may move to the others. host/boards.py has the same rows.
BOARD_OF_atxmega128a1 := a1-xplained
BOARD_OF_atxmega128a1u := a1u-xplained-pro
BOARD_OF_atxmega256a3bu := a3bu-xplained
BOARD_OF_atxmega384c3 := c3-xplained
BOARD_OF_atmega2560 := arduino-mega
BOARD_OF_avr128da48 := avr128da48-cnano
BOARD ?= $(or $(BOARD_OF_$(CHIP)),$(CHIP))

ifeq ($(BOARD),$(CHIP))
include config/boards/bare/$(FAMILY).mk
else ifeq ($(wildcard config/boards/$(BOARD).mk),)
$(error config/boards has no $(BOARD); choose from $(basename $(notdir $(wildcard config/boards/*.mk))))
else
include config/boards/$(BOARD).mk
ifneq ($(BOARD_CHIP),$(CHIP))
$(error $(BOARD) carries an $(BOARD_CHIP); say CHIP=$(BOARD_CHIP))
endif
endif

COMMA := ,
RATES := $(or $(BAUD),$(BOARD_RATES))
BOARD_FLAGS := -DBOARD_NAME='"$(BOARD)"' $(addprefix -DBOARD_,$(BOARD_WIRING)) \
    -DBOARD_BAUD=$(firstword $(RATES)) -DBOARD_RATE_COUNT=$(words $(RATES)) \
    -DBOARD_RATES=$(subst $() ,$(COMMA),$(RATES))
