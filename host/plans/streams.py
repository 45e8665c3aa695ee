"""What a stream from AES needs of the RAM, beyond the reserve for the application."""

from mqavr.chips import Chip

_SOFTWARE_STREAM_BYTES = 198


def stream_ram(chip: Chip) -> int:
    """Software AES keeps its round keys, and a part of the first rounds, in static data."""
    return 0 if chip.aes else _SOFTWARE_STREAM_BYTES
