const PIPELINE = /^(\.(github|gitea|forgejo)\/(workflows\/[^/]+|actions\/.+\/action)|\.gitlab-ci)\.ya?ml$/;

export function isPipeline(path: string): boolean {
  return PIPELINE.test(path);
}
