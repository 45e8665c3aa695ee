"""The names that users choose for C: a key's function, and a library's prefix."""

import re

from mqavr.errors import InputError

DEFAULT_PREFIX = "mqavr"
_STANDARD_HEADERS = "alloca|assert|ctype|errno|float|inttypes|limits|math|setjmp|std.*|string|time"
_KEYWORDS = """
    alignas alignof and and_eq asm auto bitand bitor bool break case catch char class co_await
    co_return co_yield compl concept const const_cast consteval constexpr constinit continue
    decltype default delete do double dynamic_cast else enum explicit export extern false float for
    friend goto if inline int long mutable namespace new noexcept not not_eq nullptr operator or
    or_eq private protected public register reinterpret_cast requires restrict return short signed
    sizeof static static_assert static_cast struct switch template this thread_local throw true try
    typedef typeid typename typeof typeof_unqual union unsigned using virtual void volatile while
    xor xor_eq
"""
_C_LIBRARY = r"""
    main | abort | exit | atexit | l{0,2}abs | l{0,2}div | ato[fil] | [mc]alloc | realloc | free
  | alloca | s?rand(om)? | qsort | bsearch | b(zero|copy|cmp) | r?index | ffs(l{0,2}) | fork
  | exec[lv][ep]? | gettext | imaxabs
  | mem(cpy|set|move|cmp|r?chr|pcpy|ccpy|mem)(_PF?)? | stpn?cpy
  | str(n?(len|cpy|cat|cmp|casecmp|dup)|r?chr|str|c?spn|pbrk|tok|tou?l|tod|ftime|fmon)(_PF?)?
  | v?(f|s|sn)?(printf|scanf)(_P)? | f?(puts|putc|gets|getc) | (put|get)char | f(write|read)
  | is(w?(alnum|alpha|blank|cntrl|digit|graph|lower|print|punct|space|upper|xdigit)|ascii|inf|nan)
  | to(w?(lower|upper)|ascii)
  | ( c?a?(sin|cos|tan)h? | atan2 | sincos | c?exp(2|10|m1)? | c?log(2|10|1p|b)? | c?pow | c?sqrt
    | cbrt | hypot | [fc]abs | ceil | floor | l{0,2}(round|rint) | trunc | f(mod|min|max|ma|dim)
    | frexp | ldexp | modf | [lt]?gamma | erfc? | nan | [jy][01n] | copysign | remainder | remquo
    | signbit | finite | conj | carg | creal | cimag | cproj | drem | scalbl?n? | ilogb | nearbyint
    | next(after|toward) | significand
    )[fl]?
"""
_HEADERS = r"""
    .*_t | NULL | offsetof | unreachable | AVR | std
  | (U?INT\w*|SIZE|PTRDIFF|SIG_ATOMIC|WCHAR|WINT)_(MIN|MAX|WIDTH|C)
"""
_OURS = r"(mqavr|MQAVR|CRYPTO)_.* | crypto_sign(_(signature|verify|open|keypair))? | randombytes"
_LOADER = r"load_\w+_key"
"""After its prefix, no name of a library has this form."""
_TAKEN = {
    "a keyword of C or C++": "|".join(_KEYWORDS.split()),
    "a function of the C library": _C_LIBRARY,
    "taken by the standard headers": _HEADERS,
    "kept for mqavr.h": _OURS,
}


def check_function_name(name: str, prefix: str = DEFAULT_PREFIX) -> None:
    _check_spelling(name)
    if re.fullmatch(f"{prefix}_{_LOADER}", name):
        return
    taken = _TAKEN | {"kept for the library": f"({prefix}|{prefix.upper()})_.*"}
    for reason, pattern in taken.items():
        if re.fullmatch(pattern, name, re.VERBOSE):
            example = loader_name("vendor", prefix)
            raise InputError(f"{name!r} is {reason}; choose another name, such as {example}")


def loader_name(whose: str, prefix: str) -> str:
    """With a prefix, so that the keys of two libraries can share a program."""
    return f"{prefix}_" * (prefix != DEFAULT_PREFIX) + f"load_{whose}_key"


def check_prefix(prefix: str) -> None:
    _check_spelling(prefix)
    if prefix.endswith("_"):
        raise InputError(f"the prefix gets its _ from us; give --prefix {prefix.rstrip('_')}")
    if re.fullmatch(_STANDARD_HEADERS, prefix, re.IGNORECASE):
        raise InputError(f"{prefix}.h would hide a standard header; choose another --prefix")
    if prefix != DEFAULT_PREFIX and prefix.lower() in (DEFAULT_PREFIX, "mqavr_shared"):
        raise InputError(f"{prefix!r} is kept for mqavr's own names; choose another --prefix")


def with_prefix(prefix: str, *texts: str) -> list[str]:
    """The texts with another prefix. A private name that would then clash gets an underscore, as
    MAYO_SEED_BYTES does under the prefix `mayo`."""
    words = set(re.findall(r"\w+", "".join(texts)))
    words -= {word for word in words if re.fullmatch(f"{prefix}_{_LOADER}", word)}
    new = {
        word: re.sub("mqavr_(?!shared_)", f"{prefix}_", word).replace(
            "MQAVR_", f"{prefix.upper()}_"
        )
        for word in words
    }
    new = {word: name for word, name in new.items() if name != word}
    new |= {word: f"{word}_" for word in words.intersection(new.values()) - new.keys()}
    renamed = (re.sub(r"\w+", lambda word: new.get(word[0], word[0]), text) for text in texts)
    return [re.sub(r"\bmqavr\.h\b", f"{prefix}.h", text) for text in renamed]


def _check_spelling(name: str) -> None:
    if not re.fullmatch(r"[A-Za-z][A-Za-z0-9_]{0,62}", name):
        raise InputError(
            f"{name[:80]!r} is no C name; use at most 63 letters, digits and _, a letter first"
        )
