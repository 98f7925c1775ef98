// Prints the table in docs/loop.md:  npx jiti test/loop/simulation/main.ts [LIFETIMES] [FIRST_SEED]
import { simulate, tableOf } from "./simulate.js";

const [lifetimes = 1000, firstSeed = 1] = process.argv.slice(2).map(Number);
console.log(tableOf(await simulate(lifetimes, firstSeed)));
