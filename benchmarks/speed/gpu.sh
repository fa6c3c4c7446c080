#!/usr/bin/env bash
# The tests and the benchmark on a real GPU. An argument is English text, a document on each line.
set -euo pipefail
cd "$(dirname "$0")/../.."

python -c "from spacy_disco.loading import use_gpu; use_gpu(0)"
# This downloads the encoder, so that the accurate parser is tested too.
python -m spacy_disco parse assets/sample/en.txt --model en --gpu-id 0
python -m pytest -n 8 --maxprocesses 8 --dist load --slow -k "optimizing or not (cuda or mps)" \
    tests/test_gpu.py tests/test_devices.py tests/models/test_optimizing.py
for processes in 1 14; do
    python -m benchmarks.speed.text "${1:-benchmarks/documents/en.txt}" en-fast en \
        --gpu-id 0 --words 100000 --processes "$processes"
done
