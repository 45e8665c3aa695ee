# Builds app.elf, for `mqavr image`. No key is needed for that.
MQAVR ?= mqavr
CFLAGS ?= -std=gnu11 -Os -Wall -Wextra

app.elf: app.c mqavr_loader.h
	avr-gcc -mmcu=atxmega128a1 $(CFLAGS) -o $@ $<

mqavr_loader.h:
	$(MQAVR) loader --header $@

.PHONY: clean
clean:
	rm -f app.elf mqavr_loader.h
