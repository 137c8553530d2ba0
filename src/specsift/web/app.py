"""The application: its routes behind one guard."""

from fastapi import FastAPI
from fastapi.exceptions import RequestValidationError
from starlette.exceptions import HTTPException
from starlette.staticfiles import StaticFiles

from specsift.errors import SpecsiftError
from specsift.web import api, endpoint, reference
from specsift.web.guard import Guard
from specsift.web.jobs.queue import Jobs
from specsift.web.options import ServeOptions
from specsift.web.problems import problem
from specsift.web.services.context import AppContext
from specsift.web.views import (
    adding,
    asking,
    browsing,
    checking,
    filling,
    login,
    products,
    publishing,
)
from specsift.web.views import jobs as job_actions


def application(context: AppContext, jobs: Jobs, options: ServeOptions) -> FastAPI:
    """The workbench on one catalogue."""
    app = FastAPI(openapi_url=None)  # its own pages of documentation load from a CDN
    app.state.context, app.state.jobs, app.state.options = context, jobs, options
    app.state.queries = endpoint.limiter()
    for module in api, endpoint:
        app.include_router(module.router)
    for module in adding, checking, products, browsing, asking, publishing, reference, login:
        app.include_router(module.router, include_in_schema=False)
    for module in filling, job_actions:  # the actions come last, as their route takes any word
        app.include_router(module.router, include_in_schema=False)
    app.mount("/static", StaticFiles(packages=[("specsift.web", "static")]))
    for kind in HTTPException, RequestValidationError, SpecsiftError, Exception:
        app.add_exception_handler(kind, problem)
    app.add_middleware(Guard, options=options, refuse=problem)
    return app
