"""What was drawn and what came of it, for the owner to look back on and to correct.

A result becomes a `record`, which `keeper` hands in batches to the `store`. `operations` answers for it, and `retries`
finds the rejections that are worth learning.
"""
