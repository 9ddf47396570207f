"""`estante serve`."""

import click

from estante.cli.options import Workspace, workspace


@click.command()
@workspace()
@click.option("--port", type=click.IntRange(0, 65535), help="Default: 8765, or any free one if it is taken.")
@click.option(
    "--host", default="127.0.0.1", show_default=True, help="Any address but loopback requires a token."
)
@click.option("--token", envvar="ESTANTE_TOKEN", show_envvar=True, help="Default: a new one, where required.")
@click.option("--allow-host", "names", multiple=True, metavar="NAME", help="Another name for this computer.")
@click.option("--no-browser", is_flag=True, help="Do not open the page.")
def serve(
    workspace: Workspace,
    port: int | None,
    host: str,
    token: str | None,
    names: tuple[str, ...],
    no_browser: bool,
) -> None:
    """Sort, correct, explore and judge in a browser. A new folder becomes a new collection."""
    from estante.web.guard import access_for
    from estante.web.server import address_of, listen, run
    from estante.web.site import Site

    access = access_for(host, token, names)
    with listen(host, port) as listener, workspace.connect(create=True) as collection:
        address = address_of(listener, access)
        click.echo(address)
        click.echo("Estante is at that address while this window stays open. Ctrl-C stops it.", err=True)
        site = Site(collection.path, workspace.workers, workspace.scheduler)
        run(site, access, listener, browse=None if no_browser else address)
