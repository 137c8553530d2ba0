"""Publish: the products, what each property becomes, and the markup and ontology that result."""

from http import HTTPStatus
from io import BytesIO
from typing import Annotated

from fastapi import APIRouter, Depends, Request, Response
from starlette.datastructures import FormData

from specsift.errors import UsageError
from specsift.publish.rdf.mapping import KINDS, Choices, MappingRule
from specsift.web.downloads import FORMAT_NAMES
from specsift.web.rendering import Context, see, view
from specsift.web.searches import Stated, address, search_of
from specsift.web.services import publishing
from specsift.web.views.browsing import chips

router = APIRouter(prefix="/publish")

# So many products show the properties that matter. Rarer ones are published as usual.
_REVIEWED = 100
_MAX_PROPERTIES = 200
_SNIPPETS = {"jsonld-script": "JSON-LD", "microdata": "Microdata", "rdfa": "RDFa"}
_FILES = ("turtle", "rdfxml", "ntriples", "ontology-jsonld", "mapping")
#: A record's own fields that can be left out.
_FIELDS = ("description", "image", "price", "availability", "url")


async def _form(request: Request) -> FormData:
    return await request.form(max_files=0, max_fields=7 * _MAX_PROPERTIES)


@router.get("")
def review(request: Request, context: Context, stated: Stated) -> Response:
    return _page(request, context, stated)


@router.post("")
def save(
    request: Request, context: Context, stated: Stated, form: Annotated[FormData, Depends(_form)]
) -> Response:
    with context.open("write") as catalog:
        products = catalog.newest(search_of(stated).condition(catalog, context.domain), _REVIEWED)
        choices = publishing.saved_choices(catalog, context.domain)
        shown = {
            p.attribute: p.rule for p in publishing.proposals(products, choices, context.domain)
        }
        # Only edits are saved. What was left alone may hold a choice made for other products.
        edited = set(form.getlist("edited")) if "edited" in form else None
        kept, fields = form.getlist("keep"), form.getlist("field")
        rules = {
            name: _rule(form, name) if name in kept else None
            for name in shown
            if f"term.{name}" in form and (edited is None or name in edited)
        }
        changed = {name: rule for name, rule in rules.items() if rule != shown[name]}
        toggled = [
            field
            for field, is_kept in _kept_fields(choices).items()
            if is_kept != (field in fields) and (edited is None or field in edited)
        ]
        changed |= {field: None for field in toggled if field not in fields}
        try:
            publishing.choose(catalog, context.domain, changed, toggled)
        except UsageError as error:
            return _page(request, context, stated, str(error), changed)
    return see(address("/publish", stated, **_shown(request), saved="1"))


def _kept_fields(choices: Choices) -> dict[str, bool]:
    return {field: choices.rules.get(field, True) is not None for field in _FIELDS}


def _rule(form: FormData, name: str) -> MappingRule:
    term, kind, unit = (str(form.get(f"{part}.{name}", "")) for part in MappingRule._fields)
    return MappingRule(term if ":" in term else f":{term.strip()}", kind or None, unit or None)


def _shown(request: Request) -> dict[str, str]:
    """Which snippet is previewed."""
    usual = {"product": "", "syntax": "jsonld-script", "vocabulary": "goodrelations"}
    return {name: request.query_params.get(name) or value for name, value in usual.items()}


def _page(
    request: Request,
    context: Context,
    stated: Stated,
    error: str | None = None,
    unsaved: dict[str, MappingRule | None] | None = None,
) -> Response:
    shown, snippet = _shown(request), BytesIO()
    if shown["syntax"] not in _SNIPPETS:
        raise UsageError(f"that is no syntax of markup; give one of {', '.join(_SNIPPETS)}")
    with context.open() as catalog, catalog.snapshot():
        products, counts, remarks = [], None, []
        try:
            condition = search_of(stated).condition(catalog, context.domain)
            products = catalog.newest(condition, _REVIEWED)
            counts = catalog.counts(condition, only=":brand")  # for its total alone
        except UsageError as mistake:
            error = str(mistake)
        choices = publishing.saved_choices(catalog, context.domain)
        if one := [p for p in products if p.id == shown["product"]] or products[:1]:
            remarks = publishing.write_products(
                catalog,
                one,
                snippet,
                shown["syntax"],
                context.domain,
                vocabulary=shown["vocabulary"],
            )
    return view(
        request,
        "publish",
        HTTPStatus.BAD_REQUEST if error else HTTPStatus.OK,
        stated=stated,
        typed=dict(stated),
        chips=chips("/publish", stated, context.domain),
        products=products,
        counts=counts,
        proposals=publishing.proposals(products, choices, context.domain)[:_MAX_PROPERTIES],
        unsaved=unsaved or {},
        fields=_kept_fields(choices),
        kinds=KINDS,
        shown=shown,
        action=address("/publish", stated, **shown),
        browse=address("/browse", stated),
        syntaxes=_SNIPPETS,
        snippet=snippet.getvalue().decode(),
        remarks=remarks,
        files={name: FORMAT_NAMES[name] for name in _FILES},
        is_saved="saved" in request.query_params,
        error=error,
    )
