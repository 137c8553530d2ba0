site_name: specsift
site_description: From a product's name, page or shop to its spec sheet.
exclude_docs: |
  *.py
  __pycache__/

theme:
  name: material
  font: false # the site loads nothing from other servers
  features: [navigation.sections, content.code.copy]

# With --strict, each of these fails the build.
validation:
  omitted_files: warn
  absolute_links: warn
  unrecognized_links: warn
  anchors: warn

markdown_extensions:
  - pymdownx.superfences
  - toc:
      permalink: true

plugins:
  - search
  - mkdocstrings:
      handlers:
        python:
          paths: [src]
          options:
            filters: public
            show_root_toc_entry: false
            show_source: false
            show_if_no_docstring: true
            separate_signature: true
            show_signature_annotations: true
            merge_init_into_class: true
            show_category_heading: true
            heading_level: 2

nav:
  - index.md
  - tutorial.md
  - Guides:
      - guides/fill.md
      - guides/extract.md
      - guides/compare.md
      - guides/find.md
      - guides/crawl.md
      - guides/catalog.md
      - guides/ask.md
      - guides/prices.md
      - guides/publish.md
      - guides/sparql.md
      - guides/workbench.md
      - guides/python.md
      - guides/scale.md
      - guides/wrappers.md
      - guides/domains.md
      - guides/rules.md
  - Reference:
      - reference/commands.md
      - reference/python.md
      - reference/http-api.md
      - reference/records.md
      - reference/values.md
      - reference/inputs.md
      - reference/exports.md
      - reference/fetching.md
      - reference/outputs.md
      - reference/feeds.md
      - reference/rdf.md
      - reference/catalog.md
      - reference/packs.md
      - reference/rules.md
      - reference/templates.md
      - reference/wrappers.md
      - reference/limits.md
      - reference/errors.md
  - About:
      - architecture.md
      - evaluation.md
      - development.md
