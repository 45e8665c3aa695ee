# Builds the verifier of @SET@ as a static and a shared library. Any other build system needs only
# mqavr/@PREFIX@.c. Or include this file in a Makefile of your own, with that of each other library:
#
#     server: server.c key.c $(MQAVR_LIBS)
#     	$(CC) $(MQAVR_CFLAGS) $^ -o $@
MQAVR_DIR := $(dir $(lastword $(MAKEFILE_LIST)))
MQAVR_CFLAGS := $(MQAVR_CFLAGS) -I$(MQAVR_DIR)
MQAVR_LIBS := $(MQAVR_LIBS) $(MQAVR_DIR)lib@PREFIX@.a

ifeq ($(firstword $(MAKEFILE_LIST)),$(lastword $(MAKEFILE_LIST)))
.PHONY: all clean
all: lib@PREFIX@.a lib@PREFIX@.so

clean:
	rm -f @PREFIX@.o lib@PREFIX@.a lib@PREFIX@.so
endif

# None of the rules below is to become the default of a Makefile that includes this one.
MQAVR_GOAL := $(.DEFAULT_GOAL)

$(MQAVR_DIR)@PREFIX@.o: $(MQAVR_DIR)mqavr/@PREFIX@.c $(MQAVR_DIR)@PREFIX@.h
	$(CC) -std=c99 -O3 -Wall -Wextra -fPIC $(CPPFLAGS) $(CFLAGS) -c $< -o $@

$(MQAVR_DIR)lib@PREFIX@.a: $(MQAVR_DIR)@PREFIX@.o
	rm -f $@ && $(AR) rcs $@ $<

$(MQAVR_DIR)lib@PREFIX@.so: $(MQAVR_DIR)@PREFIX@.o
	$(CC) -shared $(CFLAGS) $(LDFLAGS) $< -o $@

.DEFAULT_GOAL := $(MQAVR_GOAL)
