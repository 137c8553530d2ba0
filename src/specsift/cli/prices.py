import click


@click.command()
def prices() -> None:
    """To be written."""
    raise NotImplementedError
