"""List the built-in models, topics, kernels and data sets."""

from argparse import ArgumentParser, Namespace

from symsvm.commands import options, output

EXAMPLES = """
symsvm list
symsvm list --json
"""

HEADINGS = {
    "models": "Models (symsvm derive MODEL, symsvm solve DATA --model MODEL)",
    "topics": "Topics (symsvm derive TOPIC, symsvm book)",
    "kernels": "Kernels (--kernel 'rbf(sigma=2)', or any formula in x and z)",
    "datasets": "Data sets (in place of a file)",
}


def add_arguments(parser: ArgumentParser) -> None:
    options.add_json(parser)


def run(arguments: Namespace) -> int:
    from symsvm.listing import list_builtins

    builtins = list_builtins()
    output.deliver(arguments, json=lambda: builtins, text=lambda: _text(builtins))
    return output.DONE


def _text(builtins: dict[str, dict[str, str]]) -> str:
    width = max(len(name) for entries in builtins.values() for name in entries)
    return "\n\n".join(
        "\n".join([HEADINGS[kind], *(f"  {name:<{width}}  {line}" for name, line in entries.items())])
        for kind, entries in builtins.items()
    )
