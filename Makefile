# Each target sets up what it needs under .venv and .tox. DIR is a folder of photos.
PYTHON ?= python3
export DIR

.PHONY: demo check test test-all test-newest pins sweep bench clean

# Where TensorFlow 1.15 cannot be had, the demo leaves out the part that needs it.
demo: .venv/demo/ready .venv/tox/ready
	@.venv/tox/bin/python tools/matrix.py --notest -e golden-tf1 >.venv/tf1.log 2>&1 \
		&& export COMPAT_IO_OLD_PYTHON="$$PWD/.tox/golden-tf1/bin/python"; \
	TF_CPP_MIN_LOG_LEVEL=3 .venv/demo/bin/python examples/demo.py $${DIR:+"$$DIR"}

check: .venv/tox/ready
	@.venv/tox/bin/python tools/matrix.py -e py312-tf222,py37-tf115,lint,types -- -m "not slow"

test: .venv/tox/ready
	@.venv/tox/bin/python tools/matrix.py

test-all: .venv/tox/ready
	@.venv/tox/bin/python tools/matrix.py --notest -e golden-tf1
	@.venv/tox/bin/python tools/matrix.py -e "$$(.venv/tox/bin/tox list -d --no-desc | grep ^py3 | paste -sd,)" -- -m ""
	@.venv/tox/bin/python tools/every_release.py

test-newest: .venv/tox/ready
	@.venv/tox/bin/python tools/matrix.py -e newest,newest-unlimited

pins: .venv/tox/ready
	@.venv/tox/bin/python tools/pins.py

sweep: .venv/tox/ready
	@.venv/tox/bin/python tools/matrix.py --serial -e sweep-tf1,sweep-tf2

bench: .venv/tox/ready
	@.venv/tox/bin/python tools/matrix.py --serial -e bench-tf2,bench-tf1 -- $${DIR:+--photos "$$DIR"}

.venv/demo/ready: setup.cfg tools/pins/demo.txt | .venv/tox/ready
	python="$$($(PYTHON) tools/pythons.py)" && "$$python" -m venv --clear .venv/demo
	.venv/demo/bin/python -m pip install --quiet -r tools/pins/demo.txt
	.venv/demo/bin/python -m pip install --quiet --no-build-isolation --editable '.[tensorflow]'
	@touch $@

.venv/tox/ready: tools/pins/tools.txt
	$(PYTHON) -m venv .venv/tox
	.venv/tox/bin/python -m pip install --quiet -r tools/pins/tools.txt
	@touch $@

clean:
	rm -rf .venv .tox build dist *.egg-info
