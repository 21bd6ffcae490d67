#!/usr/bin/env bash
# Builds the wheel from the source archive, installs it in a new environment, and checks it there.
# The tests also need target/debug/fivefold.
set -euo pipefail
cd "$(dirname "$0")/.."
work=$PWD/target/python
rm -rf "$work/env" "$work/dist"
python3 -m venv "$work/env"
PATH=$work/env/bin:$PATH

pip install --quiet maturin mypy==1.18.2 pytest ruff==0.14.0
ruff check --quiet
ruff format --check --quiet
CARGO_TARGET_DIR=$work/target maturin build --quiet --sdist --profile "${PROFILE:-release}" --out "$work/dist"
wheels=("$work"/dist/*.whl)
pip install --quiet "${wheels[0]}[pettingzoo]"
mypy
(cd "$work" && python -m mypy.stubtest fivefold._core)
pytest --quiet
