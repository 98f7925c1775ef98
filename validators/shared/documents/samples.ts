const SAMPLE_FOLDER =
  /(^|\/)(_*fixtures?_*|test[-_]?(data|fixtures|cases)|__mocks__|examples?|samples?|templates?|playgrounds?|node_modules|vendor|third[-_]party)\//i;

/** Configs and manifests in these folders are data for tests, or other people's. They do not govern this project. */
export function isSample(path: string): boolean {
  return SAMPLE_FOLDER.test(path);
}
