"""The networks and their checkpoint format. Modules that define a network need torch; the rest do not."""
