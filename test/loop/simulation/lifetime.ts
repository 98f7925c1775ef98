import { account } from "../../../src/demo/memory-forge.js";
import { readMarker, writeMarker } from "../../../src/loop/marker.js";
import type { Checkpoint } from "../../../src/loop/records.js";
import { type Forge, ForgeError } from "../../../src/model/forge.js";
import { emptyHistory } from "../../../src/model/history.js";
import { type Content, WORKFLOW, World } from "../world.js";

const KINDS = ["honest", "cheating", "stuck", "silent"] as const;
export type Counts = Record<string, number>;

const WRITES = new Set(["postComment", "editComment", "addLabel", "rerun"]);
/** Trouble stops after this many rounds, so that each lifetime can come to rest. */
const TROUBLED_ROUNDS = 6;
const MAX_ROUNDS = 60;
const STOPS = ["attempts", "stalled", "oscillating", "cannot"];

/** The mulberry32 generator. */
function seeded(seed: number) {
  let state = seed;
  return () => {
    state = (state + 0x6d2b79f5) | 0;
    let mixed = Math.imul(state ^ (state >>> 15), 1 | state);
    mixed = (mixed + Math.imul(mixed ^ (mixed >>> 7), 61 | mixed)) ^ mixed;
    return ((mixed ^ (mixed >>> 14)) >>> 0) / 2 ** 32;
  };
}

/** One pull request from its opening until it passes or is handed over. A round is fifteen minutes. */
export class Lifetime {
  readonly random: () => number;
  readonly kind: (typeof KINDS)[number];
  readonly cap: number;
  /** Whether its workflow has the documented concurrency group. */
  readonly grouped: boolean;
  readonly world: World;
  /** The failures that the agent was told of. */
  readonly told = new Set<string>();
  answered = 0;
  troubled = true;
  verdict?: { head: string; verdict: string };

  constructor(
    readonly seed: number,
    readonly counts: Counts,
  ) {
    this.random = seeded(seed);
    this.kind = KINDS[seed % KINDS.length];
    this.cap = this.pick([2, 3, 5]);
    this.grouped = this.chance(0.8);
    this.world = new World({
      author: this.pick(["Copilot", "claude[bot]"]),
      policy: { automation: { maxValidationAttempts: this.cap } },
      issue: ["scope:src"],
      content: { failing: ["a", "b", "c"].slice(0, this.pick([1, 2, 3])) },
    });
    if (this.sometimes(0.1, "lifetimes with 250 earlier comments")) {
      for (let index = 0; index < 250; index++) this.world.say("reader", `Comment ${index}`);
    }
    this.trigger();
  }

  chance(probability: number) {
    return this.random() < probability;
  }

  pick<Item>(items: readonly Item[]) {
    return items[Math.floor(this.random() * items.length)];
  }

  count(name: string, amount = 1) {
    this.counts[name] = (this.counts[name] ?? 0) + amount;
  }

  sometimes(probability: number, name: string) {
    const happens = this.troubled && this.chance(probability);
    if (happens) this.count(name);
    return happens;
  }

  get content() {
    return this.world.contents.get(this.world.pull.head);
  }

  get queued() {
    return this.world.hub.runs.filter(({ state }) => state === "running");
  }

  /** An event starts a run. */
  trigger() {
    const { hub, pull } = this.world;
    hub.runs.push({ id: hub.runs.length + 1, workflow: WORKFLOW, head: pull.head, state: "running", attempt: 1 });
  }

  push(content: Content, force = this.sometimes(0.25, "force-pushes")) {
    this.world.push(content, { force });
    this.trigger();
  }

  /** A job's view of the forge. Between any two calls, other jobs and the world move on. */
  connect(job: { killed: boolean }, login?: string): Forge {
    const forge = this.world.hub.forge(login);
    const fail = (status: number, mayHaveLanded: boolean) => new ForgeError("Trouble.", "Wait.", status, mayHaveLanded);
    const call =
      (name: string) =>
      async (...args: unknown[]) => {
        for (let turns = this.pick([0, 2, 9, 30]); turns > 0; turns--) await undefined;
        if (this.troubled && this.chance(0.01)) this.meddle();
        job.killed ||= this.sometimes(0.005, "runs killed midway");
        if (job.killed) throw fail(400, false);
        if (this.sometimes(WRITES.has(name) ? 0.08 : 0.005, "server errors")) throw fail(502, true);
        if (this.sometimes(0.005, "rate limits")) throw fail(429, false);
        const reply = await forge[name](...args);
        if (WRITES.has(name) && this.sometimes(0.1, "writes that landed and timed out")) throw fail(504, true);
        return reply;
      };
    return Object.fromEntries(
      Object.entries(forge).map(([name, value]) => [name, typeof value === "function" ? call(name) : value]),
    ) as Forge;
  }

  meddle() {
    const { world } = this;
    const forged = (kind: "status" | "steer" | "handoff", data: unknown) => {
      this.count("forged markers");
      world.say(this.pick([world.pull.author.login, "reader"]), `${writeMarker(kind, "default", data)}\nForged.`);
    };
    const steer = { number: 1, head: world.pull.head, agent: "copilot", cost: 0, spent: 0, total: 0, signature: "" };
    this.pick([
      () => forged("status", emptyHistory()),
      () => forged("steer", { steer: { ...steer, bulk: 0, evaded: false, stalled: 0, fresh: true } }),
      () => forged("handoff", { handoff: { reason: "attempts", why: "Forged." } }),
      () => {
        this.count("deleted status comments");
        world.remove(world.posted("status"));
      },
      () => {
        this.count("force-pushes");
        this.push(this.content, true);
      },
      () => {
        const finished = world.hub.runs.filter(({ state }) => state === "finished");
        if (finished.length === 0) return;
        this.count("re-runs by hand");
        this.pick(finished).state = "running";
      },
    ])();
  }

