"""The colors and fonts. Everything is drawn on green felt, so it looks the same in any theme."""

FELT, SHADE, PALE, DIM, GOLD = "#14563c", "#0d3f2b", "#f6f3e7", "#a9cbb9", "#ffd166"
PAPER, INK, RED, ALARM = "#fffefa", "#1d2330", "#c8202f", "#ff9d8f"
SKY = "#8fd3ff"
SANS = "system-ui,Segoe UI,Helvetica,Arial,sans-serif"
MONO = "Menlo,Consolas,DejaVu Sans Mono,monospace"
