"""Cycles that the papers report for their own code on the ATxmega128A1."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Published:
    sign: int
    verify: int
    source: str


# Table 5 of the paper, in thousands of cycles: signing, and verification.
_CZYPEK_HEYSE_THOMAE = {
    "uov-21-28": (1615, 1690),
    "uov01-21-28": (1577, 1395),
    "uov-28-37": (3637, 3911),
    "uov01-28-37": (3526, 3211),
    "uov-44-59": (13_314, 14_134),
    "uov01-44-59": (12_782, 13_569),
    "rainbow-15-10-10": (848, 1010),
    "rainbow-18-13-14": (1740, 2214),
    "rainbow-36-21-22": (8227, 9216),
    "entts-5-20-28": (153, 1126),
    "entts-7-28-40": (332, 2558),
    "entts-9-36-52": (609, 6658),
    "entts-15-60-88": (2142, 30_789),
}

OWN_FIGURES = {
    name: Published(1000 * sign, 1000 * verify, "Czypek, Heyse and Thomae 2012")
    for name, (sign, verify) in _CZYPEK_HEYSE_THOMAE.items()
} | {"uov-21-28-seed": Published(1_486_000, 1_225_000, "Seo et al. 2014")}
"""The sets that a paper has measured."""

PUBLISHED = {f"{name}-seed": OWN_FIGURES[name] for name in _CZYPEK_HEYSE_THOMAE} | OWN_FIGURES
"""A set with a seed for its key is else held against its stored twin."""
