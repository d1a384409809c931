"""The scorer that exported Kaggle tasks carry: a port of assertions/, without the slips.

`kaggle export` joins these modules into one file, so they use the standard library only,
stay ASCII, and share one namespace.
"""
