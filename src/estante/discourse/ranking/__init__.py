"""The learned resolver.

`cues` describes each mention, `pairs` picks and compares its candidates, and the `network` scores them, with
the `encoder` if asked. `chaining` and `bridging` choose the links, and `resolver` builds the tree from them.
"""
