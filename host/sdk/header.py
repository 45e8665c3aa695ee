"""The SDK's one header: the library's headers for one set, folded into one file."""

import re
from pathlib import Path

from mqavr.build import FIRMWARE
from mqavr.plans import Plan
from mqavr.sdk.key_source import layout_id

_OWN_INCLUDE = re.compile(r'^#include "([^"]+)".*\n', re.MULTILINE)

_FRAME = """\
/* mqavr for {name}, written by `mqavr sdk`. The manual is docs/c-api.md. */
#ifndef MQAVR_SDK_H
#define MQAVR_SDK_H

/* A key from `mqavr export --c` checks this. */
#define MQAVR_LAYOUT_ID {layout:#010x}

#ifdef __cplusplus
extern "C" {{
#endif

{body}
#ifdef __cplusplus
}}
#endif

#endif
"""


def single_header(plan: Plan, library: Path) -> str:
    """Fold mqavr_api.h and all that it includes; `library` is the folder with mqavr_params.h."""
    folders = (library, FIRMWARE, FIRMWARE / "include", FIRMWARE / "c")
    seen: set[str] = set()

    def expand(name: str) -> str:
        if name in seen:
            return ""
        seen.add(name)
        text = next(folder / name for folder in folders if (folder / name).is_file()).read_text()
        text = text.replace(
            "#include MQAVR_SCHEME_HEADER", f'#include "schemes/{plan.folder}/types.h"'
        )
        return _OWN_INCLUDE.sub(lambda include: expand(include[1]), text)

    return _FRAME.format(name=plan.name, layout=layout_id(plan), body=expand("mqavr_api.h"))
