# They run from .venv, so their versions are those of constraints.txt. `make hooks` turns them on.
repos:
  - repo: local
    hooks:
      - id: lint
        name: ruff check
        entry: .venv/bin/ruff check --fix
        language: system
        types: [python]
      - id: format
        name: ruff format
        entry: .venv/bin/ruff format
        language: system
        types: [python]
      - id: check
        name: make check
        entry: make --silent check
        language: system
        pass_filenames: false
