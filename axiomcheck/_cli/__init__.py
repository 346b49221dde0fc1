"""The command line.

Arguments come in, and text, files and an exit code go out. Each command has a module, which is
imported only when it is needed. The user's code runs in a child process (`_isolate`), so that a
crash or a hang can be reported. Output paths are checked before the work starts, and any error ends
in a message and an exit code, not a traceback.
"""

import gc
import os
import signal
import sys
from importlib import import_module
from typing import Any, NoReturn

import click

from axiomcheck._cli import streams
from axiomcheck._core.signals import Terminated, unwinding
from axiomcheck._core.version import __version__

# Each command, with the module of that name and the command's name in it.
COMMANDS = {"all": "all_", "check": "check", "sweep": "sweep", "audit": "audit", "list": "list_"}
SIGNALLED = 128  # a shell adds this to the number of the signal that ended a command


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return [*COMMANDS]  # once its command is imported, `list` names that module here

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in COMMANDS:
            return None
        # Imports and checks make many objects and few cycles, so the collector rarely finds any.
        gc.set_threshold(50_000)
        gc.disable()
        module = import_module(f"{__name__}.{cmd_name}")
        gc.freeze()  # What the imports made stays to the end, so no collection need visit it.
        gc.enable()
        command: click.Command = getattr(module, COMMANDS[cmd_name])
        return command

    def main(self, *arguments: Any, **options: Any) -> Any:
        streams.prepare()
        return super().main(*arguments, **options)

    def invoke(self, ctx: click.Context) -> Any:
        """Whatever goes wrong ends in one sentence and an exit code."""
        try:
            with unwinding():
                return super().invoke(ctx)
        except (click.ClickException, click.exceptions.Exit, BrokenPipeError):
            raise
        except Terminated as stop:
            sys.exit(SIGNALLED + stop.number)
        except KeyboardInterrupt:
            fail("Interrupted.", SIGNALLED + signal.SIGINT)
        except Exception as error:
            from axiomcheck._isolate.child import explain

            code, message = explain(error)
            fail(message, code)


def fail(message: str, code: int) -> NoReturn:
    from axiomcheck._report.text import printable

    streams.say("\n".join(map(printable, message.split("\n"))), err=True)
    sys.exit(int(code))


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(__version__, message="axiomcheck %(version)s")
@click.pass_context
def main(ctx: click.Context) -> None:
    """Is my distance really a metric?

    For each axiom: a proof, a counterexample that you can check by hand, or "unrefuted".

    \b
    Example:
      axiomcheck check cosine
    """
    if os.environ.get("NO_COLOR"):
        ctx.color = False
