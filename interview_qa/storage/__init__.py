"""The model file, its upgrades, and where models live."""
