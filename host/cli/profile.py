"""Show in which functions the simulated chip spends one operation on a 32-byte message."""

from argparse import ArgumentParser, Namespace

from mqavr.cli import options, output
from mqavr.samples import sample, sample_keys
from mqavr.targets import SIMULATOR, DeviceTarget, connect, refuse_on_device, sign


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("set", metavar="SET", help="a name from `mqavr sets`")
    parser.add_argument("operation", choices=["sign", "verify"])
    options.add_build(parser)
    options.add_chip(parser)
    options.add_json(parser)


def run(args: Namespace) -> int:
    plan = options.chosen_plan(args, args.set)
    scheme = plan.scheme
    signing = args.operation == "sign"
    refuse_on_device(plan.sign_refusal if signing else plan.verify_refusal, SIMULATOR)
    secret, public = sample_keys(scheme.name)
    case = sample(scheme)

    with connect(plan, SIMULATOR) as chip:
        assert isinstance(chip, DeviceTarget) and chip.device.simulator
        chip.load(secret if signing else public)
        chip.device.simulator.start_profile()
        if signing:
            chip.sign(secret, case.message, case.salt)
        else:
            chip.verify(public, case.message, sign(secret, case.message, case.salt))
        functions = chip.device.simulator.profile()

    if args.json:
        about = {"set": scheme.name, "operation": args.operation}
        output.print_json({**about, **output.cost_fields(chip.cost), "functions": functions})
        return 0
    total = sum(functions.values())
    rows = [[name, f"{spent:,}", f"{spent / total:.1%}"] for name, spent in functions.items()]
    output.print_table([["function", "own cycles", "share"], *rows], right_aligned=range(1, 3))
    print(f"{args.operation} with {scheme.name}:")
    output.print_cost(chip.cost)
    return 0
