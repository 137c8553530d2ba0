"""Starting and stopping the workbench's server."""

import os
import socket
import threading
import time
from contextlib import ExitStack
from dataclasses import replace
from typing import TYPE_CHECKING, Self

from specsift.batch.reading import PartReader
from specsift.batch.session import Session
from specsift.catalog import Catalog
from specsift.errors import UsageError, require
from specsift.finder.options import FindOptions
from specsift.knowledge.domain import Folders, folder_names
from specsift.sources.http.options import FetchOptions
from specsift.sources.locale import Locale
from specsift.web.options import CATALOGUE, ServeOptions
from specsift.web.services.context import AppContext

if TYPE_CHECKING:
    from fastapi import FastAPI

_EXTRA = ("fastapi", "jinja2", "python_multipart", "uvicorn")
# Requests under way get so long to finish when the server stops.
_GRACE_SECONDS = 3
_POLL_SECONDS = 0.01
# Longer than clients keep an idle connection, so that none is closed just as it is used again.
_IDLE_SECONDS = 75
# The senders whose `X-Forwarded-Proto` is believed, unless uvicorn's variable names others.
_LOCAL_PROXIES = "127.0.0.1,::1"


class Server:
    """A running workbench at `url`. Close it, or use it in a `with` block."""

    def __init__(self, app: "FastAPI", listener: socket.socket, stack: ExitStack) -> None:
        import uvicorn

        address, port = listener.getsockname()[:2]
        host = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(address, address)
        self.url = f"http://{f'[{host}]' if ':' in host else host}:{port}"
        config = uvicorn.Config(
            app,
            log_config=None,
            access_log=False,
            server_header=False,
            lifespan="off",
            ws="none",
            forwarded_allow_ips=os.environ.get("FORWARDED_ALLOW_IPS", _LOCAL_PROXIES),
            timeout_keep_alive=_IDLE_SECONDS,
            timeout_graceful_shutdown=_GRACE_SECONDS,
        )
        self._server, self._stack = uvicorn.Server(config), stack
        self._thread = threading.Thread(
            target=self._server.run, args=([listener],), name="workbench", daemon=True
        )
        self._thread.start()
        while self._thread.is_alive() and not self._server.started:
            time.sleep(_POLL_SECONDS)

    def wait(self) -> None:
        """Serve until another thread closes the server, or until Ctrl-C."""
        while self._thread.is_alive():
            time.sleep(_GRACE_SECONDS)

    def close(self) -> None:
        """Stop listening, and stop what runs in the background. Those jobs can be resumed."""
        self._server.should_exit = True
        self._thread.join()
        self._stack.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


def serve(
    db: str | os.PathLike[str] = CATALOGUE,
    *,
    options: ServeOptions | None = None,
    domain: Folders = (),
    find: FindOptions | None = None,
    fetch: FetchOptions | None = None,
) -> Server:
    """Start the workbench on a catalogue, which is made if need be, and return at once.

    It runs in a thread, so a notebook stays usable. A script calls `wait()` on the result.
    """
    require("web", "serve", *_EXTRA)
    from specsift.web.app import application
    from specsift.web.jobs.queue import Jobs

    options, find = options or ServeOptions(), find or FindOptions()
    Locale.parse(find.locale)
    fetch = replace(fetch or FetchOptions(), trust_named=options.allow_private)
    session = Session(db=os.path.abspath(db), packs=folder_names(domain), fetch=fetch)
    context = AppContext(
        session=session, reader=PartReader(packs=session.packs).checked(), find=find
    )
    with ExitStack() as stack:
        listener = stack.enter_context(_listener(options))
        # While one connection stays open, no request has to make the file's log or fold it in.
        stack.enter_context(Catalog(db, "create")).edition()
        jobs = Jobs(context)
        stack.callback(jobs.close)
        return Server(application(context, jobs, options), listener, stack.pop_all())


def _listener(options: ServeOptions) -> socket.socket:
    family = socket.AF_INET6 if ":" in options.host else socket.AF_INET
    try:
        listener = socket.create_server((options.host, options.port), family=family)
    except OSError as error:
        cause = f"{options.host}:{options.port} cannot be listened on ({error.strerror})"
        raise UsageError(f"{cause}; give another --port or --host") from error
    # Or each answer's body waits 40 ms behind its headers. Connections inherit this.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener
