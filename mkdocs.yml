site_name: seqentropy
site_description: The entropy of biological sequences, alignments and time series
site_dir: build/site

theme:
  name: readthedocs
  navigation_depth: 3
extra_css: [site.css]

hooks: [scripts/site_hooks.py]

plugins:
  - search
  - mkdocstrings:
      handlers:
        python:
          options:
            docstring_style: numpy
            docstring_section_style: list
            docstring_options:
              warn_missing_types: false
              # The keys of **options are documented as parameters.
              warn_unknown_params: false
            filters: ["!^_"]
            heading_level: 3
            separate_signature: true
            show_overloads: false
            show_root_heading: true
            show_root_full_path: false
            show_source: false

markdown_extensions:
  - toc: {toc_depth: 3}

validation:
  omitted_files: warn
  unrecognized_links: warn
  anchors: warn

nav:
  - Home: index.md
  - Guides:
      - guides/protein-family.md
      - guides/primers.md
      - guides/viral-genomes.md
      - guides/within-host.md
      - guides/sequences.md
      - guides/series.md
      - guides/information-gain.md
  - Commands:
      - commands/index.md
      - Sequences:
          - seq: commands/seq.md
          - window: commands/window.md
          - mask: commands/mask.md
          - filter: commands/filter.md
          - commands/sequence-options.md
      - Alignments:
          - align: commands/align.md
          - columns: commands/columns.md
          - conserved: commands/conserved.md
          - trim: commands/trim.md
          - diversity: commands/diversity.md
          - logo: commands/logo.md
          - codons: commands/codons.md
          - structure: commands/structure.md
          - covary: commands/covary.md
          - commands/alignment-options.md
          - commands/aligned-reads.md
      - Series:
          - mse: commands/mse.md
      - Information gain:
          - text: commands/text.md
          - table: commands/table.md
          - gain: commands/gain.md
          - tree: commands/tree.md
          - predict: commands/predict.md
          - discretize: commands/discretize.md
          - commands/table-options.md
      - commands/figure-options.md
  - Files:
      - files/index.md
      - files/alignments.md
      - files/annotations.md
      - files/sequences.md
      - files/series.md
      - files/structures.md
      - files/tables.md
      - tree-format.md
  - Definitions:
      - definitions/index.md
      - definitions/aligned-reads.md
      - definitions/alignments.md
      - definitions/information-gain.md
      - definitions/sequences.md
      - definitions/series.md
  - Library:
      - library.md
      - recipes.md
      - reference.md
  - About:
      - clusters.md
      - gallery.md
      - limits.md
      - other-tools.md
      - performance.md
      - example-data.md
      - changelog.md
  - Development:
      - contributing.md
      - architecture.md
