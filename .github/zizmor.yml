rules:
  unpinned-uses:
    config:
      policies:
        actions/*: ref-pin
        mamba-org/setup-micromamba: ref-pin
        # The examples' placeholders, which have no commit to pin.
        OWNER/*: ref-pin
        acme/*: ref-pin
        "*": hash-pin
