import type { Change, Finding } from "../../../src/sdk/builtin.js";
import { compareTests } from "./comparison.js";
import { inclusionFindings } from "./inclusions.js";
import { takeInventory } from "./inventory.js";
import { lineFindings } from "./lines.js";
import { removalFindings } from "./removals.js";
import { skipFindings } from "./skips.js";
import { vacuousFindings } from "./vacuous.js";
import { weakeningFindings, withHollowStandIns } from "./weakening.js";

export async function integrityFindings(change: Change, redact: (text: string) => string): Promise<Finding[]> {
  const comparison = compareTests(change, await takeInventory(change), redact);
  const findings: Finding[][] = [];
  for (const rule of [
    skipFindings,
    async () => withHollowStandIns(await removalFindings(comparison), comparison),
    inclusionFindings,
    weakeningFindings,
    vacuousFindings,
    lineFindings,
  ])
    findings.push(await rule(comparison));
  return findings.flat();
}
