"""The dialect models: a table for the words that are known, and the BiLSTM-CRF for the rest."""
