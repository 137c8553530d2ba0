import click


@click.command()
def sparql() -> None:
    """To be written."""
    raise NotImplementedError
