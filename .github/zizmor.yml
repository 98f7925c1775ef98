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
  # An environment that every pull request's job may enter guards nothing, and logs a deployment on each run.
  secrets-outside-env:
    disable: true
