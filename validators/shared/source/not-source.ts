const OUTPUT_FOLDER =
  /(^|\/)(node_modules|dist|build|out|target|coverage|vendor(ed)?|third[_-]party|gen|venv|te?mp|_*(fixtures?([_-][\w-]+)?|snapshots?|mocks|pycache)_*|testdata|examples?|docs?|test-results|playwright-report|\.[a-z][^/]*)(\/|$)/i;
const NOT_CODE =
  /(^|[/_.-])(generated|gen|pb2?)[/_.]|generated$|(^|\/)_version\.py$|\.(min\.js|d\.[cm]?ts|json|mdx?|lock|snap|map|svg|css|html|ya?ml|config\.[^./]+)$|(^|\/)(CHANGELOG|LICENSE)/i;

/** What builds and tools leave behind, and what is not code. Nobody loses a check by ignoring it. */
export function isNotSource(path: string): boolean {
  return (
    NOT_CODE.test(path) || (OUTPUT_FOLDER.test(path) && !/^(src|app|lib|tests?)\/(build|target|docs?)\b/.test(path))
  );
}
