"""Signing in with the server's token."""

import re
from http import HTTPStatus
from typing import Annotated

from fastapi import APIRouter, Form, Request, Response

from specsift.web.guard import COOKIE, is_token, pass_for
from specsift.web.rendering import see, view

router = APIRouter()

# A path of this server. Browsers read `//` and `/\` as the start of another's address.
_OWN_PATH = re.compile(r"/(?![/\\])[!-~]*")


@router.get("/login")
def form(request: Request, next: str = "/") -> Response:
    if not request.app.state.options.token:
        return see("/")
    return view(request, "login", next=next, is_wrong=False)


@router.post("/login")
def sign_in(
    request: Request, token: Annotated[str, Form()] = "", next: Annotated[str, Form()] = "/"
) -> Response:
    own = request.app.state.options.token
    if not own or not is_token(token.strip(), own):
        return view(request, "login", HTTPStatus.UNAUTHORIZED, next=next, is_wrong=True)
    response = see(next if _OWN_PATH.fullmatch(next) else "/")
    is_secure = request.headers.get("origin", "").startswith("https:")
    response.set_cookie(COOKIE, pass_for(own), httponly=True, samesite="lax", secure=is_secure)
    return response


@router.post("/logout")
def sign_out() -> Response:
    response = see("/login")
    response.delete_cookie(COOKIE, httponly=True, samesite="lax")
    # Or Back would show the pages that the browser has kept.
    response.headers["Clear-Site-Data"] = '"cache", "storage"'
    return response
