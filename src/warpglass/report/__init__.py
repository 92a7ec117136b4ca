"""Findings and profiles as terminal text, HTML, SARIF and Perfetto traces. Each module has one `render`."""
