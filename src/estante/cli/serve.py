"""`estante serve`."""

import click

from estante.api.messages import inform
from estante.cli.options import Workspace, workspace
from estante.cli.wording import command, flag, option, setting


@command()
@workspace()
@option("--port", type=click.IntRange(0, 65535))
@setting("--host", default="127.0.0.1")
@option("--token", envvar="ESTANTE_TOKEN", show_envvar=True)
@option("--allow-host", "names", multiple=True, metavar="NAME")
@flag("--no-browser")
def serve(
    workspace: Workspace, port: int | None, host: str, token: str | None, names: list[str], no_browser: bool
) -> None:
    from estante.web.guard import access_for
    from estante.web.server import address_of, listen, run
    from estante.web.site import Site

    access = access_for(host, token, names)
    with listen(host, port) as listener, workspace.connect(create=True) as collection:
        address = address_of(listener, access)
        click.echo(address)
        inform("cli.serving")
        site = Site(collection.path, workspace.workers, workspace.scheduler)
        run(site, access, listener, browse=None if no_browser else address)
