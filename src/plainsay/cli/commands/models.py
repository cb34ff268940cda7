"""`plainsay models`: list, download and remove the prepared models."""

import click

from plainsay.models import cache
from plainsay.models.adapter import Adapter
from plainsay.models.manifest import ALL_STAGES, STAGES, Stage, cache_folder, shipped_folder


def _shipped(stage: Stage) -> Adapter:
    return Adapter.open(shipped_folder(stage), stage)


@click.group(invoke_without_command=True)
@click.pass_context
def models(context: click.Context) -> None:
    """List, download and remove the models."""
    if context.invoked_subcommand is None:
        context.invoke(list_models)


@models.command("list")
def list_models() -> None:
    """Show each model, its base, and whether it is ready to run offline."""
    for adapter in map(_shipped, ALL_STAGES):
        base, folder = adapter.base, cache.prepared_path(adapter, "int8")
        size = sum(file.stat().st_size for file in folder.glob("*"))
        state = f"ready, {size / 1e6:.0f} MB" if size else f"needs a {base.megabytes} MB download"
        click.echo(f"{adapter.version:<23} {base.repository:<35} {base.licence:<11} {state}")
    click.echo(f"Cache: {cache_folder()}")


@models.command()
@click.argument("stages", nargs=-1, type=click.Choice(ALL_STAGES))
def download(stages: tuple[Stage, ...]) -> None:
    """Download and prepare the models (by default all but deep), to run offline later."""
    for adapter in map(_shipped, stages or STAGES):
        cache.ensure_prepared(adapter, "int8")
        click.echo(f"{adapter.version} is ready.")


@models.command()
@click.argument("stages", nargs=-1, type=click.Choice(ALL_STAGES))
@click.option(
    "--downloads", is_flag=True, help="Also delete the base models from Hugging Face's cache."
)
def remove(stages: tuple[Stage, ...], downloads: bool) -> None:
    """Delete prepared models (by default all). They are made again when next needed."""
    for stage in stages or ALL_STAGES:
        cache.remove(stage)
        if downloads:
            from plainsay.models.download import remove_download

            remove_download(_shipped(stage).base)
        click.echo(f"Removed the {stage}.")
