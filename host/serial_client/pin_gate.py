"""Takes requests past a token's PIN, and sets, changes and removes it."""

import os
from collections.abc import Callable

from mqavr.arguments import as_type
from mqavr.errors import DeviceError, InputError, PinError
from mqavr.serial_client import pin_proofs
from mqavr.serial_client.link import DeviceReset, Link
from mqavr.serial_client.pin_proofs import EMPTY, Pin
from mqavr.serial_client.protocol import (
    RANDOM_BYTES,
    Command,
    Hello,
    PinState,
    Policy,
    Refused,
    Status,
)

PinSource = str | Callable[[int], str | None] | None
"""A function is called, with the tries left, only once a PIN is needed. None is no PIN."""

_FIRST_WITH_PIN = 3
_BUTTON_SECONDS = 22.0
"""The token asks for its button twice, and each time waits 10 s."""
_EEPROM_SECONDS = 3.0
_FORGETTING_SECONDS = 20.0
"""To rewrite each of the counter's entries, a byte at a time."""
_TOUCHED = (Command.SIGN, Command.SIGN_PROVISIONED, Command.PIN_POLICY)
_BY_PROGRAMMER = "only a programmer erases it, key and all, with: mqavr flash --force"


def _say_nothing(request: str) -> None:
    """For a program without a user."""


