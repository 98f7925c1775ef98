import { GateError } from "../model/errors.js";

/** Where something is written. */
export interface Place {
  /** For a file of the repository, its path from the root. */
  file: string;
  line?: number;
  inRepository?: boolean;
}

/** A fault in one of the repository's own policy files, which a pull request can repair. */
export class RepositoryPolicyError extends GateError {
  constructor(
    code: string,
    message: string,
    fix: string,
    readonly path: string,
    readonly line?: number,
  ) {
    super(code, message, fix);
  }
}

export function placeText({ file, line }: Place): string {
  return line === undefined ? file : `${file}:${line}`;
}

export function policyError(place: Place, message: string, fix: string, code = "bad-policy"): GateError {
  const placed = `${placeText(place)}: ${message}`;
  if (!place.inRepository) return new GateError(code, placed, fix);
  return new RepositoryPolicyError(code, placed, fix, place.file, place.line);
}
