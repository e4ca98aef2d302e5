# Each target installs what it needs beyond Rust. Options go in ARGS: make parity ARGS=--exhaustive
# For CUDA as well: make parity FEATURES=cuda
.PHONY: parity test bench release-check

# Keeps Mesa from complaining where there is no desktop.
export NODEVICE_SELECT := 1

FUZZ_SECONDS := 600
MODEL := target/model.safetensors
MODEL_URL := https://huggingface.co/sentence-transformers/all-MiniLM-L6-v2/resolve/main/model.safetensors

parity:
	scripts/setup-vulkan
	cargo run --locked --release --package demifloat-parity --features '$(FEATURES)' -- $(ARGS)

test:
	scripts/setup-vulkan
	scripts/setup-mpfr
	scripts/workspace test

bench: $(MODEL)
	cargo run --locked --release --package demifloat-benches -- --model $(MODEL) --chart target/speed.svg $(ARGS)

release-check:
	.ci/run
	python3 -c 'import ensurepip' || scripts/install 'apt-get python3-venv' 'dnf python3' 'pacman python'
	python3 -m venv target/python
	target/python/bin/pip install --quiet gfloat ml_dtypes
	target/python/bin/python scripts/cross-check.py
	scripts/check-features
	scripts/check-neon --test scalar --test slices -- --skip every_f32
	scripts/check-wasm --test scalar --test narrow
	scripts/check-package
	scripts/fuzz $(FUZZ_SECONDS)

$(MODEL):
	mkdir -p $(@D)
	curl --fail --location --output $@.part $(MODEL_URL)
	mv $@.part $@
