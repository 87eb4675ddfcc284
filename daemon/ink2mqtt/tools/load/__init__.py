"""The load generator: `scripts` plans what each tablet draws, `driver` sends it, and `verdict` judges the results."""
