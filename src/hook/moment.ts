import type { Problem } from "../model/errors.js";
import type { Task } from "../model/task.js";
import type { Adapter } from "./hosts/adapter.js";
import type { Snapshot, SnapshotRequest } from "./snapshot.js";

/** One event, with all that is known around it. */
export interface Moment extends SnapshotRequest {
  adapter: Adapter;
  snapshot: Snapshot;
  /** Its scope is as typed. */
  task: Task;
  /** What has been gathered so far for the agent, and for the person. */
  context: string[];
  messages: string[];
}

export function problemText({ message, fix }: Problem): string {
  return `${message} ${fix}`;
}

/** For the person and, where the host has no way to show it, for the agent to pass on. */
export function tellUser(moment: Moment, text: string): void {
  moment.messages.push(text);
  if (!moment.adapter.showsMessages) moment.context.push(`Tell the user: ${text}`);
}
