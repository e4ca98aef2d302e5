# Each target installs what it needs beyond Rust. Options go in ARGS: make parity ARGS=--exhaustive
.PHONY: parity test bench

# Keeps Mesa from complaining where there is no desktop.
export NODEVICE_SELECT := 1

MODEL := target/model.safetensors
MODEL_URL := https://huggingface.co/sentence-transformers/all-MiniLM-L6-v2/resolve/main/model.safetensors

parity:
	scripts/setup-vulkan
	cargo run --locked --release --package demifloat-parity -- $(ARGS)

test:
	scripts/setup-vulkan
	scripts/setup-mpfr
		cargo test --locked --all-features --package demifloat
	cargo test --locked --workspace --exclude demifloat --exclude 'demifloat-*bench*'

bench: $(MODEL)
	cargo run --locked --release --package demifloat-benches -- --model $(MODEL) --chart target/speed.svg $(ARGS)

$(MODEL):
	mkdir -p $(@D)
	curl --fail --location --output $@.part $(MODEL_URL)
	mv $@.part $@
