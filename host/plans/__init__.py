"""Plans: a scheme, a chip and build options give a key layout and a budget, or a refusal."""

from collections.abc import Callable
from typing import Any

from mqavr.chips import DEFAULT_CHIP, Chip
from mqavr.plans.base import DeviceSecret, Macros, Plan
from mqavr.plans.entts import EnTtsPlan
from mqavr.plans.gf2 import DualModePlan, InnerModePlan, MqqPlan
from mqavr.plans.layers import RainbowPlan, UovPlan
from mqavr.plans.mayo import MayoPlan
from mqavr.plans.mq_sign import MqSignPlan
from mqavr.plans.nist_uov import NistUovPlan
from mqavr.plans.options import DEFAULT_OPTIONS, BuildOptions
from mqavr.plans.refusals import check_options
from mqavr.plans.uov01 import Uov01Plan
from mqavr.schemes.base import Scheme
from mqavr.schemes.dualmodems import DualMode, InnerMode
from mqavr.schemes.entts import EnTts
from mqavr.schemes.mayo import Mayo
from mqavr.schemes.mq_sign import MqSign
from mqavr.schemes.mqq import MqqSig
from mqavr.schemes.nist_uov import NistUov
from mqavr.schemes.rainbow import Rainbow
from mqavr.schemes.uov import Uov
from mqavr.schemes.uov01 import Uov01
from mqavr.sets import find_set

__all__ = ["DEFAULT_OPTIONS", "BuildOptions", "DeviceSecret", "Macros", "Plan", "plan_for"]

_PLANS: dict[type[Scheme], Callable[[Any, Chip, BuildOptions], Plan]] = {
    NistUov: NistUovPlan,
    Mayo: MayoPlan,
    Uov: UovPlan,
    Uov01: Uov01Plan,
    Rainbow: RainbowPlan,
    EnTts: EnTtsPlan,
    MqSign: MqSignPlan,
    MqqSig: MqqPlan,
    DualMode: DualModePlan,
    InnerMode: InnerModePlan,
}


def plan_for(
    scheme: Scheme | str, chip: Chip = DEFAULT_CHIP, options: BuildOptions = DEFAULT_OPTIONS
) -> Plan:
    """The plan of a scheme, or of a set by its name. An option that it lacks is refused."""
    if isinstance(scheme, str):
        scheme = find_set(scheme).scheme
    plan = _PLANS[type(scheme)](scheme, chip, options)
    check_options(plan)
    return plan
