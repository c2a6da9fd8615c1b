"""From text to marks: windows, hints, backends, and the Analysis of a result."""
