import click


@click.command()
def rules() -> None:
    """To be written."""
    raise NotImplementedError
