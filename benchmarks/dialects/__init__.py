"""The experiments of Abdelali et al. (2018) in five folds, and the identifier's accuracy."""
