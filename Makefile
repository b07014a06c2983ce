PYTHON ?= python3
VENV ?= .venv
BIN := $(abspath $(VENV))/bin
LESSONS ?= $(wildcard notebooks/[0-9][0-9]-*.ipynb)
PYTEST_OPTIONS = --numprocesses 2 --dist loadscope --no-loadscope-reorder --nbval \
	--nbval-current-env --nbval-sanitize-with tests/nbval.cfg tests $(LESSONS)
BOOK_TOOLS := $(abspath .venv-book)
ANY_CONDA := $(firstword $(foreach name,micromamba mamba conda,$(shell command -v $(name))))
CONDA_CREATE := "$(ANY_CONDA)" create --yes --quiet --override-channels --channel conda-forge
export PATH := $(BIN):$(BOOK_TOOLS)/bin:$(PATH)

.PHONY: lab test outputs site slides book scripts book-tools bench binder-link

lab: $(VENV)/.for-lab
	"$(BIN)/knnlab" knnlab-lessons

# The two workers already fill two cores, and idle BLAS threads would spin beside them.
test: export OPENBLAS_NUM_THREADS = 1
test: $(VENV)/.for-test $(if $(ANY_CONDA),.venv-colab/.ready)
	"$(BIN)/ruff" check .
	"$(BIN)/ruff" format --check .
	"$(BIN)/mypy" --num-workers 2
	"$(BIN)/pytest" $(PYTEST_OPTIONS)

outputs: $(VENV)/.for-test
	"$(BIN)/python" tools/refresh_outputs.py $(LESSONS)

# `scripts` fetches the pages' scripts, so that they can be read with no network.
site slides book scripts: $(VENV)/.for-site
	"$(BIN)/python" -m publishing $@

test book site: book-tools

# Without conda or a network, the book is left to any pandoc and Typst that are on the path.
book-tools:
	-$(if $(ANY_CONDA),test -x "$(BOOK_TOOLS)/bin/typst" || \
		$(CONDA_CREATE) --prefix "$(BOOK_TOOLS)" "pandoc=3" "typst=0.15")

bench: $(VENV)/.for-test
	"$(BIN)/python" -m pip install --quiet -e ".[bench]"
	for name in sliders lessons estimators shapes growth error_bars; do "$(BIN)/python" -m benchmarks.$$name || exit; done

binder-link:
	@$(PYTHON) tools/binder_link.py

$(VENV)/.for-lab: pyproject.toml
	@$(PYTHON) -c 'import sys; sys.version_info >= (3, 13) or sys.exit("knnlab needs Python 3.13 or newer. Try: make PYTHON=python3.15")'
	$(PYTHON) -m venv "$(VENV)"
	"$(BIN)/python" -m pip install -e .
	touch $@

# Google Colab's versions, which tests/test_colab.py runs the lessons on.
.venv-colab/.ready: pyproject.toml tests/colab-versions.txt
	rm -rf .venv-colab
	$(CONDA_CREATE) --prefix "$(abspath .venv-colab)" "python=3.13" pip
	.venv-colab/bin/python -m pip install --quiet -r tests/colab-versions.txt nbval
	.venv-colab/bin/python -m pip install --quiet --no-deps -e .
	touch $@

$(VENV)/.for-site: $(VENV)/.for-lab
	"$(BIN)/python" -m pip install --quiet -e ".[site]"
	touch $@

$(VENV)/.for-test: $(VENV)/.for-lab
	"$(BIN)/python" -m pip install --quiet -e ".[test]"
	touch $@
