"""The rules, wording, weights and App manifest that whyred ships. It is installed as `whyred_config`."""
