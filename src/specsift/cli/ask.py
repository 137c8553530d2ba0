import click


@click.command()
def ask() -> None:
    """To be written."""
    raise NotImplementedError
