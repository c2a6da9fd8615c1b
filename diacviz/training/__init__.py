"""Training: recipes, corpora, optimisers and the loop."""
