const URL_WITH_PASSWORD = String.raw`://[^\s/:@]{1,256}:[^\s/@]{1,256}@`;

/** For each of secretlint's rules, text without which it finds nothing. The rules load only when one is seen. */
export const TRIGGERS: Readonly<Record<string, string>> = {
  "1password": "ops_ey",
  anthropic: "sk-ant-api",
  aws: "A[KS]IA[A-Z0-9]{16}|(?:ACCESS|[aA]ccess)_?(?:KEY|[kK]ey)[\"']?\\s*[:=]",
  basicauth: URL_WITH_PASSWORD,
  "database-connection-string": URL_WITH_PASSWORD,
  databricks: "dapi[A-Fa-f0-9]{32}",
  docker: "dckr_pat_",
  figma: "figd_",
  gcp: "PRIVATE KEY",
  github: "gh[pousr]_\\w{36}|github_pat_",
  gitlab: "glpat-",
  grafana: "glc_|glsa_",
  groq: "gsk_",
  "hashicorp-vault": "hv[sbr]\\.[\\w-]{90}",
  huggingface: "hf_[a-zA-Z]{34}",
  linear: "lin_api_",
  notion: "ntn_\\d",
  npm: "npm_\\w{36}|_authToken=|x-oauth-basic",
  openai: "T3BlbkFJ",
  // A key that is replaced keeps its first line, so the diff shows only its body.
  privatekey: "PRIVATE KEY|\\n\\+[ \\t]*(?:MI[A-Za-z0-9+/]{62}|[A-Za-z0-9+/]{70})\\r?\\n",
  sendgrid: "SG\\.\\w{16}",
  shopify: "shp(?:pa|ca|at|ss)_",
  slack: "xox[bpaor]-|xapp-|/services/T",
  vercel: "vc[piark]_[A-Za-z0-9]{20}",
};

export const MAY_HOLD_SECRET = new RegExp([...new Set(Object.values(TRIGGERS))].join("|"));