class PinGate:
    """`begin` starts what a proof will vouch for, and `request` ends it."""

    def __init__(self, link: Link, hello: Hello) -> None:
        self.work_seconds = 0.0
        self.ask_for_button: Callable[[str], None] = _say_nothing
        """Gets a sentence for the user, just before the token waits for its button."""
        self._link, self._hello = link, hello
        self._source: PinSource = None
        self._pin: Pin | None = None
        self._refused: list[Pin] = []
        self._state: PinState | None = None
        self._opening = EMPTY

    def use(self, source: PinSource) -> None:
        """Say where the PIN comes from."""
        self._pin = None if source is None or callable(source) else Pin(source)
        self._source, self._refused = source, []

    def read_state(self) -> PinState | None:
        """None from firmware that takes no PIN. The token starts its transcript anew."""
        if self._hello.revision < _FIRST_WITH_PIN:
            return None
        randomness = os.urandom(RANDOM_BYTES)
        reply = self._link.request(Command.PIN_STATE, randomness, self.work_seconds)
        self._state = PinState.parse(reply.payload)
        self._opening = self._link.hash_of(Command.PIN_STATE, randomness)
        self._link.transcript = self._opening if self._state.is_set else None
        return self._state

    def begin(self) -> None:
        """Get the PIN, if the token has one, before anything long is sent."""
        if (state := self.read_state()) and state.is_set:
            self._require_pin(state)

    def ask(self) -> None:
        """Let the user type the PIN now, if the token has one, and go on without it too."""
        if callable(self._source) and self._pin is None:
            state = self.read_state()
            if state and state.is_set and state.tries_left:
                self._given(state)

    @property
    def has_begun(self) -> bool:
        return self._link.transcript is not None

    def request(self, command: Command, payload: bytes, seconds: float = 0.0) -> bytes:
        """Send a guarded request, after its proof if one was begun."""
        if self._state and self.has_begun:
            self._prove(self._state, self._link.hash_of(command, payload))
            seconds += _EEPROM_SECONDS
            if self._state.needs_touch and command in _TOUCHED:
                self.ask_for_button("press the token's button while its LED blinks")
                seconds += _BUTTON_SECONDS
        try:
            return self._link.request(command, payload, self.work_seconds + seconds).payload
        except Refused as refusal:
            if refusal.status == Status.NO_BUTTON:
                raise PinError(str(refusal)) from None
            raise

    def check(self) -> None:
        """Prove the PIN for nothing, so that a wrong one shows before long work."""
        if (state := self.read_state()) and state.is_set:
            self._prove(state, EMPTY)

    def erase(self, seconds: float) -> None:
        """By the PIN, or by the button if none is given or the token is blocked."""
        state = self.read_state()
        if state and state.is_set and not (state.tries_left and self._given(state)):
            if not state.has_button:
                self._require_pin(state)
            self._link.transcript = None
            self.ask_for_button("to erase the token, hold its button until the LED stops blinking")
            seconds += _BUTTON_SECONDS
        self.request(Command.ERASE, b"", seconds + _FORGETTING_SECONDS)

    def require_support(self, touch: bool | None = None) -> PinState:
        """Say what to do about a token that cannot take this policy."""
        state = self.read_state()
        if state is None:
            raise InputError(
                f"the firmware on {self._link.port.name} is too old for a PIN; replace it with: "
                f"mqavr flash {self._hello.set_name} --board {self._hello.board} --lock, which "
                "keeps the key if the chip is not locked yet and you give the same --cache"
            )
        if touch and not state.has_button:
            raise InputError(f"the board {self._hello.board} has no button; leave out --touch")
        return state

    def set(self, new: str | None, touch: bool | None) -> None:
        """None keeps the PIN, or the touch, as it is."""
        pin = None if new is None else Pin(new)
        if touch is not None:
            as_type(touch, bool, "touch")
        state = self.require_support(touch)
        if not (pin or state.is_set):
            raise InputError("the token has no PIN yet; give one")
        changes_touch = touch is not None and touch != state.needs_touch
        # What takes the button goes first, so that nothing has changed if nobody presses it.
        if changes_touch and not touch:
            self._set_policy(Policy.PIN)
        if pin:
            self._prove(self.require_support(), EMPTY, pin)
            self.use(pin.text)
            self._pin = pin
        if changes_touch and touch:
            self._set_policy(Policy.TOUCH)
        elif not self.require_support().is_set:
            raise Refused(Status.WRITE_FAILED)
        else:  # It shows that the token has this PIN, and leaves it in more than one entry.
            self.check()

    def remove(self) -> None:
        if self.require_support().is_set:
            self._set_policy(Policy.NONE)

    def _set_policy(self, policy: Policy) -> None:
        self.begin()
        self.request(Command.PIN_POLICY, bytes([policy]), _FORGETTING_SECONDS)

    def _given(self, state: PinState) -> Pin | None:
        if self._pin is None and callable(self._source):
            text = self._source(state.tries_left)
            self._pin = None if text is None else Pin(text)
        return self._pin

    def _require_pin(self, state: PinState) -> Pin:
        if state.tries_left == 0:
            raise PinError(f"the token is blocked after too many wrong PINs; {_way_out(state)}", 0)
        pin = self._given(state)
        if pin is None:
            raise InputError(
                "the token has a PIN; give it at a terminal, by --pin-file or in $MQAVR_PIN, "
                "or in Python by connect(pin=)"
            )
        if pin in self._refused:  # A loop would otherwise use up all tries.
            self._forget_asked_pin()
            raise PinError("the token has refused this PIN; give another", state.tries_left)
        return pin

    def _forget_asked_pin(self) -> None:
        if callable(self._source):
            self._pin = None

    def _prove(self, state: PinState, permitted: bytes, new: Pin | None = None) -> None:
        pin = self._require_pin(state) if state.is_set else None
        label = pin_proofs.first_label() if new else pin_proofs.next_label(state.label)
        following = new or pin
        assert following is not None
        # Stretching is slow and may be interrupted, so it comes before the try is spent.
        secret = pin.secret(state.serial, state.label) if pin else None
        next_secret = following.secret(state.serial, label)
        seconds = self.work_seconds + _EEPROM_SECONDS
        try:
            if pin:
                self._link.request(Command.PIN_TRY, b"", seconds)
            transcript, self._link.transcript = self._link.transcript or self._opening, None
            payload = pin_proofs.proof(
                secret, state.tries_left, transcript, next_secret, label, permitted
            )
            self._link.request(Command.PIN_PROOF, payload, seconds)
        except DeviceReset:
            if new:
                raise
            # Starting again by itself, a weak supply would use up the tries.
            self._link.in_doubt = True
            raise DeviceError(
                f"the token was reset as it checked the PIN, which may have cost one of its "
                f"{state.tries_left} tries; mend its supply before you run again"
            ) from None
        except Refused as refusal:
            if refusal.status != Status.WRONG_PIN or pin is None:
                raise
            self._refused.append(pin)
            self._forget_asked_pin()
            raise _wrong_pin(state) from None


def _way_out(state: PinState) -> str:
    if state.has_button:
        return "erase it, key and all, by its button with: mqavr erase"
    return f"its board has no button, so {_BY_PROGRAMMER}"


def _wrong_pin(before: PinState) -> PinError:
    left = before.tries_left - 1
    if left == 0:
        return PinError(f"wrong PIN, and the token is now blocked; {_way_out(before)}", 0)
    tries = "1 try is" if left == 1 else f"{left} tries are"
    return PinError(f"wrong PIN; {tries} left before the token is blocked", left)
