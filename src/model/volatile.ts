const NUMBER = String.raw`\b\d{1,20}(?:\.\d{1,20})?`;
const SPAN = String.raw`${NUMBER}(?:\s?(?:[mµnu]?s|(?:milli)?sec(?:ond)?s?|min(?:ute)?s?|h(?:ou)?rs?)|[hm](?:\d\d?m)?(?:[\d.]{1,12}s)?)\b`;
const CLOCK = String.raw`\d\d?:\d\d:\d\d(?:[.,]\d+)?(?:Z|[+-]\d\d:?\d\d| ?[AP]M)?`;
const MONTH = "(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)";
const DAY = String.raw`\d{4}[-/]\d\d[-/]\d\d|\d\d?/\d\d?/\d{4}|(?:[a-z]{3},? )?(?:${MONTH} {1,2}\d\d?|\d\d? ${MONTH})(?:,? \d{4})?`;
const COUNTER = "port|seed|pid|process|thread|goroutine|worker|run|job|build|attempt|request|trace|session|container";

const VOLATILE = new RegExp(
  [
    String.raw`\b(?:(?:${DAY})(?:T|,? ))?${CLOCK}`,
    `${SPAN}(?: ${SPAN}){0,3}`,
    String.raw`\b0x[\da-f]+`,
    String.raw`\b[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}\b`,
    String.raw`[/\\](?:_?te?mp|var/folders)[/\\]\S+`,
    String.raw`(?:\blocalhost|\b\d{1,3}(?:\.\d{1,3}){3}|::1?\]?):\d{2,5}\b`,
    String.raw`(?:\b|_)(?:${COUNTER})(?:s/|[ _-]?id)?["']?[ :=#]{0,3}(?:-?\d|[\da-f]{6})[\da-f-]*\b`,
    String.raw`\(node:\d+\)`,
    // Seconds or milliseconds since the epoch.
    String.raw`\b1\d{9}(?:\d{3})?\b`,
  ].join("|"),
  "gi",
);

/** Without the timings, clocks, addresses, ports, ids, seeds and temporary paths that differ between two runs. */
export function steady(text: string): string {
  return text.replace(VOLATILE, "");
}
