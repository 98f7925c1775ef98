/** What a file's syntax tree says, as plain data. */
export interface SyntaxFacts {
  language: string;
  hasError: boolean;
  tests: TestFacts[];
}

export interface TestFacts {
  /** Outer suites first, joined by " > ". */
  fullName: string;
  name: string;
  line: number;
  endLine: number;
  /** Equal for bodies that differ only in layout and comments. */
  bodyHash: string;
  /** Set when it does not simply run. */
  skip?: { conditional: boolean };
  /** `hash` is equal for assertions that differ only in layout. */
  assertions: { line: number; hash: string }[];
}
