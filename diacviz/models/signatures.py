"""Each exported stage's inputs, in call order with their axes, and its outputs. ``_`` is a fixed size."""

INPUTS = {
    "words": {
        "vectors": "width windows _",
        "visible": "width windows _",
        "hints": "width windows _",
        "styles": "windows",
        "lengths": "windows",
    },
    "letters": {
        "letters": "longest words",
        "hints": "longest words",
        "context": "words _",
        "lengths": "words",
    },
    "attend": {
        "states": "windows letters _",
        "keys": "windows width _",
        "values": "windows width _",
        "own_word": "windows letters",
        "lengths": "windows",
    },
    "decoder": {
        "states": "windows _",
        "view": "windows _",
        "previous": "windows _",
        "first_letter": "windows _",
        "hidden": "_ windows _",
        "cell": "_ windows _",
    },
}

OUTPUTS = {
    "words": ["context", "keys", "values"],
    "letters": ["states"],
    "attend": ["logits", "view", "attention"],
    "decoder": ["logits", "next_hidden", "next_cell"],
}
