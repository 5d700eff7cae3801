"""The rule model, its YAML form and the matcher."""
