"""What failed in one job. `pipeline.py` shows the stages, and docs/diagnosis.md explains them."""
