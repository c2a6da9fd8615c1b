"""Puts trained models into checkpoints/: python recipes/shipped/install.py D2_RUN D3_RUN

Both are exported again from their stored weights, so that their encoders' graphs are equal and stored once.
"""

import sys

from diacviz.inference.loading import find_checkpoint
from diacviz.models.checkpoint import read_checkpoint
from diacviz.models.lexicon import Lexicon
from diacviz.models.store import load_network, save_network
from diacviz.resources import CHECKPOINTS

D2, D3 = CHECKPOINTS / "d2.safetensors", CHECKPOINTS / "d3.safetensors"

for run, target, base in zip(sys.argv[1:], (D2, D3), (None, D2), strict=True):
    model = read_checkpoint(find_checkpoint(run))
    vocabulary, lexicon = model.lists()["vocabulary"], Lexicon.from_tensors(model.tensors)
    save_network(target, load_network(model), vocabulary, model.info.description, base, lexicon)
