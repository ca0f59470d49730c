site_name: fastdeck
strict: true
use_directory_urls: false # so that the pages also open straight from the disk
exclude_docs: "*.py"
hooks: [docs/hooks.py]
validation:
  omitted_files: warn
  absolute_links: warn
  unrecognized_links: warn
  anchors: warn

theme:
  name: material
  font: false # its fonts would come from the network
  features: [navigation.sections, navigation.footer]

markdown_extensions:
  - pymdownx.superfences
  - toc: { permalink: true, toc_depth: 3 }

plugins:
  - search
  - mkdocstrings:
      handlers:
        python:
          paths: [src]
          options:
            docstring_style: numpy
            docstring_section_style: list
            docstring_options: { warn_unknown_params: false, warn_missing_types: false }
            extensions: [docs/hooks.py:AsUsersSeeIt]
            filters: ["!^_"]
            heading_level: 3
            inherited_members: true
            merge_init_into_class: true
            members_order: source
            separate_signature: true
            show_bases: false
            show_root_full_path: false
            show_root_heading: true
            show_source: false

nav:
  - Home: index.md
  - tutorial.md
  - Guides: [poker.md, bridge.md, casino.md, game-ai.md, audit.md]
  - Topics: [cards.md, dealing.md, ranges.md, simulation.md, files.md, compiled.md, traps.md, limits.md]
  - Explanations:
      [stream.md, suit-index.md, audit-tests.md, benchmarks.md, articles.md, architecture.md, credits.md]
  - reference.md