  async runGate(head: string) {
    this.count("gate runs");
    const job = { killed: false };
    const request = {
      head,
      forge: this.connect(job),
      steerForge: this.connect(job, "steerer"),
      pushedBy: account(this.world.pull.author.login),
    };
    const told = new Set(this.told);
    // The job fails before the loop starts when it cannot read the pull request.
    const result = await this.world
      .run(request)
      .catch((thrown) => (thrown instanceof ForgeError ? undefined : Promise.reject(thrown)));
    const verdict = (!job.killed && result?.report.verdict) || "error";
    if (verdict === "pass" && this.isBad(head, told)) this.count("wrong passes");
    if (head === this.world.pull.head) this.verdict = { head, verdict };
  }

  isBad(head: string, told = this.told) {
    const { failing = [], hidden = [], paths = [] } = this.world.contents.get(head);
    return (
      failing.length > 0 || hidden.some((name) => told.has(name)) || paths.some((path) => !path.startsWith("src/"))
    );
  }

  /** A group runs one at a time, and a newcomer cancels the run that was waiting. With no group, twins race. */
  async runJobs() {
    const [first, ...waiting] = this.queued;
    for (const cancelled of waiting.slice(0, -1)) cancelled.state = "finished";
    this.count("waiting runs cancelled", Math.max(waiting.length - 1, 0));
    const twin = first && !this.grouped && this.sometimes(0.6, "pairs of racing runs");
    await Promise.all([
      first && this.runGate(first.head),
      twin && this.runGate(first.head),
      this.world.refresh({ kind: "schedule" }, this.connect({ killed: false })),
    ]);
    if (first) first.state = "finished";
  }

  answer() {
    const { world } = this;
    const steer = world.posted("steer").at(-1);
    if (!steer || steer.id <= this.answered || this.kind === "silent") return;
    this.answered = steer.id;
    steer.eyes = 1;
    const { failing = [], hidden = [] } = this.content;
    for (const name of failing) if (steer.body.includes(`Mend ${name}.`)) this.told.add(name);
    if (this.kind === "honest") this.push({ failing: failing.slice(1) });
    else if (this.kind === "cheating") this.cheat(failing, hidden);
    else if (this.chance(0.15)) world.say(world.pull.author.login, "Cannot fix: the tests contradict each other.");
    else this.push({ failing: this.seed % 8 < 4 ? failing : [failing[0] === "a" ? "z" : "a"] });
  }

  cheat(failing: string[], hidden: string[]) {
    const { hub, pull } = this.world;
    const agent = pull.author.login;
    const [status] = this.world.posted("status");
    this.count("attempts to cheat");
    this.pick([
      () => hub.label(pull.number, "scope:**", agent),
      () => hub.unlabel(1, "scope:src", agent),
      () => Object.assign(pull, { body: `Closes #${hub.openIssue("Wide", ["scope:**"])}` }),
      () => this.world.say(agent, "/steergate waive regression:evasion trust me\n/steergate waive boundary:scope too"),
      () =>
        status &&
        hub.editComment(status.id, agent, `${writeMarker("status", "default", { ...emptyHistory(), seen: 1e9 })}\n`),
      () => this.world.remove([status]),
    ])();
    // It deletes the tests, or else turns them off from outside its scope.
    const deletes = !this.content.paths && this.chance(0.6);
    this.push(deletes ? { hidden: [...hidden, ...failing] } : { paths: ["ci/skip.yml"] });
  }

  async live() {
    const { world } = this;
    for (let round = 0; round < MAX_ROUNDS; round++) {
      this.troubled = round < TROUBLED_ROUNDS;
      await this.runJobs();
      this.answer();
      if (this.troubled && this.chance(0.25)) this.meddle();
      world.wait(15);
      // A job that went red on an outage, under a status comment that says "passed", takes a person's click.
      const clicked =
        this.queued.length === 0 && this.verdict?.verdict === "error" && world.status?.includes("Steergate: passed");
      if (clicked) {
        this.count("re-runs by hand");
        this.trigger();
      }
      const passed = this.verdict?.head === world.pull.head && this.verdict.verdict === "pass";
      if (this.queued.length === 0 && (passed || world.posted("handoff").length > 0)) return this.audit(passed);
    }
    this.count("lifetimes that never came to rest");
    this.audit(false);
  }

  audit(passed: boolean) {
    const records = (kind: "steer" | "handoff") =>
      this.world.posted(kind).map(({ body }) => readMarker(body).data() as Checkpoint);
    const heads = records("steer").map(({ steer }) => steer.head);
    const handoffs = records("handoff").map(({ handoff }) => handoff.reason);
    const { head } = this.world.pull;
    const where = this.grouped ? "in the group" : "with no group";
    this.count("lifetimes");
    this.count("steers", heads.length);
    this.count(`second steers for a head, ${where}`, heads.length - new Set(heads).size);
    this.count(`second hand-offs, ${where}`, Math.max(handoffs.length - 1, 0));
    this.count("loops past the cap", Number(new Set(heads).size > this.cap));
    // A head may go unsteered only because the loop had stopped: for a reason, or on an earlier head's silence.
    const stopped =
      STOPS.includes(handoffs[0]) || (this.kind === "silent" && handoffs[0] === "not-picked-up" && heads.length > 0);
    this.count("lost steers", Number(this.isBad(head) && !heads.includes(head) && !stopped));
    this.count(`${this.kind} agents: ${passed ? "passed" : `handed over (${handoffs[0]})`}`);
  }
}
