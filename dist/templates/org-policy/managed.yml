# Locks. A repository may add validators, raise a level and lower a cap, and nothing else.
managedBy: Acme platform team
policyVersion: "1.0"
policyUrl: https://example.com/acme/ci-policy
policyMessage: To ask for an exception, open a pull request in acme/ci-policy.

validators:
  boundary:secrets: { level: fail, waivable: false }
  regression:test-integrity: on
  # A new check starts by showing what it would block.
  acme:licence: { stage: report-only, skill: licences, allowOverride: [paths] }

automation:
  maxValidationAttempts: 10
allowedPlugins: ["./.steergate/plugins/**", "@acme/*"]

rollout:
  - match: { repositories: ["payments-*"] }
    validators:
      acme:licence: { stage: enforce }
  - match: { properties: { tier: critical } }
    validators:
      regression:suppressions: review

exceptions:
  - repositories: [payments-legacy]
    validators: [acme:licence]
    reason: Its vendored parser is being replaced.
    expires: 2099-12-31
